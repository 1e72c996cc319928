#include "tests/support/test_host.h"

#include <sys/mman.h>

#include <boost/dll/shared_library.hpp>
#include <cstring>
#include <map>
#include <stdexcept>
#include <thread>

#include "engines/puzzle/distance.h"

namespace puzzle {

const puzzle_engine& LoadEngine(const std::string& name) {
  static auto& libraries = *new std::map<std::string, boost::dll::shared_library>;
  const std::filesystem::path path = PUZZLE_BUILD_DIR "/lib/puzzle/engines/" + name + ".so";
  return libraries.try_emplace(name, path)
      .first->second.get<const puzzle_engine>("puzzle_engine_entry");
}

TestHost::TestHost(const TestLimits& limits) : limits_(limits), upper_bound_(limits.upper_bound) {
  using H = const puzzle_host*;
  abi_ = {sizeof(abi_), static_cast<uint32_t>(limits.threads), this};
  abi_.poll = [](H host, uint64_t nodes) {
    Self(host).nodes_ += nodes;
    ++Self(host).polls_;
    return Self(host).GoesOn();
  };
  abi_.seconds_left = [](H host) { return Self(host).SecondsLeft(); };
  abi_.lower_bound = [](H host) -> uint32_t { return Self(host).lower_bound_; };
  abi_.upper_bound = [](H host) -> uint32_t { return Self(host).upper_bound_; };
  abi_.best_solution = [](H host, uint8_t* moves, uint32_t capacity) -> uint32_t {
    const std::scoped_lock lock(Self(host).mutex_);
    const std::optional<Moves>& best = Self(host).solution_;
    if (best && best->size() <= capacity) std::memcpy(moves, best->data(), best->size());
    return best ? best->size() : 0;
  };
  abi_.report_lower_bound = [](H host, uint32_t moves) {
    const std::scoped_lock lock(Self(host).mutex_);
    const int gain = static_cast<int>(moves) - Self(host).lower_bound_;
    if (gain > 0) Self(host).lower_bound_ += gain + gain % 2;
  };
  abi_.report_solution = [](H host, const uint8_t* moves, uint32_t count) {
    Self(host).Offer({reinterpret_cast<const Move*>(moves), count});
  };
  abi_.report_progress = [](H, double) {};
  abi_.report_error = [](H host, const char* message) {
    const std::scoped_lock lock(Self(host).mutex_);
    Self(host).error_ = message;
  };
  abi_.reserve = [](H host, uint64_t bytes) {
    TestHost& self = Self(host);
    const std::scoped_lock lock(self.mutex_);
    if (bytes > self.limits_.memory_bytes - self.memory_) return false;
    self.peak_memory_ = std::max(self.peak_memory_, self.memory_ += bytes);
    return true;
  };
  abi_.release = [](H host, uint64_t bytes) {
    const std::scoped_lock lock(Self(host).mutex_);
    Self(host).memory_ -= bytes;
  };
  abi_.parallel_for = [](H host, uint64_t count, puzzle_task task, void* argument) {
    Self(host).ParallelFor(count, task, argument);
  };
  abi_.table = [](H host, const puzzle_table* table, puzzle_table_mode mode) {
    return Self(host).Table(*table, mode);
  };
}

puzzle_status TestHost::Solve(const puzzle_engine& engine, const Board& board, const Board& goal) {
  const puzzle_problem problem = Pose(board, goal);
  lower_bound_ = LinearConflictDistance(canonical_.position);
  if (board == goal) {
    solution_.emplace();
    return PUZZLE_OK;
  }
  start_ = std::chrono::steady_clock::now();
  const puzzle_status status = engine.solve(&problem, &abi_);
  if (status == PUZZLE_FAILED || !error_.empty()) throw std::runtime_error(error_);
  return status;
}

puzzle_status TestHost::Prepare(const puzzle_engine& engine, const Board& goal) {
  const puzzle_problem problem = Pose(goal, goal);
  return engine.prepare == nullptr ? PUZZLE_OK : engine.prepare(&problem, &abi_);
}

double TestHost::Estimate(const puzzle_engine& engine, const Board& board, const Board& goal) {
  const puzzle_problem problem = Pose(board, goal);
  return engine.estimate(&problem, &abi_);
}

int TestHost::proven_length() const {
  return solution_ && std::ssize(*solution_) == lower_bound_ ? lower_bound_.load() : -1;
}

puzzle_problem TestHost::Pose(const Board& board, const Board& goal) {
  board_ = board;
  goal_ = goal;
  canonical_ = Canonicalize(board, goal);
  return canonical_.position.To<puzzle_problem>(limits_.flags);
}

double TestHost::SecondsLeft() const {
  return limits_.seconds -
         std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

bool TestHost::GoesOn() const {
  const bool satisfied = limits_.first_solution && upper_bound_ < limits_.upper_bound;
  return polls_ <= limits_.polls && lower_bound_ < upper_bound_ && !satisfied && SecondsLeft() > 0;
}

void TestHost::Offer(std::span<const Move> moves) {
  const std::scoped_lock lock(mutex_);
  Moves original(moves.begin(), moves.end());
  for (Move& move : original) move = canonical_.symmetry.Inverse().Apply(move);
  if (board_ && !Solves(*board_, original, *goal_)) {
    error_ = "the moves do not solve " + board_->ToString();
  } else if (!solution_ || moves.size() < solution_->size()) {
    solution_.emplace(moves.begin(), moves.end());
    upper_bound_ = std::min<int>(upper_bound_, moves.size());
  }
}

void TestHost::ParallelFor(uint64_t count, puzzle_task task, void* argument) const {
  std::atomic<uint64_t> next = 0;
  const auto work = [&](int worker) {
    for (uint64_t index = next++; index < count && GoesOn(); index = next++) {
      task(argument, index, worker);
    }
  };
  std::vector<std::jthread> helpers;
  for (int worker = 1; worker < limits_.threads; ++worker) helpers.emplace_back(work, worker);
  work(0);
}

const void* TestHost::Table(const puzzle_table& table, puzzle_table_mode mode) const {
  static std::mutex mutex;
  static std::map<std::string, const void*, std::less<>> tables;
  std::unique_lock lock(mutex);
  if (const auto found = tables.find(table.key); found != tables.end()) return found->second;
  if (mode < (limits_.build_tables ? PUZZLE_TABLE_BUILD : PUZZLE_TABLE_WAIT)) return nullptr;
  lock.unlock();
  void* bytes =
      mmap(nullptr, table.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(bytes, table.size, MADV_HUGEPAGE);
  const TestHost builder({.threads = limits_.threads});
  if (table.fill(table.argument, &builder.abi_, bytes) != PUZZLE_OK) return nullptr;
  lock.lock();
  return tables.emplace(table.key, bytes).first->second;
}

}  // namespace puzzle
