// puzzle engines, puzzle status and puzzle stop
#include <fmt/format.h>

#include "client/commands/commands.h"
#include "client/output/json.h"
#include "client/output/words.h"
#include "client/rpc/private_daemon.h"

namespace puzzle::cli {
namespace {

bool NoDefaultDaemon(const Route& route) { return route.is_default && !IsListening(*route.socket); }

std::string JsonLine(const v1::Engine& engine) {
  return Json()
      .Add("name", engine.name())
      .Add("description", engine.description())
      .Add("proves_shortest", engine.proves_shortest())
      .Add("improves_with_time", engine.improves_with_time())
      .Add("max_cells", engine.max_cells())
      .Line();
}

std::string JsonLine(const v1::GetStatusResponse& status) {
  return Json()
      .Add("version", status.version())
      .Add("pid", status.pid())
      .Add("uptime_seconds", status.uptime_seconds())
      .Add("threads", status.threads())
      .Add("running", status.running())
      .Add("queued", status.queued())
      .Add("stalled", status.stalled())
      .Add("open_calls", status.open_calls())
      .Add("requests", status.requests())
      .Add("nodes", status.nodes())
      .Add("memory_bytes", status.memory_bytes())
      .Add("memory_limit_bytes", status.memory_limit_bytes())
      .Add("idle_exit_seconds", status.idle_exit_seconds())
      .Line();
}

std::string Text(const v1::GetStatusResponse& status, const Route& route) {
  const double idle = status.idle_exit_seconds();
  return Tabulate(
      {{"Daemon:", fmt::format("puzzled {}, process {}", status.version(), status.pid())},
       {"Address:", route.shown},
       {"Up for:", Duration(status.uptime_seconds()) +
                       (idle > 0 ? "; exits when idle for " + Duration(idle) : "")},
       {"Searches:", fmt::format("{} running and {} queued, on {}", status.running(),
                                 status.queued(), Count(status.threads(), "thread"))},
       {"Calls:", fmt::format("{} open; {} stuck in an engine", status.open_calls(),
                              Count(status.stalled(), "thread"))},
       {"Served:", Count(status.requests(), "request") + ", " + Count(status.nodes(), "node")},
       {"Memory:", Bytes(status.memory_bytes()) + " of " + Bytes(status.memory_limit_bytes())}},
      "<<");
}

}  // namespace

Exit ListEngines(Session& session) {
  const v1::ListEnginesResponse list = session.connection.Call(&Stub::ListEngines);
  Rows rows = {{"engine", "proves", "improves", "cells", "method"}};
  for (const v1::Engine& engine : list.engines()) {
    if (session.options.form == Form::kJson) session.console.Write(JsonLine(engine));
    rows.push_back({engine.name(), engine.proves_shortest() ? "yes" : "no",
                    engine.improves_with_time() ? "yes" : "no", Grouped(engine.max_cells()),
                    engine.description()});
  }
  if (session.options.form == Form::kText) session.console.Write(Tabulate(rows, "<<<><"));
  return Exit::kDone;
}

Exit ShowStatus(Session& session) {
  const Route& route = session.connection.route();
  if (NoDefaultDaemon(route)) {
    throw std::runtime_error("no daemon is running on " + route.shown +
                             "; `puzzle solve` starts one");
  }
  const v1::GetStatusResponse status = session.connection.Call(&Stub::GetStatus);
  session.console.Write(session.options.form == Form::kJson ? JsonLine(status)
                                                            : Text(status, route));
  return Exit::kDone;
}

Exit Stop(Session& session) {
  const Route& route = session.connection.route();
  if (NoDefaultDaemon(route)) {
    session.console.Write("No daemon is running.\n");
    return Exit::kDone;
  }
  session.connection.Call(&Stub::Stop);
  if (route.socket && !AwaitExit(*route.socket)) {
    throw std::runtime_error("the daemon is stopping, but has not exited after a minute");
  }
  session.console.Write("Stopped.\n");
  return Exit::kDone;
}

}  // namespace puzzle::cli
