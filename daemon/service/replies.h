// Writes the daemon's results as messages.
#pragma once

#include "daemon/host/failure.h"
#include "daemon/host/table_folder.h"
#include "daemon/solving/analysis.h"
#include "daemon/solving/hint.h"
#include "proto/messages.h"

namespace puzzle::daemon {

inline v1::Limit ToProto(Limit limit) { return static_cast<v1::Limit>(limit); }

void Write(const Engine& engine, v1::Engine& out);
void Write(const TableInfo& table, v1::Table& out);
void Write(const Failure& failure, v1::Error& out);
void Write(const Answer& answer, const Statistics& statistics, v1::SolveResponse& out);
void Write(const Hint& hint, const Statistics& statistics, v1::HintResponse& out);
void Write(const Analysis& analysis, const Statistics& statistics, v1::Analysis& out);
void Write(const Question& question, const Play& play, v1::VerifyResponse& out);

template <typename Response>
Response ToTables(const std::vector<TableInfo>& tables) {
  Response response;
  for (const TableInfo& table : tables) Write(table, *response.add_tables());
  return response;
}

// Describes a running search, by what has changed since the last time. Keeps its references.
class ProgressWriter {
 public:
  ProgressWriter(const RequestContext& context, const Search& search)
      : context_(context), search_(search) {}

  void Write(v1::Progress& out);

 private:
  const RequestContext& context_;
  const Search& search_;
  Statistics last_statistics_;
  int last_length_ = PUZZLE_NO_BOUND;
};

}  // namespace puzzle::daemon
