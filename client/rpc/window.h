// The boards of a batch that have been read and not yet answered in order.
#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>

#include "client/rpc/batch.h"

namespace puzzle::cli {

// One entry on its way through a batch.
struct Ticket {
  Entry entry;
  std::unique_ptr<v1::SolveBatchResponse> answer;  // While older boards are unanswered.
  std::unique_ptr<v1::Progress> best;              // From all reports so far.
  int refusals = 0;
};

// `mutex` guards this, its tickets and the lanes that serve it. Every call needs it held.
class Window {
 public:
  explicit Window(BatchListener& listener) : listener_(listener) {}

  // A bad board is answered at once.
  std::shared_ptr<Ticket> Add(Entry entry);

  // Notes that the input is this far read, from 0 to 1, or that it has ended.
  void SetShareRead(std::optional<double> share) { share_read_ = share; }
  void EndInput();

  // Passes on every answer whose turn has come.
  void Answer(Ticket& ticket, const v1::SolveBatchResponse& answer);

  // Answers the oldest board with the best known, if anything is known.
  void AnswerOldest(v1::Limit limit);

  void ReportProgress();

  // Ends the batch. Only the first call counts.
  void Stop(std::exception_ptr failure = nullptr);

  bool input_ended() const { return input_ended_; }
  bool stopped() const { return stopped_; }
  std::exception_ptr failure() const { return failure_; }
  bool HasRoom() const { return load_ < kMaxLoad / 2; }
  bool IsFull() const { return load_ >= kMaxLoad; }

  std::mutex mutex;
  std::condition_variable room;  // Told of HasRoom() and stopped().
  std::condition_variable end;   // Told of stopped().

 private:
  // Thousands of small boards, to keep the streams full, or a hundred of the largest.
  static constexpr size_t kMaxLoad = 1 << 20;
  static size_t Load(const Entry& entry) {
    return 256 + (entry.board ? entry.board->tiles().size() : 0);
  }

  void Pass(const v1::SolveBatchResponse& answer);
  void PassWaiting();

  BatchListener& listener_;
  std::deque<std::shared_ptr<Ticket>> tickets_;
  size_t load_ = 0;
  uint64_t answered_ = 0;
  std::optional<double> share_read_;
  bool input_ended_ = false;
  bool stopped_ = false;
  std::exception_ptr failure_;
};

}  // namespace puzzle::cli
