#include "daemon/service/requests.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <random>

#include "engines/puzzle/goal.h"

namespace puzzle::daemon {

namespace {

// Returns what `read` does, and blames `field` if that throws InvalidBoard.
auto Blaming(Reason reason, const char* field, const auto& read) {
  try {
    return read();
  } catch (const InvalidBoard& invalid) {
    throw Failure(reason, fmt::format("in the {}, {}", field, invalid.what()), field);
  }
}

}  // namespace

Size ReadBoardSize(const v1::Board& board) {
  return Blaming(kInvalidBoard, "board", [&] { return SizeOf(board); });
}

Board ReadBoard(const v1::Board& board, const Goal& goal) {
  return Blaming(kInvalidBoard, "board", [&] {
    if (!goal.allows_repeats()) return FromMessage(board, Numbering::kDistinct);
    Board read = FromMessage(board, Numbering::kMayRepeat);
    goal.CheckFit(read);
    return read;
  });
}

Goal ReadGoal(const v1::Goal& goal, Size size) {
  if (goal.has_board()) {
    Goal read = Blaming(kInvalidGoal, "goal", [&] {
      const auto& cells = goal.board().tiles();
      return Goal(SizeOf(goal.board()), std::span(cells.data(), cells.size()));
    });
    if (read.size() == size) return read;
    throw Failure(kInvalidGoal,
                  fmt::format("the goal is {} but the board is {}; give both the same shape",
                              read.size().ToString(), size.ToString()),
                  "goal");
  }
  if (v1::StandardGoal_IsValid(goal.standard())) return {size, FromMessage(goal.standard())};
  throw Failure(
      kInvalidGoal,
      fmt::format("there is no such standard goal; choose one of {}", fmt::join(kGoalNames, ", ")),
      "goal");
}

Metric ReadMetric(v1::Metric metric) {
  if (v1::Metric_IsValid(metric)) return FromMessage(metric);
  throw Failure(kInvalidField, "there is no such metric; choose tiles or slides", "metric");
}

Size ReadSize(uint32_t width, uint32_t height) {
  try {
    return CheckedSize(width, height);
  } catch (const InvalidBoard& invalid) {
    throw Failure(kInvalidField, invalid.what(),
                  width < 1 || width > kMaxSide ? "width" : "height");
  }
}

Allowance ReadAllowance(const v1::Limits& limits, double default_seconds) {
  const double seconds = limits.has_seconds() ? limits.seconds() : default_seconds;
  if (!(seconds > 0)) {
    throw Failure(
        kInvalidField,
        fmt::format("the time limit is {}; it must be above 0, or Infinity for none", seconds),
        "limits.seconds");
  }
  return {seconds, limits.nodes() == 0 ? kForever : limits.nodes()};
}

Target ReadTarget(const v1::Target& target) {
  if (target.first_solution()) return {.factor = kForever};
  if (target.has_max_length()) {
    return {.max_length = static_cast<int>(std::min<size_t>(target.max_length(), kMaxMoves))};
  }
  if (!target.has_factor()) return {};
  if (target.factor() >= 1) return {.factor = target.factor()};
  throw Failure(kInvalidField,
                fmt::format("the factor is {}; it must be at least 1", target.factor()),
                "target.factor");
}

Moves ReadKnownMoves(std::string_view letters, Checkpoint checkpoint) {
  if (letters.size() > kMaxMoves) {
    throw Failure(kInvalidMoves, fmt::format("there are more than {} known moves", kMaxMoves),
                  "known_blank_moves");
  }
  constexpr size_t kLettersPerCheckpoint = 1 << 16;
  Moves moves;
  moves.reserve(letters.size());
  for (size_t read = 0; read < letters.size() && moves.size() == read;
       read += kLettersPerCheckpoint) {
    if (read > 0) checkpoint();
    const Moves part = ParseLetters(letters.substr(read, kLettersPerCheckpoint));
    moves.insert(moves.end(), part.begin(), part.end());
  }
  if (moves.size() == letters.size()) return moves;
  throw Failure(kInvalidMoves,
                fmt::format("known move {} is {}; each must be U, D, L or R", moves.size() + 1,
                            Quoted(letters.substr(moves.size(), 1))),
                "known_blank_moves");
}

Part ReadPart(const v1::SolveRequest& request) {
  if (request.target().kind_case() != v1::Target::KIND_NOT_SET) {
    throw Failure(kInvalidField, "a part is searched to its end, and takes no target", "target");
  }
  Part part = FromMessage(request.part());
  if (part.path.size() == request.part().prefix().size() + request.part().suffix().size())
    return part;
  throw Failure(kInvalidMoves, "each move of a part must be U, D, L or R", "part");
}

size_t ReadPartCount(uint32_t count) {
  if (count <= kMaxParts) return count == 0 ? kDefaultParts : count;
  throw Failure(kInvalidField, fmt::format("a proof has at most {} parts", kMaxParts), "parts");
}

Play ReadPlay(const Question& question, const v1::VerifyRequest& request, Checkpoint checkpoint) {
  if (!v1::Notation_IsValid(request.notation())) {
    throw Failure(kInvalidField, "there is no such notation; choose numbers, blank or tile",
                  "notation");
  }
  constexpr std::array<std::optional<Notation>, 4> kNotations = {std::nullopt, Notation::kNumbers,
                                                                 Notation::kBlank, Notation::kTile};
  try {
    return ReadMoves(question.board, request.moves(), kNotations[request.notation()],
                     question.conditions.metric, checkpoint);
  } catch (const InvalidMoves& invalid) {
    throw Failure(kInvalidMoves, invalid.what(), "moves");
  }
}

BoardSpec ReadBoardSpec(const v1::GenerateRequest& request, const Registry& registry) {
  BoardSpec spec{
      .conditions = ReadConditions(request, ReadSize(request.width(), request.height()), registry),
      .count = std::max<uint64_t>(request.count(), 1),
      // Short enough to type, and to survive a JSON number.
      .seed = request.has_seed() ? request.seed() : std::random_device()()};
  if (!request.has_length()) return spec;
  if (request.length() > kMaxMoves) {
    throw Failure(
        kImpossibleLength,
        fmt::format("no board needs more than {} moves; ask for a shorter length", kMaxMoves),
        "length");
  }
  spec.length = request.length();
  return spec;
}

}  // namespace puzzle::daemon
