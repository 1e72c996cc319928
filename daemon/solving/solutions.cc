#include "daemon/solving/solutions.h"

#include "daemon/host/runtime.h"

namespace puzzle::daemon {
namespace {

constexpr std::array kAlphabetical = {Move::kDown, Move::kLeft, Move::kRight, Move::kUp};

// Verdicts past this many bytes are not kept, which costs only time.
constexpr size_t kMaxMemoryBytes = 8 << 20;

}  // namespace

ShortestSolutions::ShortestSolutions(RequestContext& context, Question question)
    : context_(context), question_(std::move(question)), board_(question_.board) {
  RequireProver(context.runtime().registry, question_.conditions, board_);
}

std::optional<Moves> ShortestSolutions::Next() {
  if (!shortest_) {
    shortest_ = Search(context_, question_).Run();
    limit_ = shortest_->limit;
    if (!shortest_->optimal()) return std::nullopt;
    RememberPath(board_, shortest_->solution->moves);
    frames_ = {{shortest_->length()}};
  }
  // It goes tile by tile in either metric, since that is the order of the letters.
  while (!frames_.empty() && limit_ == Limit::kNone) {
    Frame& frame = frames_.back();
    const int tried = frame.tried++;
    if (tried < 0) {
      if (frame.left == 0 && frame.may_turn) return path_;
    } else if (tried == std::ssize(kAlphabetical)) {
      Retreat();
    } else {
      Try(kAlphabetical[tried]);
    }
  }
  return std::nullopt;
}

// Adds `move` to the path, if a shortest solution could make it.
void ShortestSolutions::Try(Move move) {
  if (!path_.empty() && move == Opposite(path_.back())) return;
  const bool continues =
      !path_.empty() && Continues(question_.conditions.metric, path_.back(), move);
  const int left = frames_.back().left - (continues ? 0 : 1);
  if (left < 0 || !(continues || frames_.back().may_turn) || !board_.Slide(move)) return;
  path_.push_back(move);
  frames_.push_back({left, IsOnShortestPath(left)});
}

bool ShortestSolutions::IsOnShortestPath(int left) {
  context_.Poll();
  limit_ = context_.Reached();
  if (limit_ != Limit::kNone) return false;
  const auto known = on_path_.find(std::pair(board_.tiles(), left));
  if (known != on_path_.end()) return known->second;

  const Answer answer = SolveWithin(context_, question_.conditions, board_, left, left);
  limit_ = answer.limit;
  if (answer.length() == left) {
    RememberPath(board_, answer.solution->moves);
  } else if (limit_ == Limit::kNone) {
    Remember(board_, left, false);
  }
  return answer.length() == left;
}

void ShortestSolutions::RememberPath(Board board, const Moves& moves) {
  int left = Length(question_.conditions.metric, moves);
  Remember(board, left, true);
  for (const Push push : Pushes(question_.conditions.metric, moves)) {
    board.Slide(push);
    Remember(board, --left, true);
  }
}

void ShortestSolutions::Remember(const Board& board, int left, bool on_path) {
  const uint64_t bytes = (on_path_.size() + 1) * StoredBytes(board.size());
  if (bytes > kMaxMemoryBytes || !memory_.TryResize(bytes)) return;
  on_path_.emplace(std::pair(board.tiles(), left), on_path);
}

void ShortestSolutions::Retreat() {
  frames_.pop_back();
  if (path_.empty()) return;
  board_.Slide(Opposite(path_.back()));
  path_.pop_back();
}

}  // namespace puzzle::daemon
