#include "daemon/host/table_store.h"

#include <spdlog/spdlog.h>
#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <map>

#include "daemon/host/effort.h"
#include "daemon/host/engine_call.h"
#include "daemon/host/failure.h"
#include "daemon/host/resources.h"
#include "engines/puzzle/pages.h"

namespace puzzle::daemon {
namespace {

// How long a failed build, or a miss on disk, is believed. A caller who waits always tries anew.
constexpr double kRetrySeconds = 30;
constexpr double kLookSeconds = 1;

// Small tables are the ones read most, so all but the tiniest get whole huge pages.
uint64_t Footprint(uint64_t size) { return size < kHugePage / 8 ? size : InWholeHugePages(size); }

Failure NoRoom(const std::string& key, const Budget& budget) {
  return {kOutOfMemory,
          fmt::format("the memory budget of {} MiB has no room to make the table {}; start "
                      "puzzled with a higher --memory-limit",
                      budget.limit() >> 20, key)};
}

}  // namespace

struct TableStore::Build {
  Build(Resources& resources, const puzzle_table& table, puzzle_table_mode mode, Entry& entry)
      : key(table.key),
        table(table),
        entry(entry),
        mode(mode),
        effort(resources, std::make_shared<Caller>(), {}) {}

  const std::string key;
  const puzzle_table table;  // Its strings were the engine's, and are gone.
  Entry& entry;
  std::atomic<puzzle_table_mode> mode;  // The most that anybody has asked for.
  std::atomic<double> progress = 0;
  Effort effort;
};

TableStore::TableStore(Resources& resources, const std::filesystem::path& folder)
    : resources_(resources), folder_(folder) {}

TableStore::Bytes TableStore::Get(const puzzle_table& table, puzzle_table_mode mode) {
  const std::scoped_lock lock(mutex_);
  auto found = entries_.find(absl::string_view(table.key));
  if (found == entries_.end()) {
    if (!IsValidTableKey(table.key) || table.size == 0 || table.fill == nullptr) {
      throw Failure(kEngineFailed,
                    "its table " + Quoted(table.key) + " has a bad key, size or fill");
    }
    if (mode == PUZZLE_TABLE_PEEK) return nullptr;
    const char* description = table.description != nullptr ? table.description : "";
    found = entries_.emplace(table.key, Entry{description, table.size}).first;
  }
  Entry& entry = found->second;
  if (entry.size != table.size) {
    throw Failure(kEngineFailed, "the table " + Quoted(table.key) + " has two sizes");
  }
  if (entry.bytes) {
    entry.used_at = Now();
  } else if (entry.build) {
    entry.build->mode = std::max<puzzle_table_mode>(entry.build->mode, mode);
  } else if (mode != PUZZLE_TABLE_PEEK) {
    Start(table, mode, entry);
  }
  return entry.bytes;
}

void TableStore::Start(const puzzle_table& table, puzzle_table_mode mode, Entry& entry) {
  const double now = Now();
  if (mode != PUZZLE_TABLE_WAIT && entry.failure && now < entry.failed_at + kRetrySeconds) return;
  if (mode == PUZZLE_TABLE_LOAD) {
    if (!entry.on_disk && now < entry.looked_at + kLookSeconds) return;
    entry.looked_at = now;
    entry.on_disk = folder_.Has(table.key);
    if (!entry.on_disk) return;
  }
  const auto build = std::make_shared<Build>(resources_, table, mode, entry);
  build->effort.caller()->Admit();  // The searches that need a table must not lock it out.
  resources_.scheduler.Submit(build->effort.caller(), build->effort.stopwatch(),
                              [this, build] { Run(*build); });
  entry.build = build;
  entry.failure = nullptr;
}

TableStore::Bytes TableStore::Wait(const puzzle_table& table, bool until_stored,
                                   const std::function<bool()>& keep_waiting) {
  // A second try follows a build that only loaded, gave way to other tables, or was deleted.
  std::exception_ptr failure;
  for (int tries = 0; tries < 2; ++tries) {
    Bytes bytes = Get(table, PUZZLE_TABLE_WAIT);
    std::unique_lock lock(mutex_);
    const Entry& entry = entries_.find(absl::string_view(table.key))->second;
    const auto done = [&] { return !entry.build || (entry.bytes && !until_stored); };
    while (!done()) {
      lock.unlock();
      if (!keep_waiting()) return nullptr;
      lock.lock();
      finished_.wait_for(lock, std::chrono::milliseconds(5), done);
    }
    if (bytes || entry.bytes) return bytes ? bytes : entry.bytes;
    failure = entry.failure;
  }
  if (failure) std::rethrow_exception(failure);
  return nullptr;
}

void TableStore::Run(Build& build) {
  std::exception_ptr failure;
  try {
    Make(build);
  } catch (const std::exception& cause) {
    spdlog::warn("event=table_failed key={} cause={}", build.key, Quoted(cause.what()));
    failure = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  build.entry.failure = failure;
  build.entry.failed_at = Now();
  build.entry.build = nullptr;
  finished_.notify_all();
}

void TableStore::Make(Build& build) {
  const size_t size = build.table.size;
  const auto seconds = [&] { return build.effort.stopwatch().Seconds(); };
  if (folder_.Has(build.key)) {
    const auto bytes = Allocate(build);
    try {
      const auto poll = [&](double done) { return build.progress = done, build.effort.Poll(); };
      if (!folder_.Read(build.key, {bytes.get(), size}, poll)) return;
      spdlog::info("event=table_loaded key={} seconds={:.3f}", build.key, seconds());
      return Publish(build, bytes, true);
    } catch (const std::runtime_error& cause) {
      // It was wanted enough to be built once, so it is rebuilt even for a mere load.
      spdlog::warn("event=table_discarded key={} cause={}", build.key, Quoted(cause.what()));
    }
  }

  const auto bytes = Allocate(build);
  build.progress = 0;
  const bool fits =
      EngineCall(build.effort, "the table " + build.key, {.progress = &build.progress})
          .Run([&](const puzzle_host* host) {
            return build.table.fill(build.table.argument, host, bytes.get());
          });
  if (build.effort.Reached() != Limit::kNone) return;
  if (!fits) throw NoRoom(build.key, resources_.budget);
  spdlog::info("event=table_built key={} bytes={} seconds={:.3f}", build.key, size, seconds());
  Publish(build, bytes, false);

  // A slow disk must not hold a core.
  resources_.scheduler.Block([&] {
    try {
      const auto poll = [&](double) { return build.effort.Reached() == Limit::kNone; };
      if (folder_.Write(build.key, build.entry.description, {bytes.get(), size}, poll)) {
        Publish(build, bytes, true);
      }
    } catch (const std::exception& cause) {
      spdlog::warn("event=table_not_stored key={} cause={}", build.key, Quoted(cause.what()));
    }
  });
}

std::shared_ptr<std::byte> TableStore::Allocate(const Build& build) {
  const uint64_t size = Footprint(build.table.size);
  Budget& budget = resources_.budget;
  // Only a caller who waits may push out tables in recent use, or two sizes would take turns.
  if (!(build.mode == PUZZLE_TABLE_WAIT ? MakeRoom(size, size, 0) : MakeRoom(size, size))) {
    throw NoRoom(build.key, budget);
  }
  // Copied into anonymous memory, because a mapped file gets no huge pages, and a lookup that
  // misses the TLB too costs twice as much.
  const uint64_t mapped = size + kHugePage;  // The part that alignment skips is never touched.
  void* const mapping =
      mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) {
    budget.Give(size);
    throw NoRoom(build.key, budget);
  }
  void* bytes = mapping;
  size_t room = mapped;
  madvise(std::align(kHugePage, size, bytes, room), size, MADV_HUGEPAGE);
  return {static_cast<std::byte*>(bytes), [=, &budget](std::byte* /*bytes*/) {
            munmap(mapping, mapped);
            budget.Give(size);
          }};
}

void TableStore::Publish(const Build& build, const Bytes& bytes, bool on_disk) {
  const std::scoped_lock lock(mutex_);
  if (build.effort.caller()->cancelled()) return;
  build.entry.bytes = bytes;
  build.entry.used_at = Now();
  build.entry.on_disk = on_disk;
  finished_.notify_all();
}

bool TableStore::MakeRoom(uint64_t bytes, uint64_t holding, double idle_seconds) {
  uint64_t lacking = resources_.budget.Take(bytes, holding);
  if (lacking == 0) return true;
  std::vector<Bytes> evicted;
  {
    const std::scoped_lock lock(mutex_);
    std::multimap<double, decltype(entries_)::value_type*> idle;
    uint64_t idle_bytes = 0;
    for (auto& table : entries_) {
      const Entry& entry = table.second;
      if (entry.bytes.use_count() != 1 || Now() < entry.used_at + idle_seconds) continue;
      idle.emplace(entry.used_at, &table);
      idle_bytes += Footprint(entry.size);
    }
    if (idle_bytes < lacking) return false;
    for (auto next = idle.begin(); lacking > 0; ++next) {
      auto& [key, entry] = *next->second;
      spdlog::info("event=table_evicted key={}", key);
      evicted.push_back(std::move(entry.bytes));
      lacking -= std::min(lacking, Footprint(entry.size));
    }
  }
  evicted.clear();  // Unmaps them, outside the lock.
  return resources_.budget.Take(bytes, holding) == 0;
}

std::vector<TableInfo> TableStore::List(bool read_folder) const {
  std::map<std::string, TableInfo> tables;
  if (read_folder) {
    for (const TableInfo& table : folder_.List()) tables[table.key] = table;
  }
  const std::scoped_lock lock(mutex_);
  for (const auto& [key, entry] : entries_) {
    if (!entry.bytes && !entry.build) continue;
    const bool on_disk = read_folder ? tables.contains(key) : entry.on_disk;
    tables[key] = {key, entry.description, entry.size, entry.bytes != nullptr, on_disk};
    if (!entry.bytes) tables[key].progress = entry.build->progress;
  }
  std::vector<TableInfo> list;
  list.reserve(tables.size());
  for (auto& [key, table] : tables) list.push_back(std::move(table));
  return list;
}

void TableStore::Delete(const std::string& key) {
  Bytes dropped;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = entries_.find(key); found != entries_.end()) {
      Entry& entry = found->second;
      if (entry.build) entry.build->effort.caller()->Cancel();
      dropped = std::move(entry.bytes);
      entry.on_disk = false;
    }
  }
  folder_.Remove(key);
}

}  // namespace puzzle::daemon
