// Calls that stream.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "daemon/rpc/outbox.h"
#include "daemon/rpc/replies.h"

namespace puzzle::daemon {

// One request, and a reply from each step of its work. Each step is a job of its own.
template <typename Request, typename Response>
class ReplyStream final : public Outbox<grpc::ServerWriteReactor<Response>, Response> {
 public:
  ReplyStream(const FrontDesk& desk, const char* method, const grpc::CallbackServerContext& context,
              const Request& request)
      : ReplyStream::Outbox(desk, context),
        request_(request),
        receipt_(desk.traffic, method, this->peer_) {}

 private:
  using SlotPtr = typename ReplyStream::SlotPtr;

  // About the size of a message of generated boards.
  static constexpr size_t kReplyBytes = 64 << 10;

  void OnRoom() override {
    const SlotPtr slot = this->AddSlot(kReplyBytes);
    try {
      if (!work_.step) {
        this->desk_.Admit();
        Response reply;
        work_ = this->desk_.planner.Plan(request_, this->caller_, reply);
        if (!work_.step) return Deliver(slot, std::move(reply), false);
      }
      this->desk_.Submit(*work_.effort,
                         [this, self = this->shared_from_this(), slot] { Step(slot); });
    } catch (const std::exception&) {
      this->Close(ToStatus(receipt_.Fail()), slot);
    }
  }

  void Step(const SlotPtr& slot) {
    try {
      Response reply;
      const bool more = work_.step(reply, this->NotifierFor(*slot));
      Deliver(slot, std::move(reply), more);
    } catch (const std::exception&) {
      this->Close(ToStatus(receipt_.Fail()), slot);
    }
  }

  void Deliver(const SlotPtr& slot, Response reply, bool more) {
    receipt_.Note(reply);
    this->Fill(*slot, std::move(reply));
    if (!more) return this->Close(grpc::Status::OK);
    this->Proceed();
  }

  const Request& request_;  // gRPC's, used only at the start.
  Receipt receipt_;
  Work<Response> work_;
};

// Many boards, each answered in its place, with its error if it has one.
class BatchStream final
    : public Outbox<grpc::ServerBidiReactor<v1::SolveBatchRequest, v1::SolveBatchResponse>,
                    v1::SolveBatchResponse> {
 public:
  BatchStream(const FrontDesk& desk, const grpc::CallbackServerContext& context)
      : Outbox(desk, context) {}

 private:
  using Response = v1::SolveBatchResponse;

  // No engine's solution is much longer than every tile crossing the board; the caller's may be.
  static size_t ReplyBytes(const v1::SolveRequest& request) {
    const v1::Board& board = request.board();
    const size_t width = std::min<size_t>(board.width(), kMaxSide);
    const size_t height = std::min<size_t>(board.height(), kMaxSide);
    return 256 + width * height * (width + height) + request.known_blank_moves().size();
  }

  void OnRoom() override {
    UnlessFinished([&] { StartRead(&request_); });
  }

  void OnReadDone(bool ok) override {
    if (!ok) return Close(grpc::Status::OK);
    const SlotPtr slot = AddSlot(ReplyBytes(request_.request()));
    const auto receipt = std::make_shared<Receipt>(desk_.traffic, "SolveBatch", peer_);
    Response reply;
    try {
      desk_.Admit();
      Work<Response> work = desk_.planner.Plan(request_, caller_, reply);
      if (work.step) {
        desk_.Submit(*work.effort, [this, self = shared_from_this(), step = std::move(work.step),
                                    slot, receipt] { Step(step, *slot, *receipt); });
        return Proceed();
      }
      receipt->Note(reply);
    } catch (const std::exception&) {
      const Failure failure = receipt->Fail();
      if (desk_.traffic.draining()) return Close(ToStatus(failure), slot);
      Write(failure, *reply.mutable_error());
    }
    Fill(*slot, std::move(reply));
    Proceed();
  }

  void Step(const decltype(Work<Response>::step)& step, Slot& slot, Receipt& receipt) {
    Response reply;
    try {
      step(reply, NotifierFor(slot));
      receipt.Note(reply);
    } catch (const std::exception&) {
      Write(receipt.Fail(), *reply.mutable_error());
    }
    Fill(slot, std::move(reply));
  }

  v1::SolveBatchRequest request_;
};

}  // namespace puzzle::daemon
