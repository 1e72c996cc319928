// The CLI's commands. Each returns its exit status, or throws as failure.h describes.
#pragma once

#include "client/failure.h"
#include "client/options.h"
#include "client/output/console.h"
#include "client/rpc/connection.h"

namespace puzzle::cli {

struct Session {
  const Options& options;
  Connection& connection;
  Console& console;
};

Exit Solve(Session& session);
Exit ListSolutions(Session& session);  // For solve --all.
Exit Hint(Session& session);
Exit Verify(Session& session);
Exit Split(Session& session);
Exit Join(Session& session);
Exit Generate(Session& session);
Exit Compare(Session& session);
Exit Prepare(Session& session);
Exit ListTables(Session& session);
Exit DeleteTables(Session& session);
Exit ListEngines(Session& session);
Exit ShowStatus(Session& session);
Exit Stop(Session& session);

}  // namespace puzzle::cli
