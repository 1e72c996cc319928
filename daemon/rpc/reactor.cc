#include "daemon/rpc/reactor.h"

#include <fmt/format.h>
#include <grpcpp/support/async_stream.h>
#include <grpcpp/support/byte_buffer.h>

#include "daemon/service/call.h"
#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"

namespace puzzle::daemon {
namespace {

// With ErrorInfo and BadRequest details.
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

grpc::ByteBuffer ToBuffer(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return {&slice, 1};
}

std::string TakeBytes(grpc::ByteBuffer& buffer) {
  std::vector<grpc::Slice> slices;
  std::string bytes;
  bytes.reserve(buffer.Length());
  if (buffer.Dump(&slices).ok()) {
    for (const grpc::Slice& slice : slices) bytes.append(slice.begin(), slice.end());
  }
  buffer.Clear();
  return bytes;
}

}  // namespace

// Waits for one call of a method, and then is its transport. It deletes itself after its last
// event.
class GrpcService::Reactor final : public Transport {
 public:
  // What a tag of the completion queue points to.
  struct Event {
    Reactor* reactor;
    void (Reactor::*handle)(bool ok);

    void Run(bool ok) const {
      (reactor->*handle)(ok);
      if (--reactor->pending_events_ == 0) delete reactor;
    }
  };

  Reactor(GrpcService& owner, int method) : owner_(owner), method_(method) {
    context_.AsyncNotifyWhenDone(&done_);
    owner.RequestAsyncBidiStreaming(method, &context_, &stream_, owner.queue_.get(),
                                    owner.queue_.get(), &accepted_);
  }

  void Read() override { stream_.Read(&message_, Expect(read_)); }

  void Write(std::string reply, bool more) override {
    const auto options = more ? grpc::WriteOptions().set_buffer_hint() : grpc::WriteOptions();
    stream_.Write(ToBuffer(reply), options, Expect(written_));
  }

  void Finish(std::optional<std::string> last_reply, const Failure* failure) override {
    const grpc::Status status = failure != nullptr ? ToStatus(*failure) : grpc::Status::OK;
    if (last_reply) return stream_.WriteAndFinish(ToBuffer(*last_reply), {}, status, &finished_);
    stream_.Finish(status, &finished_);
  }

  void Abort() override { context_.TryCancel(); }
  std::string Peer() const override { return context_.peer(); }

 private:
  Event* Expect(Event& event) { return ++pending_events_, &event; }

  void OnAccepted(bool ok) {
    if (!ok) {
      pending_events_ = 1;  // The server has shut down, and no other event will come.
      return;
    }
    new Reactor(owner_, method_);
    using Clock = std::chrono::system_clock;
    const double seconds =
        context_.deadline() == Clock::time_point::max()
            ? kForever
            : std::chrono::duration<double>(context_.deadline() - Clock::now()).count();
    call_ = std::make_shared<Call>(owner_.service_, Methods()[method_], *this, seconds);
    call_->Start();
    if (++started_and_cancelled_ == 2) call_->OnCancelled();
  }

  void OnRead(bool ok) { ok ? call_->OnMessage(TakeBytes(message_)) : call_->OnEndOfMessages(); }
  void OnWritten(bool ok) { call_->OnWritten(ok); }
  void OnFinished(bool /*ok*/) { call_->OnFinished(); }

  void OnDone(bool /*ok*/) {
    if (context_.IsCancelled() && ++started_and_cancelled_ == 2) call_->OnCancelled();
  }

  GrpcService& owner_;
  const int method_;
  grpc::ServerContext context_;
  grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer> stream_{&context_};
  grpc::ByteBuffer message_;
  std::shared_ptr<Call> call_;
  Event accepted_{this, &Reactor::OnAccepted};
  Event read_{this, &Reactor::OnRead};
  Event written_{this, &Reactor::OnWritten};
  Event finished_{this, &Reactor::OnFinished};
  Event done_{this, &Reactor::OnDone};
  std::atomic<int> pending_events_ = 3;  // Accepted, finished and done come once for every call.
  // Counts those two events, which may come in either order. The second one tells the call.
  std::atomic<int> started_and_cancelled_ = 0;
};

GrpcService::GrpcService(daemon::Service& service, grpc::ServerBuilder& builder)
    : service_(service), queue_(builder.AddCompletionQueue()) {
  paths_.reserve(Methods().size());
  for (const Method& method : Methods()) {
    using grpc::internal::RpcServiceMethod;  // As gRPC's generated code does.
    paths_.push_back(fmt::format("/{}/{}", kServiceName, method.name));
    AddMethod(
        new RpcServiceMethod(paths_.back().c_str(), RpcServiceMethod::BIDI_STREAMING, nullptr));
    MarkMethodRaw(paths_.size() - 1);
  }
  builder.RegisterService(this);
}

GrpcService::~GrpcService() {
  queue_->Shutdown();
  threads_.clear();
}

void GrpcService::Start() {
  // These threads also solve the boards that take microseconds.
  constexpr int kSearchThreadsPerRpcThread = 2;
  for (size_t method = 0; method < paths_.size(); ++method) new Reactor(*this, method);
  threads_.resize(std::max(1, service_.runtime.scheduler.threads() / kSearchThreadsPerRpcThread));
  for (std::jthread& thread : threads_) {
    thread = std::jthread([this] {
      void* tag = nullptr;
      for (bool ok = false; queue_->Next(&tag, &ok);) static_cast<Reactor::Event*>(tag)->Run(ok);
    });
  }
}

}  // namespace puzzle::daemon
