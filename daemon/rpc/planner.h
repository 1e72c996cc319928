// Turns each kind of request into work for the scheduler. Knows messages, but not calls.
#pragma once

#include <functional>
#include <memory>

#include "daemon/host/resources.h"
#include "daemon/rpc/requests.h"
#include "puzzle/v1/puzzle.pb.h"

namespace puzzle::daemon {

// Takes news that may be dropped for newer news, as a function that writes the message.
// Thread-safe.
template <typename Response>
using Notify = std::function<void(std::function<void(Response&)>)>;

// What is left to do for a request. It holds no reference to the request.
template <typename Response>
struct Work {
  std::shared_ptr<Effort> effort;
  // Run it as a job, on the effort's stopwatch. Writes one message, and returns whether another
  // follows. Throws Failure. Empty if the request was answered on the spot.
  std::function<bool(Response&, const Notify<Response>&)> step;
};

// Thread-safe. Each Plan validates the request, and throws Failure if it is bad. Where it can, it
// answers at once into `out`.
class Planner {
 public:
  using Call = std::shared_ptr<Caller>;

  Planner(Resources& resources, const TimePolicy& policy)
      : resources_(resources), policy_(policy) {}

  Work<v1::SolveResponse> Plan(const v1::SolveRequest&, const Call&, v1::SolveResponse& out) const;
  Work<v1::SolveBatchResponse> Plan(const v1::SolveBatchRequest&, const Call&,
                                    v1::SolveBatchResponse& out) const;
  Work<v1::WatchSolveResponse> Plan(const v1::WatchSolveRequest&, const Call&,
                                    v1::WatchSolveResponse& out) const;
  Work<v1::HintResponse> Plan(const v1::HintRequest&, const Call&, v1::HintResponse& out) const;
  Work<v1::VerifyResponse> Plan(const v1::VerifyRequest&, const Call&,
                                v1::VerifyResponse& out) const;
  Work<v1::ListSolutionsResponse> Plan(const v1::ListSolutionsRequest&, const Call&,
                                       v1::ListSolutionsResponse& out) const;
  Work<v1::GenerateResponse> Plan(const v1::GenerateRequest&, const Call&,
                                  v1::GenerateResponse& out) const;
  Work<v1::PrepareTablesResponse> Plan(const v1::PrepareTablesRequest&, const Call&,
                                       v1::PrepareTablesResponse& out) const;

 private:
  template <typename Response>
  Work<Response> PlanSolve(const v1::SolveRequest& request, bool watch, const Call& call,
                           Response& out) const;

  Resources& resources_;
  const TimePolicy policy_;
};

}  // namespace puzzle::daemon
