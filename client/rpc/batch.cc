#include "client/rpc/batch.h"

#include <absl/cleanup/cleanup.h>

#include "client/rpc/stream_worker.h"
#include "proto/messages.h"

namespace puzzle::cli {
namespace {

using namespace std::chrono_literals;

constexpr int kTasksPerWake = 128;  // Waking a thread costs more than reading a small board.

bool IsAnswered(const Task& task) {
  return std::ranges::all_of(task.queries,
                             [](const Query& query) { return query.answer.kind_case() != 0; });
}

// Answers a search from its progress reports.
void AnswerWithBest(Query& query, v1::Limit limit) {
  const v1::Progress& best = *query.best;
  const uint32_t length = Length(FromMessage(best.metric()), ParseLetters(best.blank_moves()));
  const bool proven = length > 0 && length == best.lower_bound();
  v1::SolveResponse& response = *query.answer.mutable_response();
  response.set_outcome(proven       ? v1::OUTCOME_OPTIMAL
                       : length > 0 ? v1::OUTCOME_SOLUTION
                                    : v1::OUTCOME_NO_SOLUTION_YET);
  if (!proven) response.set_limit(limit);
  response.set_blank_moves(best.blank_moves());
  response.set_metric(best.metric());
  response.set_length(length);
  response.set_lower_bound(best.lower_bound());
  // A report names the running engine, which may not be the one that found the solution.
  if (length == 0) response.set_engine(best.engine());
  response.mutable_statistics()->set_nodes(best.nodes());
  response.mutable_statistics()->set_search_seconds(best.search_seconds());
}

// What the reading thread tells the printing one. The queue's mutex guards it.
struct Input {
  uint64_t tasks = 0;
  double share = 0;
  bool has_ended = false;
  std::exception_ptr failure;
};

void Read(const Batch& batch, TaskQueue& queue, Input& input) {
  const auto wake = [&] {
    queue.has_work.notify_all();
    queue.has_answers.notify_all();
  };
  batch.source.before_waiting = wake;
  std::exception_ptr failure;
  try {
    batch.read([&](Task task) {
      Lock lock(queue.mutex);
      if (queue.load >= TaskQueue::kMaxLoad) {
        wake();
        queue.has_room.wait(
            lock, [&] { return queue.is_stopped || queue.load < TaskQueue::kMaxLoad / 2; });
      }
      if (queue.is_stopped) throw std::runtime_error("the batch has ended");
      queue.Add(std::move(task));
      input.share = batch.source.ShareRead();
      if (++input.tasks % kTasksPerWake == 0) wake();
    });
  } catch (...) {
    failure = std::current_exception();
  }
  const Lock lock(queue.mutex);
  input = {input.tasks, 1, true, failure};
  wake();
}

// Prints the answered tasks at the front, without the lock. Returns whether to go on.
bool Print(const Batch& batch, TaskQueue& queue, const Input& input, Lock& lock) {
  std::vector<Task> ready;
  for (; !queue.tasks.empty() && IsAnswered(queue.tasks.front()); queue.tasks.pop_front()) {
    queue.load -= TaskQueue::Load(ready.emplace_back(std::move(queue.tasks.front())));
  }
  if (queue.load < TaskQueue::kMaxLoad / 2) queue.has_room.notify_all();
  const double share =
      input.share * (input.tasks - queue.tasks.size()) / std::max<double>(1, input.tasks);
  std::optional<v1::Progress> oldest;
  if (!queue.tasks.empty())
    oldest = queue.tasks[0].queries[0].best ? *queue.tasks[0].queries[0].best : v1::Progress();
  lock.unlock();
  const absl::Cleanup relock = [&] {
    ready.clear();
    lock.lock();
  };
  const bool goes_on = std::ranges::all_of(ready, batch.print);
  batch.show(share, oldest ? &*oldest : nullptr);
  return goes_on;
}

}  // namespace

void RunBatch(const Batch& batch, Connection& connection) {
  TaskQueue queue{.streams = std::max<int>(batch.streams, connection.servers.size())};
  Input input;
  std::deque<Capacity> capacities(connection.servers.size());
  for (Capacity& capacity : capacities) capacity.is_shared = queue.streams > std::ssize(capacities);
  std::deque<StreamWorker> workers;
  std::jthread reader;
  Lock lock(queue.mutex);
  const absl::Cleanup end_threads = [&] {
    queue.Stop();
    batch.source.Close();
    std::ranges::for_each(workers, &StreamWorker::Tend);
  };
  for (int i = 0; i < queue.streams; ++i) {
    const size_t server = i % capacities.size();
    workers.emplace_back(queue, connection.servers[server], capacities[server]);
  }
  reader = std::jthread([&] { Read(batch, queue, input); });

  while (!queue.is_stopped && !Interrupted() && !(input.has_ended && queue.tasks.empty())) {
    if (queue.tasks.empty() || !IsAnswered(queue.tasks.front()))
      queue.has_answers.wait_for(lock, 50ms);
    std::ranges::for_each(workers, &StreamWorker::Tend);
    if (!Print(batch, queue, input, lock)) return;
  }
  queue.Stop(input.has_ended && queue.tasks.empty() ? input.failure : nullptr);
  const auto oldest = std::ranges::find_if_not(queue.tasks, IsAnswered);
  if (oldest != queue.tasks.end() && oldest->queries.size() == 1 && oldest->queries[0].best) {
    AnswerWithBest(oldest->queries[0], queue.failure ? v1::LIMIT_SHUTDOWN : v1::LIMIT_UNSPECIFIED);
  }
  Print(batch, queue, input, lock);
  if (queue.failure) std::rethrow_exception(queue.failure);
}

}  // namespace puzzle::cli
