#include "daemon/host/table_store.h"

#include <spdlog/spdlog.h>

#include <cstring>
#include <map>

#include "daemon/host/engine_call.h"
#include "daemon/host/failure.h"
#include "daemon/host/runtime.h"

namespace puzzle::daemon {
namespace {

// How long to wait before retrying a failed build, and before looking again for a missing file. A
// caller who waits for the table always tries at once.
constexpr double kRetrySeconds = 30;
constexpr double kLookSeconds = 1;

// The host of a table's `fill`.
class FillCall final : public EngineCall {
 public:
  FillCall(RequestContext& context, std::atomic<double>& progress)
      : EngineCall(context), progress_(progress) {}

 private:
  void ReportProgress(double fraction) override { progress_ = std::clamp(fraction, 0.0, 1.0); }

  std::atomic<double>& progress_;
};

}  // namespace

// The job that loads one table, or builds and stores it.
class TableStore::Build {
 public:
  Build(TableStore& store, const puzzle_table& table, Entry& entry)
      : context(store.runtime_), store_(store), key_(table.key), table_(table), entry_(entry) {
    if (table.argument_size == 0) return;
    argument_.resize(table.argument_size / sizeof(std::max_align_t) + 1);
    table_.argument = std::memcpy(argument_.data(), table.argument, table.argument_size);
  }

  // A build may be queued twice, and only the first job to start does the work.
  void Run() {
    if (has_started.exchange(true)) return;
    std::exception_ptr failure;
    try {
      if (!Load()) FillAndStore();
    } catch (const std::exception& cause) {
      const bool is_memory = dynamic_cast<const std::bad_alloc*>(&cause) != nullptr;
      const char* text = is_memory ? "no memory" : cause.what();
      spdlog::warn("event=table_failed key={} cause={}", key_, Quoted(text));
      failure = is_memory ? std::make_exception_ptr(NoRoom()) : std::current_exception();
    }
    const std::scoped_lock lock(store_.mutex_);
    entry_.failure = failure;
    entry_.failed_at = store_.runtime_.Now();
    entry_.build = nullptr;
  }

  RequestContext context;
  std::atomic<bool> has_started = false;
  std::atomic<bool> is_awaited = false;
  std::atomic<double> progress = 0;

 private:
  // Returns false if there is no sound file.
  bool Load() {
    if (!store_.folder_.Has(key_)) return false;
    // The file is copied, not mapped, because a mapped file gets no huge pages, and a lookup that
    // also misses the TLB costs twice as much.
    const Handle table = Allocate();
    try {
      const auto poll = [&](double done) { return progress = done, context.Poll(); };
      if (!store_.folder_.Read(key_, {table->bytes.data(), table->size}, poll)) return true;
    } catch (const std::runtime_error& cause) {
      spdlog::warn("event=table_discarded key={} cause={}", key_, Quoted(cause.what()));
      return false;
    }
    spdlog::info("event=table_loaded key={} seconds={:.3f}", key_, Seconds());
    Publish(table, /*on_disk=*/true);
    return true;
  }

  void FillAndStore() {
    const Handle table = Allocate();
    progress = 0;
    const bool fits = FillCall(context, progress).Run("table", key_.c_str(), [&](auto* host) {
      return table_.fill(table_.argument, host, table->bytes.data());
    });
    if (context.Reached() != Limit::kNone) return;
    if (!fits) throw std::bad_alloc();
    spdlog::info("event=table_built key={} bytes={} seconds={:.3f}", key_, table->size, Seconds());
    Publish(table, /*on_disk=*/false);
    try {
      // A slow disk must not hold a core.
      store_.runtime_.scheduler.Block([&] {
        store_.RecordUse();
        const auto poll = [&](double) { return context.Reached() == Limit::kNone; };
        const std::span bytes(table->bytes.data(), table->size);
        if (store_.folder_.Write(key_, entry_.description, bytes, poll)) Publish(table, true);
      });
    } catch (const std::exception& cause) {
      spdlog::warn("event=table_not_stored key={} cause={}", key_, Quoted(cause.what()));
    }
  }

  Handle Allocate() const {
    Budget& budget = store_.runtime_.budget;
    // Only a caller who waits may evict tables in recent use. Otherwise background builds for two
    // sizes of board would keep evicting each other.
    const uint64_t shortfall = budget.Shortfall(Pages::Footprint(table_.size), Priority::kLarge);
    if (is_awaited) store_.Evict(shortfall, /*idle_seconds=*/0);
    return std::make_shared<Table>(budget, key_, table_.size);
  }

  void Publish(const Handle& table, bool on_disk) const {
    const std::scoped_lock lock(store_.mutex_);
    if (context.caller()->cancelled) return;
    entry_.table = table;
    entry_.used_at = store_.runtime_.Now();
    entry_.on_disk = on_disk;
  }

  Failure NoRoom() const {
    return {kOutOfMemory, fmt::format("the memory budget of {} MiB has no room to make the table "
                                      "{}; start puzzled with a higher --memory-limit",
                                      store_.runtime_.budget.limit() >> 20, key_)};
  }

  double Seconds() const { return context.statistics().search_seconds; }

  TableStore& store_;
  const std::string key_;
  puzzle_table table_;  // Its strings were the engine's, and must not be read.
  std::vector<std::max_align_t> argument_;
  Entry& entry_;
};

TableStore::Handle TableStore::Get(const puzzle_table& table, puzzle_table_mode mode,
                                   const std::shared_ptr<Caller>& builder) {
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
  if (entry.table) {
    entry.used_at = runtime_.Now();
  } else if (entry.build) {
    if (mode == PUZZLE_TABLE_WAIT && !entry.build->is_awaited.exchange(true)) Hurry(entry.build);
  } else if (mode != PUZZLE_TABLE_PEEK) {
    Start(table, mode, entry, builder);
  }
  return entry.table;
}

void TableStore::Start(const puzzle_table& table, puzzle_table_mode mode, Entry& entry,
                       const std::shared_ptr<Caller>& builder) {
  const double now = runtime_.Now();
  if (mode != PUZZLE_TABLE_WAIT && entry.failure && now < entry.failed_at + kRetrySeconds) return;
  if (mode == PUZZLE_TABLE_LOAD) {
    if (now < entry.look_again_at) return;
    if (!folder_.Has(table.key)) {
      entry.look_again_at = now + kLookSeconds;
      return;
    }
  }
  const auto build = std::make_shared<Build>(*this, table, entry);
  build->is_awaited = mode == PUZZLE_TABLE_WAIT;
  if (!Submit(build, mode == PUZZLE_TABLE_BUILD ? builder : build->context.caller())) return;
  entry.build = build;
  entry.failure = nullptr;
}

bool TableStore::Submit(const std::shared_ptr<Build>& build,
                        const std::shared_ptr<Caller>& caller) {
  // It is exempt from the queue's limit, or the searches that need the table could lock it out.
  return runtime_.scheduler.Submit(caller, {.stopwatch = &build->context.stopwatch(),
                                            .run = [build] { build->Run(); },
                                            .is_exempt = true});
}

// Lets a build start without waiting for the others of its builder.
void TableStore::Hurry(const std::shared_ptr<Build>& build) {
  if (!build->has_started) Submit(build, build->context.caller());
}

TableStore::State TableStore::StateOf(const std::string& key) const {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(key);
  if (found == entries_.end()) return {};
  const Entry& entry = found->second;
  return {entry.table, entry.build != nullptr, entry.failure};
}

void TableStore::Evict(uint64_t bytes, double idle_seconds) {
  std::vector<Handle> evicted;  // Declared first, so that they are unmapped outside the lock.
  const std::scoped_lock lock(mutex_);
  std::multimap<double, Entry*> by_last_use;
  uint64_t idle_bytes = 0;
  for (auto& [key, entry] : entries_) {
    if (entry.table.use_count() != 1 || runtime_.Now() < entry.used_at + idle_seconds) continue;
    by_last_use.emplace(entry.used_at, &entry);
    idle_bytes += Pages::Footprint(entry.size);
  }
  if (idle_bytes < bytes) return;
  for (auto next = by_last_use.begin(); bytes > 0; ++next) {
    const Table& table = *evicted.emplace_back(std::move(next->second->table));
    spdlog::info("event=table_evicted key={}", table.key);
    bytes -= std::min(bytes, Pages::Footprint(table.size));
  }
}

void TableStore::RecordUse() {
  std::map<std::string, double> seconds_since_use;
  std::unique_lock lock(mutex_);
  const double now = runtime_.Now();
  for (auto& [key, entry] : entries_) {
    if (entry.table.use_count() > 1) entry.used_at = now;
    if (std::exchange(entry.recorded_at, entry.used_at) == entry.used_at) continue;
    seconds_since_use[key] = now - entry.used_at;
  }
  // Callers can name ever new goals, so an entry must not outlast its table for long.
  absl::erase_if(entries_, [&](const auto& named) {
    const Entry& entry = named.second;
    return !entry.table && !entry.build &&
           now > std::max(entry.failed_at, entry.look_again_at) + kRetrySeconds;
  });
  lock.unlock();
  for (const auto& [key, seconds] : seconds_since_use) folder_.SetLastUse(key, seconds);
}

std::vector<TableInfo> TableStore::List(bool read_folder) const {
  std::map<std::string, TableInfo> tables;
  if (read_folder) {
    for (const TableInfo& table : folder_.List()) tables[table.key] = table;
  }
  const std::scoped_lock lock(mutex_);
  for (const auto& [key, entry] : entries_) {
    if (!entry.table && !entry.build) continue;
    const bool on_disk = read_folder ? tables.contains(key) : entry.on_disk;
    tables[key] = {key, entry.description, entry.size, entry.table != nullptr, on_disk};
    if (!entry.table) tables[key].progress = entry.build->progress;
  }
  std::vector<TableInfo> list;
  list.reserve(tables.size());
  for (auto& [key, table] : tables) list.push_back(std::move(table));
  return list;
}

void TableStore::Delete(const std::string& key) {
  Handle dropped;  // It is unmapped outside the lock.
  std::unique_lock lock(mutex_);
  if (const auto found = entries_.find(key); found != entries_.end()) {
    Entry& entry = found->second;
    if (entry.build && !entry.build->context.caller()->cancelled.exchange(true)) Hurry(entry.build);
    dropped = std::move(entry.table);
    entry.on_disk = false;
  }
  lock.unlock();
  folder_.Remove(key);
}

}  // namespace puzzle::daemon
