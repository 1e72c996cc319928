// Calls with one request and one reply.
#pragma once

#include <grpcpp/support/server_callback.h>

#include <memory>
#include <utility>

#include "daemon/rpc/front_desk.h"

namespace puzzle::daemon {

// Waits for a job to finish the call, and passes a cancellation on to it. Deletes itself.
class PendingReply final : public grpc::ServerUnaryReactor {
 public:
  explicit PendingReply(std::shared_ptr<Caller> caller) : caller_(std::move(caller)) {}

 private:
  void OnCancel() override { caller_->Cancel(); }
  void OnDone() override { delete this; }

  const std::shared_ptr<Caller> caller_;
};

inline grpc::ServerUnaryReactor* Reply(grpc::CallbackServerContext& context, grpc::Status status) {
  grpc::ServerUnaryReactor* reactor = context.DefaultReactor();
  reactor->Finish(std::move(status));
  return reactor;
}

// For a call that needs no search: `answer` fills the reply on this thread, or throws Failure.
template <typename Answer>
grpc::ServerUnaryReactor* ServeAtOnce(const FrontDesk& desk, const char* method,
                                      grpc::CallbackServerContext& context, const Answer& answer) {
  Receipt receipt(desk.traffic, method, PeerOf(context));
  try {
    answer();
  } catch (const std::exception&) {
    return Reply(context, ToStatus(receipt.Fail()));
  }
  return Reply(context, grpc::Status::OK);
}

// For a call that the planner knows.
template <typename Request, typename Response>
grpc::ServerUnaryReactor* ServeUnary(const FrontDesk& desk, const char* method,
                                     grpc::CallbackServerContext& context, const Request& request,
                                     Response& response) {
  const auto receipt = std::make_shared<Receipt>(desk.traffic, method, PeerOf(context));
  try {
    desk.Admit();
    const auto caller = CallerOf(context);
    Work<Response> work = desk.planner.Plan(request, caller, response);
    if (!work.step) {
      receipt->Note(response);
      return Reply(context, grpc::Status::OK);
    }
    auto reactor = std::make_unique<PendingReply>(caller);
    desk.Submit(*work.effort,
                [step = std::move(work.step), receipt, &response, reactor = reactor.get()] {
                  grpc::Status status;
                  try {
                    step(response, nullptr);
                    receipt->Note(response);
                  } catch (const std::exception&) {
                    status = ToStatus(receipt->Fail());
                  }
                  reactor->Finish(status);
                });
    return reactor.release();
  } catch (const std::exception&) {
    return Reply(context, ToStatus(receipt->Fail()));
  }
}

}  // namespace puzzle::daemon
