// Puts the answers of a batch, which arrive in any order, back into input order.
#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <utility>

#include "client/rpc/batch.h"

namespace puzzle::cli {

using Lock = std::unique_lock<std::mutex>;

// An entry that has been read, and whose answer the listener has not had yet.
struct PendingBoard {
  Entry entry;
  std::unique_ptr<v1::SolveBatchResponse> answer;  // Held while older boards are unanswered.
  std::unique_ptr<v1::Progress> best;              // The best bounds of all reports so far.
  int refusals = 0;
};

// `mutex` guards this, its boards and the workers that serve it. Every call needs it held.
class ReorderBuffer {
 public:
  explicit ReorderBuffer(BatchListener& listener) : listener_(listener) {}

  // If the buffer is full, waits until half of it is free or the batch has stopped.
  void WaitForRoom(Lock& lock) {
    if (load_ >= kMaxLoad) changed.wait(lock, [&] { return stopped_ || HasRoom(); });
  }

  // A bad board is answered at once.
  std::shared_ptr<PendingBoard> Add(Entry entry) {
    load_ += Load(entry);
    auto board =
        boards_.emplace_back(std::make_shared<PendingBoard>(PendingBoard{std::move(entry)}));
    if (!board->entry.board) {
      v1::SolveBatchResponse answer;
      answer.mutable_error()->set_message(board->entry.fault);
      Answer(*board, answer);
    }
    return board;
  }

  // Notes how much of the input has been read, from 0 to 1, and whether it has ended.
  void NoteInput(std::optional<double> share, bool ended) {
    input_ended_ = ended;
    share_read_ = ended ? 1 : share;
    if (ended && boards_.empty()) Stop();
  }

  // Records the answer, and delivers all answers that no unanswered board precedes.
  void Answer(PendingBoard& board, const v1::SolveBatchResponse& answer) {
    if (stopped_) return;
    if (&board != boards_.front().get()) {
      board.answer = std::make_unique<v1::SolveBatchResponse>(answer);
      return;
    }
    DeliverOldest(answer);
    while (!stopped_ && !boards_.empty() && boards_.front()->answer)
      DeliverOldest(*boards_.front()->answer);
    if (!boards_.empty()) return;
    ReportProgress();
    if (input_ended_) Stop();
  }

  // Answers the oldest board from its progress reports, if there were any.
  void AnswerOldest(v1::Limit limit) {
    if (stopped_ || boards_.empty() || !boards_.front()->best) return;
    const v1::Progress& best = *boards_.front()->best;
    const size_t length = best.blank_moves().size();
    const bool proven = length > 0 && length == best.lower_bound();
    v1::SolveBatchResponse answer;
    v1::SolveResponse& response = *answer.mutable_response();
    response.set_outcome(proven       ? v1::OUTCOME_OPTIMAL
                         : length > 0 ? v1::OUTCOME_SOLUTION
                                      : v1::OUTCOME_NO_SOLUTION_YET);
    if (!proven) response.set_limit(limit);
    response.set_blank_moves(best.blank_moves());
    response.set_lower_bound(best.lower_bound());
    // A report names the running engine, which may not be the one that found the solution.
    if (length == 0) response.set_engine(best.engine());
    response.mutable_statistics()->set_nodes(best.nodes());
    response.mutable_statistics()->set_search_seconds(best.search_seconds());
    DeliverOldest(answer);
  }

  void ReportProgress() {
    BatchProgress progress{.answered = answered_, .waiting = !boards_.empty()};
    if (progress.waiting) {
      progress.search = boards_.front()->best.get();
      if (share_read_) progress.share = *share_read_ * answered_ / (answered_ + boards_.size());
    }
    listener_.OnProgress(progress);
  }

  // Ends the batch. Only the first call counts.
  void Stop(std::exception_ptr failure = nullptr) {
    if (std::exchange(stopped_, true)) return;
    failure_ = std::move(failure);
    changed.notify_all();
  }

  bool input_ended() const { return input_ended_; }
  bool stopped() const { return stopped_; }
  std::exception_ptr failure() const { return failure_; }

  std::mutex mutex;
  std::condition_variable changed;  // Notified when the batch stops, or there is room again.

 private:
  // Enough for thousands of small boards, to keep the streams full, or a hundred of the largest.
  static constexpr size_t kMaxLoad = 1 << 20;
  static size_t Load(const Entry& entry) {
    return 256 + (entry.board ? entry.board->tiles().size() : 0);
  }

  bool HasRoom() const { return load_ < kMaxLoad / 2; }

  void DeliverOldest(const v1::SolveBatchResponse& answer) {
    const std::shared_ptr<PendingBoard> board = std::move(boards_.front());
    boards_.pop_front();
    ++answered_;
    const bool had_room = HasRoom();
    load_ -= Load(board->entry);
    if (!had_room && HasRoom()) changed.notify_all();
    if (!listener_.OnAnswer(board->entry, answer)) Stop();
  }

  BatchListener& listener_;
  std::deque<std::shared_ptr<PendingBoard>> boards_;
  size_t load_ = 0;
  uint64_t answered_ = 0;
  std::optional<double> share_read_;
  bool input_ended_ = false;
  bool stopped_ = false;
  std::exception_ptr failure_;
};

}  // namespace puzzle::cli
