// The methods of the PuzzleSolver service, and the request as their handlers see it.
#pragma once

#include <span>
#include <string>

#include "daemon/host/request_context.h"
#include "daemon/service/service.h"
#include "puzzle/v1/puzzle.pb.h"

namespace puzzle::daemon {

// One request's context, with the way back to its client.
class Request : public RequestContext {
 public:
  Request(Service& service, std::shared_ptr<Caller> caller)
      : RequestContext(service.runtime, std::move(caller)), service(service) {}
  virtual ~Request() = default;

  // Sets the reply of the current step.
  virtual void Reply(const google::protobuf::MessageLite& reply) = 0;
  // Progress is never queued. So this returns true at most ten times a second, on one thread, and
  // only while the client is ready for it. Then call SendProgress.
  virtual bool IsProgressDue() = 0;
  virtual void SendProgress(const google::protobuf::MessageLite& progress) = 0;
  // Whether it came over a Unix socket, which only the daemon's own user can open.
  virtual bool IsFromOwner() const = 0;

  Service& service;
  double expected_seconds = kUnknownSeconds;  // For the scheduler.
  std::string log_details;
};

// A part of a request's work, which runs as a job of the scheduler. It sets one reply, and returns
// whether that is the last. It runs again only when the client has room for another. Throws
// Failure.
using Step = std::function<bool()>;

struct Method {
  enum class Kind { kUnary, kServerStream, kBatch };
  // Where `start` runs.
  enum class Start {
    kAlwaysAtOnce,  // On the transport's thread, and even during shutdown.
    kAtOnce,        // On the transport's thread.
    kInJob,         // In the same job as the first step. So does any method for a large message.
    kAlwaysInJob,   // The same, and even if the queue is full.
  };

  const char* name;
  Kind kind;
  Start where;
  // Parses and validates a message. Either replies and returns null, or returns the work to do.
  // Throws Failure.
  Step (*start)(Request& request, std::string message);
};

std::span<const Method> Methods();

}  // namespace puzzle::daemon
