#include "daemon/rpc/front_desk.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"

namespace puzzle::daemon {

grpc::Status ToStatus(const Failure& failure) {
  google::rpc::Status status;
  status.set_code(static_cast<int>(failure.reason().code));
  status.set_message(failure.what());
  google::rpc::ErrorInfo info;
  info.set_reason(failure.reason().name);
  info.set_domain("puzzle.v1");
  status.add_details()->PackFrom(info);
  if (!failure.field().empty()) {
    google::rpc::BadRequest bad;
    auto& violation = *bad.add_field_violations();
    violation.set_field(failure.field());
    violation.set_description(failure.what());
    status.add_details()->PackFrom(bad);
  }
  return {static_cast<grpc::StatusCode>(status.code()), status.message(),
          status.SerializeAsString()};
}

std::shared_ptr<Caller> CallerOf(const grpc::CallbackServerContext& context) {
  const auto deadline = context.deadline();
  if (deadline == std::chrono::system_clock::time_point::max()) return std::make_shared<Caller>();
  const double left =
      std::chrono::duration<double>(deadline - std::chrono::system_clock::now()).count();
  return std::make_shared<Caller>(Now() + left - std::min(left / 4, 0.1));
}

void FrontDesk::Admit() const {
  if (traffic.draining()) {
    throw Failure(kShuttingDown, "the daemon is shutting down; try again, or try another");
  }
}

void FrontDesk::Submit(Effort& effort, std::function<void()> job) const {
  if (!resources.scheduler.Submit(effort.caller(), effort.stopwatch(), std::move(job))) {
    throw Failure(kBusy, "the daemon's queue is full; try again shortly");
  }
}

}  // namespace puzzle::daemon
