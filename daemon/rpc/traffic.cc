#include "daemon/rpc/traffic.h"

#include <spdlog/spdlog.h>

#include <new>

namespace puzzle::daemon {
namespace {

Failure CurrentFailure() {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure;
  } catch (const std::bad_alloc&) {
    return {kOutOfMemory, "the daemon is out of memory; try again later"};
  } catch (const std::exception& error) {
    return {kInternal, Quoted(error.what())};
  }
}

}  // namespace

bool Traffic::OpenStream(int most) {
  if (open_streams_++ < most) return true;
  --open_streams_;
  return false;
}

void Traffic::CloseStream() {
  active_at_ = Now();
  --open_streams_;
}

double Traffic::IdleSeconds() const {
  return open_requests_ > 0 || open_streams_ > 0 ? 0 : Now() - active_at_;
}

bool LogsRequests() { return spdlog::should_log(spdlog::level::debug); }

Receipt::Receipt(Traffic& traffic, const char* method, std::string peer)
    : traffic_(traffic), method_(method), peer_(std::move(peer)) {
  ++traffic_.open_requests_;
}

Receipt::~Receipt() {
  const double now = Now();
  if (LogsRequests()) {
    spdlog::debug("event=request method={} peer={} status={} seconds={:.6f}{}", method_,
                  Quoted(peer_), status_, now - arrived_, details_);
  }
  if (traffic_.observer_) traffic_.observer_(method_, status_, now - arrived_);
  traffic_.active_at_ = now;
  ++traffic_.requests_;
  --traffic_.open_requests_;
}

Failure Receipt::Fail() {
  Failure failure = CurrentFailure();
  status_ = failure.reason().name;
  if (failure.reason().code == absl::StatusCode::kInternal) {
    spdlog::error("event=request_failed method={} cause={}", method_, Quoted(failure.what()));
  }
  if (LogsRequests()) details_ = fmt::format(" cause={}", Quoted(failure.what()));
  return failure;
}

void Receipt::Note(const v1::SolveResponse& response) {
  if (!LogsRequests()) return;
  details_ = fmt::format(" outcome={} limit={} length={} lower_bound={} engine={} nodes={}",
                         v1::Outcome_Name(response.outcome()), v1::Limit_Name(response.limit()),
                         response.blank_moves().size(), response.lower_bound(),
                         Quoted(response.engine()), response.statistics().nodes());
}

}  // namespace puzzle::daemon
