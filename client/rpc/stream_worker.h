// Takes queries from a batch's queue to one server, and opens another stream when one breaks.
#pragma once

#include <thread>

#include "client/rpc/task_queue.h"

namespace puzzle::cli {

// What one server's workers have learnt about it.
struct Capacity {
  std::mutex mutex;
  bool is_shared = false;  // By several streams.
  size_t threads = 0;      // 0 until it has answered.
  Clock::duration round_trip{};
};

// Among several streams, each holds only its window of queries, so that the rest go to whichever
// server is free first. The window is twice the server's threads, and grows while answers come
// quickly.
class StreamWorker {
 public:
  // The arguments must outlive this. Destruction needs the queue stopped, and its mutex free.
  StreamWorker(TaskQueue& queue, Server& server, Capacity& capacity)
      : queue_(queue), capacity_(capacity), retry_(server), thread_([this] { Run(); }) {}

  // Call it now and then, and once the queue has stopped, with the queue's mutex held. It cancels a
  // stream whose many queries have turned out to be slow, so that other servers get them.
  void Tend();

 private:
  using Stream = grpc::ClientReaderWriter<v1::SolveBatchRequest, v1::SolveBatchResponse>;

  void Run();
  void Measure(const std::shared_ptr<grpc::Channel>& channel);
  grpc::Status RunStream(Stub stub);
  size_t Room() const;
  void Send(Stream& stream);
  void Receive(v1::SolveBatchResponse& response);

  TaskQueue& queue_;
  Capacity& capacity_;
  Retry retry_;
  std::deque<std::pair<Query*, Clock::time_point>> sent_;  // With the times of sending.
  std::vector<Query*> refused_;
  size_t least_window_ = 1;
  size_t window_ = 1;
  Clock::duration quick_{};                 // An answer within this time counts as quick.
  grpc::ClientContext* context_ = nullptr;  // Of the open stream, if there is one.
  bool is_sending_ = false;
  bool is_recalled_ = false;  // Whether Tend has cancelled the stream, to free its queries.
  bool has_failed_ = false;   // Whether it counts among the queue's failed streams.
  std::jthread thread_;       // Last, so that it starts last and is joined first.
};

}  // namespace puzzle::cli
