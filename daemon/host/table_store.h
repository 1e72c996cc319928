// Builds each table once for all callers, and keeps it in memory and on disk.
#pragma once

#include <absl/container/node_hash_map.h>

#include <exception>
#include <memory>
#include <mutex>

#include "daemon/host/budget.h"
#include "daemon/host/scheduler.h"
#include "daemon/host/table_folder.h"

namespace puzzle::daemon {

struct Runtime;

// Thread-safe.
class TableStore {
 public:
  struct Table {
    Table(Budget& budget, std::string key, uint64_t size)
        : key(std::move(key)), size(size), bytes(budget, size) {}

    const std::string key;
    const uint64_t size;
    const ZeroedArray<std::byte, Budget&> bytes;
  };
  // A table stays in memory, and counts against the budget, while any handle to it lives.
  using Handle = std::shared_ptr<const Table>;

  struct State {
    Handle table;                // Null unless it is in memory.
    bool is_busy = false;        // Whether it is being loaded, built or stored.
    std::exception_ptr failure;  // Of the last attempt.
  };

  // Builds are jobs like any other, so it keeps a reference to the runtime, for later use.
  TableStore(Runtime& runtime, TableFolder folder)
      : runtime_(runtime), folder_(std::move(folder)) {}

  // Returns the table if it is in memory; else null, after starting what `mode` asks for. It never
  // waits. The builds of one `builder` share one caller's part of the threads, and start in order
  // unless someone waits for one. Throws Failure if the engine describes the table wrongly.
  Handle Get(const puzzle_table& table, puzzle_table_mode mode,
             const std::shared_ptr<Caller>& builder = std::make_shared<Caller>());
  State StateOf(const std::string& key) const;

  // Drops `bytes` of tables from memory, the least recently used first, or none if it cannot. It
  // spares those that are held, or were used in the last `idle_seconds`.
  void Evict(uint64_t bytes, double idle_seconds = 30);

  // Dates each table's file by its last use, which is the order that the cache evicts in. It also
  // forgets the tables that are no longer in memory.
  void RecordUse();

  // In the order of their keys. Without `read_folder`, only those that an engine has asked for.
  std::vector<TableInfo> List(bool read_folder) const;

  // Removes a table from disk and memory, and stops any build of it.
  void Delete(const std::string& key);

 private:
  class Build;

  struct Entry {
    std::string description;
    uint64_t size = 0;
    Handle table;
    std::shared_ptr<Build> build;  // Set while it is being loaded, built or stored.
    std::exception_ptr failure;
    bool on_disk = false;
    double used_at = 0;
    double recorded_at = 0;  // The last use that its file is dated by.
    double failed_at = 0;
    double look_again_at = 0;  // Until then, a file that was missing is taken to be so still.
  };

  void Start(const puzzle_table& table, puzzle_table_mode mode, Entry& entry,
             const std::shared_ptr<Caller>& builder);
  bool Submit(const std::shared_ptr<Build>& build, const std::shared_ptr<Caller>& caller);
  void Hurry(const std::shared_ptr<Build>& build);

  Runtime& runtime_;
  const TableFolder folder_;
  mutable std::mutex mutex_;
  absl::node_hash_map<std::string, Entry> entries_;
};

}  // namespace puzzle::daemon
