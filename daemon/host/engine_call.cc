#include "daemon/host/engine_call.h"

#include <algorithm>
#include <array>
#include <utility>

#include "daemon/host/resources.h"
#include "engines/puzzle/notation.h"

namespace puzzle::daemon {
namespace {

// Maps each byte through `symmetry`. A byte that is no move stays one, for the replay to reject.
template <typename From, typename To>
void MapMoves(Symmetry symmetry, std::span<const From> from, To* to) {
  std::array<uint8_t, kMoves.size() + 1> image;
  for (const Move move : kMoves) {
    image[static_cast<size_t>(move)] = static_cast<uint8_t>(symmetry.Apply(move));
  }
  image.back() = kMoves.size();
  std::ranges::transform(from, to, [&](From move) {
    return static_cast<To>(image[std::min(static_cast<size_t>(move), kMoves.size())]);
  });
}

}  // namespace

template <auto kMethod, typename Result, typename... Arguments>
Result EngineCall::Entry(const puzzle_host* host, Arguments... arguments) noexcept {
  EngineCall& self = *static_cast<EngineCall*>(host->host_data);
  try {
    return (self.*kMethod)(arguments...);
  } catch (const std::exception& error) {
    self.Fail(error.what());
    return Result();
  }
}

EngineCall::EngineCall(Effort& effort, std::string subject, const Turn& turn)
    : effort_(effort),
      subject_(std::move(subject)),
      turn_(turn),
      ends_at_(turn.seconds == kForever ? kForever : effort.stopwatch().Seconds() + turn.seconds),
      abi_{.struct_size = sizeof(puzzle_host),
           .threads = static_cast<uint32_t>(effort.resources().scheduler.threads()),
           .host_data = this,
           .poll = Entry<&EngineCall::Poll>,
           .seconds_left = Entry<&EngineCall::SecondsLeft>,
           .lower_bound = Entry<&EngineCall::LowerBound>,
           .upper_bound = Entry<&EngineCall::UpperBound>,
           .best_solution = Entry<&EngineCall::BestSolution>,
           .report_lower_bound = Entry<&EngineCall::ReportLowerBound>,
           .report_solution = Entry<&EngineCall::ReportSolution>,
           .report_progress = Entry<&EngineCall::ReportProgress>,
           .report_error = Entry<&EngineCall::ReportError>,
           .reserve = Entry<&EngineCall::Reserve>,
           .release = Entry<&EngineCall::Release>,
           .parallel_for = Entry<&EngineCall::ParallelFor>,
           .table = Entry<&EngineCall::Table>} {}

EngineCall::~EngineCall() { effort_.Release(reserved_); }

bool EngineCall::Run(absl::FunctionRef<puzzle_status(const puzzle_host*)> call) {
  const puzzle_status status = call(&abi_);
  effort_.NoteTables(table_bytes_);
  if (turn_.bounds != nullptr && turn_.bounds->lower() > turn_.bounds->length()) {
    Fail("it gave a lower bound above the length of a known solution");
  }
  if (status != PUZZLE_OK && status != PUZZLE_OUT_OF_MEMORY) {
    Fail(message_.empty() ? "it gave no reason" : message_);
  }
  if (!fault_.empty()) throw Failure(kEngineFailed, fmt::format("{} failed: {}", subject_, fault_));
  return status == PUZZLE_OK;
}

bool EngineCall::Poll(uint64_t nodes) {
  if (!effort_.Poll(nodes) || IsOver()) stopped_ = true;
  if (turn_.on_poll != nullptr && !stopped_) (*turn_.on_poll)();
  return !stopped_;
}

bool EngineCall::IsOver() {
  if (const Bounds* bounds = turn_.bounds) {
    if (bounds->Satisfied()) return true;
    if (turn_.until_first_solution && bounds->length() != PUZZLE_NO_BOUND) return true;
  }
  return ends_at_ != kForever && effort_.stopwatch().Seconds() >= ends_at_;
}

double EngineCall::SecondsLeft() {
  const double now = Now();
  return std::max(0.0,
                  std::min(effort_.SecondsLeft(now), ends_at_ - effort_.stopwatch().Seconds(now)));
}

uint32_t EngineCall::LowerBound() { return turn_.bounds != nullptr ? turn_.bounds->lower() : 0; }

uint32_t EngineCall::UpperBound() {
  return turn_.bounds != nullptr ? turn_.bounds->upper() : PUZZLE_NO_BOUND;
}

uint32_t EngineCall::BestSolution(uint8_t* moves, uint32_t capacity) {
  const auto best = turn_.bounds != nullptr ? turn_.bounds->best() : nullptr;
  if (!best) return 0;
  if (best->moves.size() <= capacity) {
    MapMoves<Move>(turn_.bounds->canonical().symmetry, best->moves, moves);
  }
  return best->moves.size();
}

void EngineCall::ReportLowerBound(uint32_t moves) {
  if (moves > kMaxMoves) return Fail("it gave a lower bound that no board needs");
  if (turn_.bounds != nullptr) turn_.bounds->RaiseLower(moves);
}

void EngineCall::ReportSolution(const uint8_t* moves, uint32_t count) {
  // A longer one would not fit a reply.
  if (turn_.bounds == nullptr || count > kMaxMoves) return;
  Moves mapped(count);
  MapMoves<uint8_t>(turn_.bounds->canonical().symmetry.Inverse(), {moves, count}, mapped.data());
  if (!turn_.bounds->Offer(std::move(mapped), turn_.engine)) {
    Fail("its moves are illegal, or do not solve the board");
  }
}

void EngineCall::ReportProgress(double fraction) {
  if (turn_.progress != nullptr) *turn_.progress = std::clamp(fraction, 0.0, 1.0);
}

void EngineCall::ReportError(const char* message) {
  const std::scoped_lock lock(mutex_);
  message_ = Quoted(message != nullptr ? message : "", 200);
}

bool EngineCall::Reserve(uint64_t bytes) {
  if (!effort_.Reserve(bytes)) return false;
  const std::scoped_lock lock(mutex_);
  reserved_ += bytes;
  return true;
}

void EngineCall::Release(uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  bytes = std::min(bytes, reserved_);
  reserved_ -= bytes;
  effort_.Release(bytes);
}

void EngineCall::ParallelFor(uint64_t count, puzzle_task task, void* argument) {
  effort_.resources().scheduler.ParallelFor(
      count, stopped_, [=](uint64_t index, int worker) { task(argument, index, worker); });
}

const void* EngineCall::Table(const puzzle_table* table, puzzle_table_mode mode) {
  if (table->key == nullptr) throw Failure(kEngineFailed, "its table has no key");
  TableStore::Bytes bytes = effort_.resources().tables.Get(*table, mode);
  if (mode == PUZZLE_TABLE_WAIT) {
    if (turn_.awaited != nullptr) turn_.awaited->emplace_back(table->key);
    // Whoever lists what it waits for also wants it on disk.
    if (!bytes || turn_.awaited != nullptr) bytes = WaitFor(*table);
  }
  const std::scoped_lock lock(mutex_);
  if (bytes && std::ranges::count(tables_, bytes) == 0) {
    tables_.push_back(bytes);
    table_bytes_ += table->size;
  }
  return bytes.get();
}

TableStore::Bytes EngineCall::WaitFor(const puzzle_table& table) {
  Resources& resources = effort_.resources();
  TableStore::Bytes bytes;
  resources.scheduler.Block([&] {
    try {
      bytes = resources.tables.Wait(table, turn_.awaited != nullptr, [&] {
        if (turn_.on_poll != nullptr) (*turn_.on_poll)();
        return effort_.Reached() == Limit::kNone;
      });
    } catch (const Failure& failure) {
      missed_table_ = failure;
    } catch (const std::exception& error) {
      missed_table_ = Failure(kInternal, error.what());
    }
  });
  return bytes;
}

void EngineCall::Fail(const std::string& cause) {
  const std::scoped_lock lock(mutex_);
  if (fault_.empty()) fault_ = cause;
  stopped_ = true;
}

}  // namespace puzzle::daemon
