// Answers a stream of records, over one or more streams to the servers.
#pragma once

#include "client/input/source.h"
#include "client/record.h"
#include "client/rpc/connection.h"

namespace puzzle::cli {

struct Query {
  v1::SolveBatchRequest request;
  v1::SolveBatchResponse answer;       // Once it has come: the request's answer, or an error.
  std::unique_ptr<v1::Progress> best;  // The best bounds of all reports so far, if there were any.
  int losses = 0;                      // Streams that broke during its search.
  std::optional<Clock::time_point> first_refused_at;
};

// A record and its requests. A bad record has none.
struct Task {
  Record record;
  std::vector<Query> queries;
};

struct Batch {
  Source& source;
  int streams = 0;  // At least one for each server.
  // Reads the source, on a thread of its own, and passes each task to its argument.
  std::function<void(const std::function<void(Task)>&)> read;
  // Gets each task once, in input order, with its answers. Returns whether to go on.
  std::function<bool(const Task&)> print;
  // Called 20 times a second and after printing. It gets the share of the input that is printed, or
  // 0 if that is unknown, and the oldest unanswered query's progress, or null if there is no query.
  std::function<void(double share, const v1::Progress* oldest)> show;
};

// Returns when all tasks are printed, in bounded memory. Queries that a server drops or turns away
// are sent again. Once Interrupted(), or if no server is left, it prints the best known for the
// oldest board, and ends. Throws what `read` or `print` does, or std::runtime_error for lack of a
// server.
void RunBatch(const Batch& batch, Connection& connection);

}  // namespace puzzle::cli
