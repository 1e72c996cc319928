// Any text gives boards that read back as themselves, or faults, in the order of its lines. No
// text of numbers and signs passes without a record or a note.
#include <absl/strings/ascii.h>

#include "client/failure.h"
#include "client/input/reader.h"
#include "tests/fuzz/require.h"

namespace puzzle::cli {
namespace {

void Check(const std::string& text, const InputOptions& options) try {
  Source source(text, /*may_be_file=*/false);
  Notes notes;
  uint64_t line = 0;
  bool has_records = false;
  ReadRecords(source, options, notes, [&](const Record& record) {
    has_records = true;
    Require(record.board.has_value() == record.fault.empty() && record.fault.size() < 500);
    if (!record.board) return;
    Require(record.line >= std::exchange(line, record.line));
    Require(options.size == Size{} || record.board->size() == options.size);
    const Record again = ReadBoard(record.board->ToString(), {});
    Require((record.repeating_board ? again.repeating_board : again.board) == record.board);
  });
  const size_t digit = text.find_first_of("0123456789");
  const bool has_digit = digit < text.find_first_of("#/") && options.column.empty() &&
                         std::ranges::none_of(text, absl::ascii_isalpha);
  Require(!has_digit || has_records || !notes.Lines().empty());
} catch (const UsageError& error) {
  RequireSafe(error.what());
}

}  // namespace
}  // namespace puzzle::cli

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const std::array<puzzle::cli::InputOptions, 6> options = {
      {{}, {}, {.size = {3, 2}}, {.blank = "#"}, {.column = "2"}, {.pairs = true}}};
  puzzle::cli::Check({data, size}, options[size % options.size()]);
  return 0;
}
