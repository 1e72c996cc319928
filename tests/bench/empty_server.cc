// empty_server ADDRESS: answers Solve and SolveBatch with empty messages. It is the floor against
// which the benchmark holds the daemon.
#include <absl/synchronization/mutex.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <cstdio>

#include "puzzle/v1/puzzle.grpc.pb.h"

namespace puzzle::v1 {
namespace {

using BatchReactor = grpc::ServerBidiReactor<SolveBatchRequest, SolveBatchResponse>;

class Echo final : public BatchReactor {
 public:
  Echo() { StartRead(&request_); }

 private:
  void OnReadDone(bool ok) override { ok ? StartWrite(&response_) : Finish(grpc::Status::OK); }
  void OnWriteDone(bool ok) override { ok ? StartRead(&request_) : Finish(grpc::Status::OK); }
  void OnDone() override { delete this; }

  SolveBatchRequest request_;
  SolveBatchResponse response_;
};

class EmptyService final : public PuzzleSolver::CallbackService {
  grpc::ServerUnaryReactor* Solve(grpc::CallbackServerContext* context,
                                  const SolveRequest* /*request*/,
                                  SolveResponse* /*response*/) override {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(grpc::Status::OK);
    return reactor;
  }

  BatchReactor* SolveBatch(grpc::CallbackServerContext* /*context*/) override { return new Echo; }
};

}  // namespace
}  // namespace puzzle::v1

int main(int argc, char** argv) {
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);  // As the product does.
  if (argc != 2) return 2;
  puzzle::v1::EmptyService service;
  const auto server = grpc::ServerBuilder()
                          .AddListeningPort(argv[1], grpc::InsecureServerCredentials())
                          .RegisterService(&service)
                          .BuildAndStart();
  std::fclose(stdout);  // Says that it is ready.
  server->Wait();
}
