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
#include <utility>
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

  explicit TableFolder(std::filesystem::path folder) : folder_(std::move(folder)) {}

  bool Has(const std::string& key) const;

  // Fills `bytes`; false if `poll` stopped it. Throws std::runtime_error, naming the cause, if the
  // file is missing, damaged, or of another format, key or size.
  bool Read(const std::string& key, std::span<std::byte> bytes, const Poll& poll) const;

  // Stores the table whole or not at all; false if `poll` stopped it. Throws std::runtime_error if
  // the folder is full or cannot be written.
  bool Write(const std::string& key, const std::string& description,
             std::span<const std::byte> bytes, const Poll& poll) const;

  // Throws std::runtime_error if the file is there and stays.
  void Remove(const std::string& key) const;

  // Every table file, whether or not it is sound.
  std::vector<TableInfo> List() const;

 private:
  std::filesystem::path Path(const std::string& key) const { return folder_ / (key + ".table"); }

  std::filesystem::path folder_;
};

}  // namespace puzzle::daemon
