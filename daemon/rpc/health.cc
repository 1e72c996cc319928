#include "daemon/rpc/health.h"

namespace puzzle::daemon {

// One call of Watch. It lives as long as any of its tags.
struct HealthService::Watcher {
  grpc::ServerContext context;
  grpc::ServerAsyncWriter<Response> stream{&context};
  health::HealthCheckRequest request;
  Response last_written;
  bool is_writing = false;
};

void HealthService::Start(grpc::ServerCompletionQueue* queue) {
  const auto watcher = std::make_shared<Watcher>();
  Tag* done = new Tag([watcher](bool) {});
  watcher->context.AsyncNotifyWhenDone(done);
  const auto on_accepted = [=, this](bool ok) {
    if (!ok) return delete done;  // The server has shut down.
    Start(queue);
    const std::scoped_lock lock(mutex_);
    std::erase_if(watchers_, [](const auto& other) { return other.expired(); });
    watchers_.push_back(watcher);
    Notify(watcher);
  };
  RequestWatch(&watcher->context, &watcher->request, &watcher->stream, queue, queue,
               new Tag(on_accepted));
}

void HealthService::Update(absl::FunctionRef<bool()> is_serving) {
  const std::scoped_lock lock(mutex_);
  is_serving_ = is_serving();
  for (const auto& each : watchers_) {
    if (const auto watcher = each.lock()) Notify(watcher);
  }
}

grpc::Status HealthService::Check(grpc::ServerContext* /*context*/,
                                  const health::HealthCheckRequest* request, Response* response) {
  const std::scoped_lock lock(mutex_);
  response->set_status(StatusOf(request->service()));
  if (response->status() != Response::SERVICE_UNKNOWN) return grpc::Status::OK;
  return {grpc::StatusCode::NOT_FOUND, "there is no such service"};
}

HealthService::Response::ServingStatus HealthService::StatusOf(const std::string& service) const {
  if (!service.empty() && service != kServiceName) return Response::SERVICE_UNKNOWN;
  return is_serving_ ? Response::SERVING : Response::NOT_SERVING;
}

void HealthService::Notify(const std::shared_ptr<Watcher>& watcher) {
  const Response::ServingStatus status = StatusOf(watcher->request.service());
  if (watcher->is_writing || status == watcher->last_written.status()) return;
  watcher->is_writing = true;
  watcher->last_written.set_status(status);
  const auto on_written = [=, this](bool ok) {
    const std::scoped_lock lock(mutex_);
    watcher->is_writing = false;
    if (ok) Notify(watcher);
  };
  watcher->stream.Write(watcher->last_written, new Tag(on_written));
}

}  // namespace puzzle::daemon
