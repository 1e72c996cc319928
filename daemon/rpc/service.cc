#include "daemon/rpc/service.h"

#include <unistd.h>

#include <algorithm>

#include "daemon/rpc/replies.h"
#include "daemon/rpc/streams.h"
#include "daemon/rpc/unary.h"
#include "puzzle/v1/puzzle.grpc.pb.h"

namespace puzzle::daemon {
namespace {

using Context = grpc::CallbackServerContext;
using Unary = grpc::ServerUnaryReactor;
template <typename Response>
using Stream = grpc::ServerWriteReactor<Response>;

// Only the daemon's own user can open its Unix socket.
void RequireOwner(const Context& context) {
  if (!context.peer().starts_with("unix:")) {
    throw Failure(kOwnerOnly, "only the daemon's owner may do this, over its Unix socket");
  }
}

class Service final : public v1::PuzzleSolver::CallbackService {
 public:
  Service(Resources& resources, Traffic& traffic, const ServiceOptions& options)
      : options_(options),
        resources_(resources),
        desk_{resources, traffic, Planner(resources, options.time), options.max_streams} {}

  Unary* Solve(Context* context, const v1::SolveRequest* request, v1::SolveResponse* out) override {
    return ServeUnary(desk_, "Solve", *context, *request, *out);
  }

  Unary* Hint(Context* context, const v1::HintRequest* request, v1::HintResponse* out) override {
    return ServeUnary(desk_, "Hint", *context, *request, *out);
  }

  Unary* Verify(Context* context, const v1::VerifyRequest* request,
                v1::VerifyResponse* out) override {
    return ServeUnary(desk_, "Verify", *context, *request, *out);
  }

  grpc::ServerBidiReactor<v1::SolveBatchRequest, v1::SolveBatchResponse>* SolveBatch(
      Context* context) override {
    return std::make_shared<BatchStream>(desk_, *context)->Open();
  }

  Stream<v1::WatchSolveResponse>* WatchSolve(Context* context,
                                             const v1::WatchSolveRequest* request) override {
    return ServeStream<v1::WatchSolveResponse>("WatchSolve", *context, *request);
  }

  Stream<v1::ListSolutionsResponse>* ListSolutions(
      Context* context, const v1::ListSolutionsRequest* request) override {
    return ServeStream<v1::ListSolutionsResponse>("ListSolutions", *context, *request);
  }

  Stream<v1::GenerateResponse>* Generate(Context* context,
                                         const v1::GenerateRequest* request) override {
    return ServeStream<v1::GenerateResponse>("Generate", *context, *request);
  }

  Stream<v1::PrepareTablesResponse>* PrepareTables(
      Context* context, const v1::PrepareTablesRequest* request) override {
    return ServeStream<v1::PrepareTablesResponse>("PrepareTables", *context, *request);
  }

  Unary* ListEngines(Context* context, const v1::ListEnginesRequest* /*request*/,
                     v1::ListEnginesResponse* out) override {
    return ServeAtOnce(desk_, "ListEngines", *context, [&] {
      for (const Engine* engine : resources_.registry.engines())
        Write(*engine, *out->add_engines());
    });
  }

  Unary* ListTables(Context* context, const v1::ListTablesRequest* /*request*/,
                    v1::ListTablesResponse* out) override {
    return ServeAtOnce(desk_, "ListTables", *context, [&] {
      for (const TableInfo& table : resources_.tables.List(true)) Write(table, *out->add_tables());
    });
  }

  Unary* DeleteTables(Context* context, const v1::DeleteTablesRequest* request,
                      v1::DeleteTablesResponse* out) override {
    return ServeAtOnce(desk_, "DeleteTables", *context, [&] {
      RequireOwner(*context);
      // Keys only ever select from the list, so none can name a path.
      const std::vector<TableInfo> tables = resources_.tables.List(true);
      for (const std::string& key : request->keys()) {
        if (std::ranges::count(tables, key, &TableInfo::key) > 0) continue;
        throw Failure(kUnknownTable, "there is no table " + Quoted(key, 160) + "; list the tables",
                      "keys");
      }
      for (const TableInfo& table : tables) {
        if (!request->all() && std::ranges::count(request->keys(), table.key) == 0) continue;
        resources_.tables.Delete(table.key);
        Write(table, *out->add_tables());
      }
    });
  }

  Unary* GetStatus(Context* context, const v1::GetStatusRequest* /*request*/,
                   v1::GetStatusResponse* out) override {
    return ServeAtOnce(desk_, "GetStatus", *context, [&] {
      const Scheduler::Load load = resources_.scheduler.load();
      out->set_version(PUZZLE_VERSION);
      out->set_pid(getpid());
      out->set_uptime_seconds(Now() - started_);
      out->set_threads(resources_.scheduler.threads());
      out->set_running(load.running);
      out->set_queued(load.queued);
      out->set_requests(desk_.traffic.requests());
      out->set_nodes(resources_.nodes);
      out->set_memory_bytes(resources_.budget.used());
      out->set_memory_limit_bytes(resources_.budget.limit());
      out->set_idle_exit_seconds(options_.idle_exit_seconds);
    });
  }

  Unary* Stop(Context* context, const v1::StopRequest* /*request*/,
              v1::StopResponse* /*out*/) override {
    return ServeAtOnce(desk_, "Stop", *context, [&] {
      RequireOwner(*context);
      options_.stop();
    });
  }

 private:
  template <typename Response, typename Request>
  Stream<Response>* ServeStream(const char* method, const Context& context,
                                const Request& request) {
    return std::make_shared<ReplyStream<Request, Response>>(desk_, method, context, request)
        ->Open();
  }

  const ServiceOptions options_;
  Resources& resources_;
  const FrontDesk desk_;
  const double started_ = Now();
};

}  // namespace

std::shared_ptr<grpc::Service> MakeService(Resources& resources, Traffic& traffic,
                                           const ServiceOptions& options) {
  return std::make_shared<Service>(resources, traffic, options);
}

}  // namespace puzzle::daemon
