#include "client/rpc/connection.h"

#include <list>
#include <thread>

namespace puzzle::cli {

Connection::Connection(const ServerOptions& options, const std::vector<std::string>& addresses,
                       bool may_start) {
  setenv("GRPC_VERBOSITY", "NONE", /*replace=*/0);  // The CLI explains failures itself.
  // While a slow reader of the output holds a call up, gRPC must still see the replies to pings.
  setenv("GRPC_CLIENT_CHANNEL_BACKUP_POLL_INTERVAL_MS", "1000", /*replace=*/0);
  for (const std::string& address : addresses) servers.emplace_back(options, address, may_start);
  if (servers.empty()) servers.emplace_back(options, "", may_start);
}

void Connection::Attempt(
    const std::function<grpc::Status(Stub&, grpc::ClientContext&, Retry&)>& call) {
  // The servers take turns, until each has failed for good.
  for (std::list<Retry> turns(servers.begin(), servers.end());;) {
    Retry& retry = turns.front();
    Stub stub(retry.Begin());
    grpc::ClientContext context;
    const grpc::Status status = call(stub, context, retry);
    if (status.ok()) return;
    if (status.error_code() == grpc::INVALID_ARGUMENT || status.error_code() == grpc::NOT_FOUND) {
      throw UsageError(status.error_message());
    }
    if (retry.Fail(status)) {
      std::this_thread::sleep_for(retry.pause());
      turns.splice(turns.end(), turns, turns.begin());
    } else if (turns.size() == 1) {
      throw std::runtime_error(retry.message());
    } else {
      turns.pop_front();
    }
  }
}

}  // namespace puzzle::cli
