// puzzle prepare, and puzzle tables
#include <fmt/format.h>

#include "client/commands/inputs.h"
#include "client/output/rows.h"
#include "client/output/words.h"

namespace puzzle::cli {
namespace {

using Tables = google::protobuf::RepeatedPtrField<v1::Table>;

uint64_t TotalBytes(const Tables& tables) {
  uint64_t bytes = 0;
  for (const v1::Table& table : tables) bytes += table.bytes();
  return bytes;
}

std::string Amount(const Tables& tables) {
  return fmt::format("{}, {}", Count(tables.size(), "table"), Bytes(TotalBytes(tables)));
}

// Weights each table by its size, since its build time is roughly proportional to that.
double ShareReady(const Tables& tables) {
  double ready = 0;
  for (const v1::Table& table : tables)
    ready += table.bytes() * (table.in_memory() ? 1 : table.progress());
  return ready / std::max<uint64_t>(1, TotalBytes(tables));
}

std::string Whereabouts(const v1::Table& table) {
  if (table.has_progress()) return fmt::format("{:.0f}% ready", 100 * table.progress());
  if (table.in_memory()) return table.on_disk() ? "memory, disk" : "memory";
  return table.on_disk() ? "disk" : "waiting";
}

void WriteRow(const v1::Table& table, const Server& server, RowWriter& rows) {
  Json json;
  json.Add("key", table.key())
      .Add("description", table.description())
      .Add("bytes", table.bytes())
      .Add("in_memory", table.in_memory())
      .Add("on_disk", table.on_disk());
  if (table.has_progress()) json.Add("progress", table.progress());
  rows.Write(json.Add("server", Printable(server.address)));
}

}  // namespace

Exit Prepare(Session& session) {
  const Options& options = session.options;
  v1::PrepareTablesRequest request;
  request.set_width(options.reading.size.width);
  request.set_height(options.reading.size.height);
  ToMessage(ReadGoal(options), *request.mutable_goal());
  request.set_metric(puzzle::ToMessage(options.metric.value_or(Metric::kTiles)));
  request.set_engine(Printable(options.engine));
  const std::string size = options.reading.size.ToString();
  Tables tables;
  session.connection.Call(&Stub::PrepareTables, request,
                          [&](const v1::PrepareTablesResponse& response, bool /*is_first*/) {
                            tables = response.tables();
                            session.console.ShowProgress(fmt::format(
                                "{} {}: {}", Bar(ShareReady(tables)), size, Amount(tables)));
                            return true;
                          });
  session.console.Write(tables.empty() ? size + " needs no tables.\n"
                                       : fmt::format("{} is ready: {}.\n", size, Amount(tables)));
  return Exit::kDone;
}

Exit ListTables(Session& session) {
  const v1::ListTablesResponse list = session.connection.Call(&Stub::ListTables);
  if (session.options.form != Form::kText) {
    RowWriter rows(session.console, session.options.form == Form::kCsv,
                   {"key", "description", "bytes", "in_memory", "on_disk", "progress", "server"});
    for (const v1::Table& table : list.tables())
      WriteRow(table, session.connection.servers[0], rows);
    return Exit::kDone;
  }
  Rows rows = {{"key", "size", "where", "purpose"}};
  for (const v1::Table& table : list.tables()) {
    rows.push_back({table.key(), Bytes(table.bytes()), Whereabouts(table), table.description()});
  }
  session.console.Write(list.tables().empty()
                            ? "No tables yet; `puzzle prepare 4x4` builds some.\n"
                            : Tabulate(rows, "<><<") + Amount(list.tables()) + "\n");
  return Exit::kDone;
}

Exit DeleteTables(Session& session) {
  v1::DeleteTablesRequest request;
  for (const std::string& key : session.options.keys) request.add_keys(Printable(key));
  request.set_all(session.options.all);
  session.console.Print("Deleted {}.\n",
                        Amount(session.connection.Call(&Stub::DeleteTables, request).tables()));
  return Exit::kDone;
}

}  // namespace puzzle::cli
