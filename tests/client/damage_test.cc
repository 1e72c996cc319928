// In every form, each record gives exactly one result, in order: itself if it is whole, and a fault
// if it is damaged. The pieces in which the text arrives make no difference.
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <sys/ioctl.h>

#include <thread>

#include "engines/puzzle/random.h"
#include "tests/client/reading.h"

namespace puzzle::cli {
namespace {

using Cells = std::vector<std::string>;

// A form's text. In a record, ID and BOARD stand for its values.
struct Form {
  const char* opening;
  const char* record;
  const char* between_cells;
  const char* between_rows;
  const char* closing = "";
  bool needs_square = false;
  bool may_be_cut = false;  // Whether a record's line may also break off anywhere.
};

constexpr std::array<Form, 13> kForms = {{
    {"", "BOARD\n", " ", "/"},
    {"My boards\n", "BOARD\n", ",", ",", "", true},
    {"", "ID  BOARD\n", " ", " ", "", true},
    {"", "Case ID: BOARD\r\n", " ", "; "},
    {"", "BOARD\n\n", " ", "\n"},
    {"\uFEFF", "Level ID\r\nBOARD\r\n", "\t", "\r\n"},
    {"[\n", "  [[BOARD]],\n", ", ", "], [", "]\n"},
    {"", "[\n [\n  BOARD\n ]\n]\n", ",\n  ", "\n ],\n [\n  "},
    {"", "{\"board\":\"BOARD\",\"id\":ID}\n", " ", "/", "", false, true},
    {"", "{\"id\": ID, \"tiles\": [BOARD]}\n", ", ", ", ", "", true, true},
    {"[\n", " {\n  \"id\": ID,\n  \"grid\": [\n   [BOARD]\n  ]\n },\n", ", ", "],\n   [", "]"},
    {"id,board,note\r\n", "ID,\"BOARD\",fine\r\n", ",", "/"},
    {"id\tstate\n", "ID\t\"BOARD\"\n", " ", "\n"},
}};

// Spoils one cell, as a slip of the hand or a spreadsheet does.
void Damage(std::vector<Cells>& rows, Random& random) {
  Cells& row = rows[random.Below(rows.size())];
  const auto cell = row.begin() + random.Below(row.size());
  const std::string other = rows[&row == rows.data() ? 1 : 0][0];
  const uint64_t kind = random.Below(5);
  if (kind == 0) *cell = other;
  if (kind == 1) *cell = "999999";
  if (kind == 2) *cell = random.Below(2) == 0 ? "l2" : "#REF!";
  // Without its blank, a row of fields is not damaged. Nor is a line that starts with its number.
  if (kind == 3) row.erase(*cell == "0" ? row.begin() + (cell == row.begin()) : cell);
  if (kind == 4) row.insert(cell + 1, other);
}

struct Sample {
  std::string text;
  Results boards;  // Empty for a damaged one.
  Results ids;
};

Sample Write(const Form& form, Random& random, bool is_large) {
  const int width = 3 + random.Below(is_large ? kMaxSide - 2 : 7);
  const Size size(width, form.needs_square ? width : 3 + random.Below(7));
  // Boards near their goal are the hard case: their first rows are boards themselves.
  const Board goal = SolvedBoard(size, static_cast<StandardGoal>(random.Below(3)));
  Sample sample{form.opening};
  for (int i = 1; i <= 8; ++i) {
    const Board board =
        random.Below(2) == 0 ? RandomBoard(goal, random) : RandomWalk(goal, 6, random);
    std::vector<Cells> rows;
    for (const auto row : absl::StrSplit(board.ToString(), '/'))
      rows.push_back(absl::StrSplit(row, ' '));
    // The first two of a numbered list show that it is one, so they stay whole.
    const bool is_damaged = random.Below(3) == 0 && (i > 2 || form.record[0] != 'I');
    const bool is_cut = is_damaged && form.may_be_cut && i > 1 && random.Below(2) == 0;
    if (is_damaged && !is_cut) Damage(rows, random);
    const auto join_row = [&](std::string* text, const Cells& row) {
      *text += absl::StrJoin(row, form.between_cells);
    };
    std::string record = absl::StrReplaceAll(
        form.record, {{"ID", sample.ids.emplace_back(std::to_string(100 + i))},
                      {"BOARD", absl::StrJoin(rows, form.between_rows, join_row)}});
    if (is_cut) record.erase(1 + random.Below(record.size() - 2)) += '\n';
    sample.text += record;
    sample.boards.push_back(is_damaged ? "" : board.ToString());
  }
  sample.text += form.closing;
  return sample;
}

TEST(Damage, EachRecordGivesOneResultInOrder) {
  Random random(11);
  for (int round = 0; round < 200; ++round) {
    for (const Form& form : kForms) {
      const Sample sample = Write(form, random, round % 50 == 49);
      const Reading reading = ReadWhole(sample.text);
      Results boards;
      for (const Record& record : reading.records)
        boards.push_back(record.board ? record.board->ToString() : "");
      EXPECT_TRUE(boards == sample.boards)
          << sample.text.substr(0, 2000) << testing::PrintToString(Show(reading));
      if (boards != sample.boards) continue;
      const bool has_ids =
          std::string_view(form.record).find("ID") != std::string::npos && form.record[0] != 'L';
      for (size_t i = 0; has_ids && i < boards.size(); ++i) {
        ASSERT_TRUE(boards[i].empty() || reading.records[i].id.ends_with(sample.ids[i]))
            << sample.text;
      }
    }
  }
}

// Each piece is written only once the reader has taken the last.
Reading ReadInPieces(const std::string& text, Random& random) {
  std::array<int, 2> ends = {};
  EXPECT_EQ(pipe(ends.data()), 0);
  const Descriptor reading_end(ends[0]);
  const std::jthread writer([&, writing_end = ends[1]] {
    const Descriptor file(writing_end);
    for (size_t at = 0; at < text.size();) {
      at += write(*file, text.data() + at, std::min<size_t>(1 + random.Below(8), text.size() - at));
      for (int unread = 1; unread > 0; std::this_thread::yield()) ioctl(*file, FIONREAD, &unread);
    }
  });
  return ReadFrom(reading_end, {});
}

TEST(Damage, ThePiecesOfAPipeMakeNoDifference) {
  Random random(12);
  for (const Form& form : kForms) {
    const std::string text = Write(form, random, false).text;
    const Reading whole = ReadWhole(text);
    const Reading pieces = ReadInPieces(text, random);
    EXPECT_EQ(Show(pieces), Show(whole)) << text;
    EXPECT_EQ(pieces.notes, whole.notes) << text;
  }
}

}  // namespace
}  // namespace puzzle::cli
