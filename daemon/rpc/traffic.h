// Counts, logs and times requests, and turns new ones away during shutdown.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include "daemon/host/failure.h"
#include "daemon/host/stopwatch.h"
#include "puzzle/v1/puzzle.pb.h"

namespace puzzle::daemon {

// Thread-safe.
class Traffic {
 public:
  // Is told of each request as it ends: its method, "OK" or its failure's reason, and its seconds.
  using Observer = std::function<void(const char* method, const char* status, double seconds)>;

  // Call it before any request.
  void Observe(Observer observer) { observer_ = std::move(observer); }

  void Drain() { draining_ = true; }
  bool draining() const { return draining_; }

  uint64_t requests() const { return requests_; }  // Those that have ended.
  int open_requests() const { return open_requests_; }

  // Counts a stream as open, unless `most` already are.
  bool OpenStream(int most);
  void CloseStream();

  // For how long no request or stream has been open.
  double IdleSeconds() const;

 private:
  friend class Receipt;

  Observer observer_;
  std::atomic<bool> draining_ = false;
  std::atomic<uint64_t> requests_ = 0;
  std::atomic<int> open_requests_ = 0;
  std::atomic<int> open_streams_ = 0;
  std::atomic<double> active_at_ = Now();
};

// Whether requests get a line in the log, so that a receipt needs its peer.
bool LogsRequests();

// One request, from arrival to destruction, when it is recorded. Not thread-safe.
class Receipt {
 public:
  Receipt(Traffic& traffic, const char* method, std::string peer);
  Receipt(const Receipt&) = delete;
  ~Receipt();

  // Call it in a handler for any exception: records it, and returns it as a failure.
  Failure Fail();

  // Adds the gist of a reply to the log line.
  void Note(const v1::SolveResponse& response);
  template <typename Response>
  void Note(const Response& response) {
    if constexpr (requires { response.response(); }) Note(response.response());
    if constexpr (requires { response.solution(); }) Note(response.solution());
  }

 private:
  Traffic& traffic_;
  const char* const method_;
  const std::string peer_;
  const double arrived_ = Now();
  const char* status_ = "OK";
  std::string details_;
};

}  // namespace puzzle::daemon
