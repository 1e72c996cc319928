#include "daemon/rpc/reactor.h"

#include <fmt/format.h>
#include <grpcpp/support/async_stream.h>
#include <grpcpp/support/byte_buffer.h>

#include <tuple>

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
  std::ignore = status.add_details()->PackFrom(info);
  if (!failure.field().empty()) {
    google::rpc::BadRequest bad;
    auto& violation = *bad.add_field_violations();
    violation.set_field(failure.field());
    violation.set_description(failure.what());
    std::ignore = status.add_details()->PackFrom(bad);
  }
  return {static_cast<grpc::StatusCode>(status.code()), status.message(),
          status.SerializeAsString()};
}

grpc::ByteBuffer ToBuffer(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return {&slice, 1};
}

Message TakeMessage(grpc::ByteBuffer& arrived) {
  const auto buffer = std::make_shared<grpc::ByteBuffer>();
  buffer->Swap(&arrived);
  const auto take_bytes = [buffer] {
    std::vector<grpc::Slice> slices;
    std::string bytes;
    bytes.reserve(buffer->Length());
    if (buffer->Dump(&slices).ok()) {
      for (const grpc::Slice& slice : slices) bytes.append(slice.begin(), slice.end());
    }
    buffer->Clear();
    return bytes;
  };
  return {buffer->Length(), take_bytes};
}

}  // namespace

// The transport of one call. It lives until the call has finished, and its last tag has run.
class GrpcService::Reactor final : public Transport, public std::enable_shared_from_this<Reactor> {
 public:
  // Waits for the next call of the method.
  static void Accept(GrpcService& owner, int method) {
    const auto self = std::make_shared<Reactor>();
    Tag* done = new Tag([self](bool) {
      if (self->context_.IsCancelled()) self->OnStartedOrCancelled();
    });
    self->context_.AsyncNotifyWhenDone(done);
    const auto on_accepted = [=, &owner](bool ok) {
      if (!ok) return delete done;  // The server has shut down.
      Accept(owner, method);
      self->Start(owner.service_, Methods()[method]);
    };
    owner.RequestAsyncBidiStreaming(method, &self->context_, &self->stream_, owner.queue(),
                                    owner.queue(), new Tag(on_accepted));
  }

  void Read() override {
    const auto on_read = [self = shared_from_this()](bool ok) {
      ok ? self->call_->OnMessage(TakeMessage(self->message_)) : self->call_->OnEndOfMessages();
    };
    stream_.Read(&message_, new Tag(on_read));
  }

  void Write(std::string reply, bool more) override {
    const auto options = more ? grpc::WriteOptions().set_buffer_hint() : grpc::WriteOptions();
    stream_.Write(ToBuffer(reply), options,
                  new Tag([self = shared_from_this()](bool ok) { self->call_->OnWritten(ok); }));
  }

  void Finish(std::optional<std::string> last_reply, const Failure* failure) override {
    const grpc::Status status = failure != nullptr ? ToStatus(*failure) : grpc::Status::OK;
    Tag* finished = new Tag([self = shared_from_this()](bool) {
      self->call_->OnFinished();
      self->unfinished_.reset();
    });
    if (last_reply) return stream_.WriteAndFinish(ToBuffer(*last_reply), {}, status, finished);
    stream_.Finish(status, finished);
  }

  void Abort() override { context_.TryCancel(); }
  std::string Peer() const override { return context_.peer(); }

 private:
  void Start(daemon::Service& service, const Method& method) {
    using Clock = std::chrono::system_clock;
    const double seconds =
        context_.deadline() == Clock::time_point::max()
            ? kForever
            : std::chrono::duration<double>(context_.deadline() - Clock::now()).count();
    unfinished_ = shared_from_this();
    call_ = std::make_shared<Call>(service, method, *this, seconds);
    call_->Start();
    OnStartedOrCancelled();
  }

  // The two may come in either order, on different threads. The second one tells the call.
  void OnStartedOrCancelled() {
    if (has_had_one_.exchange(true)) call_->OnCancelled();
  }

  grpc::ServerContext context_;
  grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer> stream_{&context_};
  grpc::ByteBuffer message_;
  std::shared_ptr<Call> call_;
  std::shared_ptr<Reactor> unfinished_;  // Itself, for as long as the call may use it.
  std::atomic<bool> has_had_one_ = false;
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

void GrpcService::Stop() {
  queue_->Shutdown();
  threads_.clear();
}

void GrpcService::Start() {
  // These threads also solve the boards that take microseconds.
  constexpr int kSearchThreadsPerRpcThread = 2;
  for (size_t method = 0; method < paths_.size(); ++method) Reactor::Accept(*this, method);
  const int threads = service_.runtime.scheduler.threads() / kSearchThreadsPerRpcThread;
  for (int i = 0; i < std::max(1, threads); ++i) {
    threads_.emplace_back([this] { RunEvents(std::chrono::system_clock::time_point::max()); });
  }
  // gRPC keeps a thread on one connection for as long as its data keeps coming. This one serves the
  // others when no event has run for a while. If it polled all the time, small calls would suffer.
  threads_.emplace_back([this](const std::stop_token& stop) {
    for (; !stop.stop_requested(); service_.Pause(stop)) {
      if (!has_run_event_.exchange(false)) RunEvents({});
    }
  });
}

void GrpcService::RunEvents(std::chrono::system_clock::time_point until) {
  void* tag = nullptr;
  for (bool ok = false; queue_->AsyncNext(&tag, &ok, until) == grpc::CompletionQueue::GOT_EVENT;) {
    has_run_event_.store(true, std::memory_order_relaxed);
    (*std::unique_ptr<Tag>(static_cast<Tag*>(tag)))(ok);
  }
}

}  // namespace puzzle::daemon
