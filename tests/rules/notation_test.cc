#include "engines/puzzle/notation.h"

#include <gmock/gmock.h>

#include "tests/support/boards.h"

namespace puzzle {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Play Read(std::string_view text, std::optional<Notation> notation = std::nullopt,
          const std::string& board = "1 0 3/4 2 5/7 8 6") {
  return ReadMoves(ParseBoard(board), text, notation);
}

TEST(Notation, WritesAndReadsAllThree) {
  for (const auto& [notation, text] : {std::pair(Notation::kNumbers, "2 5 6"),
                                       {Notation::kBlank, "DRD"},
                                       {Notation::kTile, "ULU"}}) {
    EXPECT_EQ(WriteMoves(ParseBoard("1 0 3/4 2 5/7 8 6"), ParseLetters("DRD"), notation), text);
    for (const Play& play : {Read(text, notation), Read(text)}) {
      EXPECT_EQ(Letters(play.moves), "DRD");
      EXPECT_EQ(play.notation, notation);
      EXPECT_EQ(play.reached.ToString(), "1 2 3/4 5 6/7 8 0");
    }
  }
}

TEST(Notation, ReadsWhatPeopleType) {
  EXPECT_EQ(Letters(Read("\xEF\xBB\xBF[2, 5,\r\n6]").moves), "DRD");
  EXPECT_EQ(Letters(Read("l d2,R2\xC2\xA0u", Notation::kBlank).moves), "LDDRRU");
  EXPECT_EQ(Length(Metric::kSlides, ParseLetters("LDDRRU")), 4);
  EXPECT_TRUE(Read(" ").moves.empty());
}

TEST(Notation, ReadsWordsAndArrows) {
  for (const char* text : {"down, right, down", R"(["Down", "RIGHT", "d"])", "↓→↓", "⬇️ ➡️ ⬇️", "v>v",
                           "Down -> Right -> Down.", "D-R-D", "{up left up}"}) {
    EXPECT_EQ(Letters(Read(text).moves), "DRD") << text;
  }
  EXPECT_EQ(Letters(Read("left down2", Notation::kBlank).moves), "LDD");
  EXPECT_THROW(Read("down → right"), InvalidMoves);
}

TEST(Notation, StopsAtTheFirstIllegalMove) {
  EXPECT_EQ(Read("2 6 5").illegal, "tile 6 is not next to the blank");
  EXPECT_EQ(Read("2 6 5").moves.size(), 1);
  EXPECT_EQ(Read("9").illegal, "there is no tile 9");
  EXPECT_EQ(Read("D3", Notation::kBlank).illegal, "the blank cannot go down");
  EXPECT_EQ(Read("D", Notation::kTile).illegal, "no tile can slide down");
}

TEST(Notation, RefusesWhatItCannotRead) {
  const auto refusal = [](const char* cause) {
    return ThrowsMessage<InvalidMoves>(HasSubstr(cause));
  };
  EXPECT_THAT([] { Read("UD", {}, "1 2 3/4 0 5/7 8 6"); }, refusal("legal both"));
  EXPECT_THAT([] { Read("DDD"); }, refusal("fail at move 3"));
  EXPECT_THAT([] { Read("DX"); }, refusal("'X' at character 2"));
  EXPECT_THAT([] { Read("D\x1b"); }, refusal("byte 0x1b"));
  EXPECT_THAT([] { Read("2 R"); }, refusal("a tile number"));
  EXPECT_THAT([] { Read("R0"); }, refusal("at least 1"));
  EXPECT_THAT([] { Read("R4000000000"); }, refusal("more than 4000000"));
  EXPECT_THAT([] { Read("99999999999"); }, refusal("a smaller number"));
}

}  // namespace
}  // namespace puzzle
