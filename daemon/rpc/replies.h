// Writes the daemon's results as messages.
#pragma once

#include "daemon/host/failure.h"
#include "daemon/solving/analysis.h"
#include "daemon/solving/hint.h"
#include "daemon/solving/search.h"
#include "puzzle/v1/puzzle.pb.h"

namespace puzzle::daemon {

inline v1::Limit ToProto(Limit limit) { return static_cast<v1::Limit>(limit); }

void Write(const Board& board, v1::Board& out);
void Write(const Engine& engine, v1::Engine& out);
void Write(const TableInfo& table, v1::Table& out);
void Write(const Failure& failure, v1::Error& out);
void Write(const Answer& answer, const Statistics& statistics, v1::SolveResponse& out);
void Write(const Hint& hint, const Statistics& statistics, v1::HintResponse& out);
void Write(const Analysis& analysis, const Statistics& statistics, v1::Analysis& out);

// Leaves the solution out unless it is shorter than `sent_length`, which it then updates.
void Write(const Progress& progress, int& sent_length, v1::Progress& out);

}  // namespace puzzle::daemon
