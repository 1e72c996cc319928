// Solves a stream of boards, over one or more streams to the servers.
#pragma once

#include <cstdint>
#include <optional>

#include "client/input/rows.h"
#include "client/input/source.h"
#include "client/rpc/connection.h"

namespace puzzle::cli {

struct BatchProgress {
  uint64_t answered = 0;
  std::optional<double> share;  // The share of all boards that is answered, if it is known.
  // The oldest unanswered board, if the daemon has reported on it, with its best solution so far.
  const v1::Progress* search = nullptr;
  bool waiting = false;  // Whether any board is unanswered.
};

// Receives a batch's results. Calls come from several threads, but never at the same time. An
// exception ends the batch.
class BatchListener {
 public:
  virtual ~BatchListener() = default;

  // Gets each entry once, in input order, with a response or an error. A bad board's error has only
  // a message. Returns whether to go on.
  virtual bool OnAnswer(const Entry& entry, const v1::SolveBatchResponse& answer) = 0;

  // Called 20 times a second, and whenever every board read so far is answered.
  virtual void OnProgress(const BatchProgress& progress) = 0;
};

// Sends `request` for each board of `source`, in bounded memory, and returns when all are answered.
// Boards that a server drops or turns away are sent again, for a few seconds. Once Interrupted(),
// it answers the oldest board with the best known so far, and returns. Throws what the source or
// listener does, or std::runtime_error if no server is left.
void SolveBatch(Source& source, std::optional<Size> size, const v1::SolveRequest& request,
                Connection& connection, BatchListener& listener);

}  // namespace puzzle::cli
