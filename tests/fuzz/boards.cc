// Any text gives boards that read back as themselves, or safe messages, in the order of its lines.
#include "client/input/board_reader.h"
#include "tests/fuzz/require.h"

namespace puzzle::cli {
namespace {

void Check(const std::string& text, std::optional<Size> size) {
  TextSource source(text);
  BoardReader reader(source, size);
  uint64_t line = 1;
  while (const std::optional<Entry> entry = reader.Next()) {
    Require(entry->line >= line);
    line = entry->line;
    if (!entry->board) {
      RequireSafe(entry->fault);
      continue;
    }
    Require(!size || entry->board->size() == size);
    TextSource written(entry->board->ToString());
    Require(BoardReader(written, std::nullopt).Next().value().board == entry->board);
  }
}

}  // namespace
}  // namespace puzzle::cli

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  puzzle::cli::Check({data, size},
                     size % 4 == 0 ? std::optional(puzzle::Size{3, 2}) : std::nullopt);
  return 0;
}
