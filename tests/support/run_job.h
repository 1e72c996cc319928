// Runs a test's code on one of the scheduler's threads.
#pragma once

#include <future>

#include "daemon/host/request_context.h"
#include "daemon/host/runtime.h"

namespace puzzle::daemon {

// Runs `body` as a job of `context`, waits for it, and returns or throws what it does.
template <typename Body>
auto RunAsJob(RequestContext& context, Body body) {
  std::packaged_task<decltype(body())()> task(std::move(body));
  auto result = task.get_future();
  // The scheduler uses the context's stopwatch until it destroys the job, which ends this promise.
  auto ended = std::make_shared<std::promise<void>>();
  const auto end = ended->get_future();
  context.runtime().scheduler.Submit(
      context.caller(), {&context.stopwatch(), [&, ended = std::move(ended)] { task(); }});
  end.wait();
  task.reset();  // If the scheduler has refused the job, this makes the result throw.
  return result.get();
}

}  // namespace puzzle::daemon
