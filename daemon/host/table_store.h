// Builds each table once for all callers, and keeps it in memory and on disk.
#pragma once

#include <absl/container/node_hash_map.h>

#include <condition_variable>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "daemon/host/table_folder.h"
#include "engines/api/puzzle_engine.h"

namespace puzzle::daemon {

class Effort;
struct Resources;

// Thread-safe.
class TableStore {
 public:
  // A table stays in memory, and counts against the budget, while any copy of this lives.
  using Bytes = std::shared_ptr<const std::byte>;

  // Keeps the reference, and does not use it yet.
  TableStore(Resources& resources, const std::filesystem::path& folder);

  // The table if it is in memory; else null, after starting what `mode` asks for. Never waits.
  // Throws Failure if the engine describes the table wrongly.
  Bytes Get(const puzzle_table& table, puzzle_table_mode mode);

  // Waits for a table to be ready or, with `until_stored`, also on disk if it can be. Calls
  // `keep_waiting` every few milliseconds. Null if that returned false. Throws Failure if the table
  // cannot be made.
  Bytes Wait(const puzzle_table& table, bool until_stored,
             const std::function<bool()>& keep_waiting);

  // Takes bytes from the budget, as Budget::Take does, and evicts tables for that if it must: the
  // longest unused first, and none that was used in the last `idle_seconds`.
  bool MakeRoom(uint64_t bytes, uint64_t holding, double idle_seconds = 30);

  // In the order of their keys. Without `read_folder`, only those that an engine has asked for.
  std::vector<TableInfo> List(bool read_folder) const;

  // Removes a table from disk and memory, and stops any build of it.
  void Delete(const std::string& key);

 private:
  struct Build;

  struct Entry {
    std::string description;
    uint64_t size = 0;
    Bytes bytes;
    double used_at = 0;
    bool on_disk = false;
    double looked_at = 0;          // When the folder was last checked for it.
    std::shared_ptr<Build> build;  // Set while it is under way.
    std::exception_ptr failure;    // Of the last build.
    double failed_at = 0;
  };

  void Start(const puzzle_table& table, puzzle_table_mode mode, Entry& entry);
  void Run(Build& build);
  void Make(Build& build);
  std::shared_ptr<std::byte> Allocate(const Build& build);
  void Publish(const Build& build, const Bytes& bytes, bool on_disk);

  Resources& resources_;
  const TableFolder folder_;
  mutable std::mutex mutex_;
  std::condition_variable finished_;
  absl::node_hash_map<std::string, Entry> entries_;  // Never erased.
};

}  // namespace puzzle::daemon
