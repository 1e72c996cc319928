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
  RequireProver(context.runtime().registry, question_.engine, board_.size());
}

std::optional<Moves> ShortestSolutions::Next() {
  if (!shortest_) {
    shortest_ = Search(context_, question_).Run();
    limit_ = shortest_->limit;
    if (!shortest_->optimal()) return std::nullopt;
    RememberPath(board_, shortest_->solution->moves);
    tried_ = {0};
  }
  while (!tried_.empty() && limit_ == Limit::kNone) {
    if (std::ssize(path_) == shortest_->length()) {
      Moves solution = path_;
      Retreat();
      return solution;
    }
    if (tried_.back() == std::ssize(kAlphabetical)) {
      Retreat();
      continue;
    }
    const Move move = kAlphabetical[tried_.back()++];
    if ((!path_.empty() && move == Opposite(path_.back())) || !board_.Slide(move)) continue;
    path_.push_back(move);
    tried_.push_back(0);
    if (!IsOnShortestPath()) Retreat();
  }
  return std::nullopt;
}

bool ShortestSolutions::IsOnShortestPath() {
  context_.Poll();
  limit_ = context_.Reached();
  if (limit_ != Limit::kNone) return false;
  const int left = shortest_->length() - std::ssize(path_);
  const auto known = on_path_.find(std::pair(board_.tiles(), left));
  if (known != on_path_.end()) return known->second;

  const Answer answer = SolveWithin(context_, question_, board_, left, left);
  limit_ = answer.limit;
  if (answer.length() == left) {
    RememberPath(board_, answer.solution->moves);
  } else if (limit_ == Limit::kNone) {
    Remember(board_, left, false);
  }
  return answer.length() == left;
}

void ShortestSolutions::RememberPath(Board board, const Moves& moves) {
  int left = std::ssize(moves);
  Remember(board, left, true);
  for (const Move move : moves) {
    board.Slide(move);
    Remember(board, --left, true);
  }
}

void ShortestSolutions::Remember(const Board& board, int left, bool on_path) {
  const uint64_t bytes = (on_path_.size() + 1) * StoredBytes(board.size());
  if (bytes > kMaxMemoryBytes || !memory_.TryResize(bytes)) return;
  on_path_.emplace(std::pair(board.tiles(), left), on_path);
}

void ShortestSolutions::Retreat() {
  tried_.pop_back();
  if (path_.empty()) return;
  board_.Slide(Opposite(path_.back()));
  path_.pop_back();
}

}  // namespace puzzle::daemon
