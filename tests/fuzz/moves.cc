// Any text gives legal moves that read back as themselves in every notation, or a safe message.
#include "engines/puzzle/goal.h"
#include "engines/puzzle/notation.h"
#include "tests/fuzz/require.h"

namespace puzzle {
namespace {

constexpr std::array kNotations = {Notation::kNumbers, Notation::kBlank, Notation::kTile};

void Check(std::string_view text, std::optional<Notation> notation, Metric metric) try {
  const Board board = SolvedBoard({3, 3}, StandardGoal::kSnail);
  const Play play = ReadMoves(board, text, notation, metric);
  Require(Solves(board, play.moves, play.reached));
  if (!play.illegal.empty()) RequireSafe(play.illegal);
  for (const Notation other : kNotations) {
    Require(ReadMoves(board, WriteMoves(board, play.moves, other, metric), other, metric).moves ==
            play.moves);
  }
} catch (const InvalidMoves& error) {
  RequireSafe(error.what());
}

}  // namespace
}  // namespace puzzle

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const size_t choice = size % 4;
  puzzle::Check({data, size}, choice < 3 ? std::optional(puzzle::kNotations[choice]) : std::nullopt,
                puzzle::Metric(size / 4 % 2));
  return 0;
}
