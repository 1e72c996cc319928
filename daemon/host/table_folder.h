// Tables on disk. docs/daemon.md gives the file format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace puzzle::daemon {

struct TableInfo {
  std::string key;
  std::string description;
  uint64_t bytes = 0;
  bool in_memory = false;
  bool on_disk = false;
  std::optional<double> progress;  // Set while it is being built or loaded.
};

// Whether an engine may use `key`. It becomes a file's name.
bool IsValidTableKey(std::string_view key);

// A cache folder. Any number of threads and processes may share one. Keys must be valid.
class TableFolder {
 public:
  // Called between chunks with the share that is done. Returns whether to go on.
  using Poll = std::function<bool(double)>;

  // Its files stay within `max_bytes`, from now on. With an empty path it stores nothing.
  TableFolder(std::filesystem::path folder, uint64_t max_bytes);

  bool Has(const std::string& key) const;

  // Fills `bytes`; false if `poll` stopped it. Throws std::runtime_error, naming the cause, if the
  // file is missing, damaged, or of another format, key or size.
  bool Read(const std::string& key, std::span<std::byte> bytes, const Poll& poll) const;

  // Stores the table whole or not at all, and first removes the least recently used tables to make
  // room. Returns false if `poll` stopped it. Throws std::runtime_error if it does not fit, or the
  // folder cannot be written.
  bool Write(const std::string& key, const std::string& description,
             std::span<const std::byte> bytes, const Poll& poll) const;

  // Dates the table's file, if it can, by its last use.
  void SetLastUse(const std::string& key, double seconds_ago) const;

  // Throws std::runtime_error if the file is there and stays.
  void Remove(const std::string& key) const;

  // Every table file, whether or not it is sound.
  std::vector<TableInfo> List() const;

 private:
  std::filesystem::path Path(const std::string& key) const { return folder_ / (key + ".table"); }
  std::vector<std::string> Keys() const;
  // Removes files until they take at most `max_bytes`. Returns false if some would not go.
  bool Trim(uint64_t max_bytes) const;

  std::filesystem::path folder_;
  uint64_t max_bytes_;
};

}  // namespace puzzle::daemon
