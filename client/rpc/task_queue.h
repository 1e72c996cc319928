// The one queue of a batch: its records in input order, and their requests that wait for a stream.
#pragma once

#include <condition_variable>
#include <deque>

#include "client/rpc/batch.h"

namespace puzzle::cli {

using Lock = std::unique_lock<std::mutex>;

// `mutex` guards this, the queries' answers and progress, and the workers that serve it.
struct TaskQueue {
  // Enough for thousands of small boards, to keep the streams full, or a hundred of the largest.
  static constexpr size_t kMaxLoad = 1 << 20;
  static size_t Load(const Task& task) {
    const Record& record = task.record;
    return 256 + (record.board ? record.board->tiles().size() : 0) + record.id.size() +
           (record.moves ? record.moves->size() : 0);
  }

  void Add(Task task) {
    load += Load(task);
    for (Query& query : tasks.emplace_back(std::move(task)).queries) waiting.push_back(&query);
    unanswered += tasks.back().queries.size();
  }

  // Ends the batch. Only the first call counts.
  void Stop(std::exception_ptr cause = nullptr) {
    if (!std::exchange(is_stopped, true)) failure = std::move(cause);
    has_work.notify_all();
    has_room.notify_all();
    has_answers.notify_all();
  }

  std::mutex mutex;
  std::condition_variable has_work;     // For the workers.
  std::condition_variable has_room;     // For the reader.
  std::condition_variable has_answers;  // For the printer, which also looks now and then.
  std::deque<Task> tasks;               // Read, but not yet printed.
  std::deque<Query*> waiting;
  size_t load = 0;
  size_t unanswered = 0;  // Queries that are waiting or sent.
  int streams = 0;
  int failed_streams = 0;  // Those whose server has been given up on, until it answers again.
  bool is_stopped = false;
  std::exception_ptr failure;
};

}  // namespace puzzle::cli
