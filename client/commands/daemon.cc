// puzzle engines, puzzle status and puzzle stop
#include <fmt/format.h>

#include "client/commands/commands.h"
#include "client/output/rows.h"
#include "client/output/words.h"
#include "client/rpc/private_daemon.h"

namespace puzzle::cli {
namespace {

bool NoDefaultDaemon(const Server& server) {
  return server.is_default && !FindListener(*server.socket);
}

void AddEngine(Json& json, const v1::Engine& engine) {
  json.Add("name", engine.name())
      .Add("description", engine.description())
      .Add("proves_shortest", engine.proves_shortest())
      .Add("improves_with_time", engine.improves_with_time())
      .Add("max_cells", engine.max_cells())
      .Add("takes_slides", engine.takes_slides())
      .Add("takes_classes", engine.takes_classes());
}

void AddStatus(Json& json, const v1::GetStatusResponse& status) {
  json.Add("version", status.version())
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
      .Add("idle_exit_seconds", status.idle_exit_seconds());
}

std::string Text(const v1::GetStatusResponse& status, const Server& server) {
  const double idle = status.idle_exit_seconds();
  return Tabulate(
      {{"Daemon:", fmt::format("puzzled {}, process {}", status.version(), status.pid())},
       {"Address:", server.address},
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
  RowWriter writer(session.console, session.options.form == Form::kCsv,
                   {"name", "description", "proves_shortest", "improves_with_time", "max_cells",
                    "takes_slides", "takes_classes"});
  Rows rows = {{"engine", "proves", "improves", "slides", "classes", "cells", "method"}};
  for (const v1::Engine& engine : list.engines()) {
    Json json;
    AddEngine(json, engine);
    if (session.options.form != Form::kText) writer.Write(json);
    const auto say = [](bool is_so) { return is_so ? "yes" : "no"; };
    rows.push_back({engine.name(), say(engine.proves_shortest()), say(engine.improves_with_time()),
                    say(engine.takes_slides()), say(engine.takes_classes()),
                    Grouped(engine.max_cells()), engine.description()});
  }
  if (session.options.form == Form::kText) session.console.Write(Tabulate(rows, "<<<<<><"));
  return Exit::kDone;
}

Exit ShowStatus(Session& session) {
  const Server& server = session.connection.servers[0];
  if (NoDefaultDaemon(server)) {
    throw std::runtime_error("no daemon is running on " + server.address +
                             "; `puzzle solve` starts one");
  }
  const v1::GetStatusResponse status = session.connection.Call(&Stub::GetStatus);
  if (session.options.form == Form::kText) {
    session.console.Write(Text(status, server));
  } else {
    Json json;
    AddStatus(json, status);
    RowWriter(session.console, session.options.form == Form::kCsv,
              {"version", "pid", "uptime_seconds", "threads", "running", "queued", "stalled",
               "open_calls", "requests", "nodes", "memory_bytes", "memory_limit_bytes",
               "idle_exit_seconds", "server"})
        .Write(json.Add("server", Printable(server.address)));
  }
  return Exit::kDone;
}

Exit Stop(Session& session) {
  const Server& server = session.connection.servers[0];
  if (NoDefaultDaemon(server)) {
    session.console.Write("No daemon is running.\n");
    return Exit::kDone;
  }
  session.connection.Call(&Stub::Stop);
  if (server.socket && !AwaitExit(*server.socket)) {
    throw std::runtime_error("the daemon is stopping, but has not exited after a minute");
  }
  session.console.Write("Stopped.\n");
  return Exit::kDone;
}

}  // namespace puzzle::cli
