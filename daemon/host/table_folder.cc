#include "daemon/host/table_folder.h"

#include <absl/cleanup/cleanup.h>
#include <spdlog/spdlog.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <fstream>
#include <map>
#include <stdexcept>
#include <thread>

#include "daemon/host/clock.h"
#include "daemon/host/file_lock.h"

namespace puzzle::daemon {
namespace {

constexpr std::array<char, 8> kMagic = {'P', 'Z', 'L', 'T', 'A', 'B', 'L', 'E'};
constexpr uint64_t kFormatVersion = 1;
constexpr size_t kChunkBytes = 1 << 20;
constexpr double kLockSeconds = 30;

struct Header {
  std::array<char, 8> magic = kMagic;
  uint64_t version = kFormatVersion;
  uint64_t bytes = 0;
  uint64_t checksum = 0;
  std::array<char, 224> description = {};
};

// Visits `bytes` a chunk at a time, and returns their checksum, or nothing if `poll` stops it. The
// key seeds the checksum, so that a file under another table's name fails too.
template <typename Byte, typename Visit>
std::optional<uint64_t> Stream(const std::string& key, std::span<Byte> bytes,
                               const TableFolder::Poll& poll, Visit visit) {
  uint64_t checksum = XXH3_64bits(key.data(), key.size());
  for (size_t done = 0; done < bytes.size(); done += kChunkBytes) {
    if (!poll(static_cast<double>(done) / bytes.size())) return std::nullopt;
    const auto chunk = bytes.subspan(done, std::min(kChunkBytes, bytes.size() - done));
    visit(chunk);
    checksum = XXH3_64bits_withSeed(chunk.data(), chunk.size(), checksum);
  }
  return checksum;
}

bool ReadHeader(std::istream& in, Header& header) {
  return in.read(reinterpret_cast<char*>(&header), sizeof(header)) && header.magic == kMagic &&
         header.version == kFormatVersion;
}

}  // namespace

bool IsValidTableKey(std::string_view key) {
  return !key.empty() && key.size() <= 160 && key.front() != '.' &&
         key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._-") == std::string_view::npos;
}

TableFolder::TableFolder(std::filesystem::path folder, uint64_t max_bytes)
    : folder_(std::move(folder)), max_bytes_(max_bytes) {
  Trim(max_bytes_);
}

bool TableFolder::Has(const std::string& key) const {
  std::error_code ignored;
  return !folder_.empty() && std::filesystem::is_regular_file(Path(key), ignored);
}

bool TableFolder::Read(const std::string& key, std::span<std::byte> bytes, const Poll& poll) const {
  std::ifstream in(Path(key), std::ios::binary);
  Header header;
  if (!ReadHeader(in, header)) throw std::runtime_error("it is unreadable or of another version");
  if (header.bytes != bytes.size()) throw std::runtime_error("it has another size");
  const auto checksum = Stream(key, bytes, poll, [&](std::span<std::byte> chunk) {
    in.read(reinterpret_cast<char*>(chunk.data()), chunk.size());
    if (!in) throw std::runtime_error("it is truncated");
  });
  if (checksum && checksum != header.checksum) throw std::runtime_error("its checksum is wrong");
  return checksum.has_value();
}

bool TableFolder::Write(const std::string& key, const std::string& description,
                        std::span<const std::byte> bytes, const Poll& poll) const {
  if (folder_.empty()) return false;
  const uint64_t file_bytes = sizeof(Header) + bytes.size();
  if (file_bytes > max_bytes_) throw std::runtime_error("it is larger than --cache-limit");
  std::filesystem::create_directories(folder_);
  // One writer at a time uses one temporary name, so kills leave at most one stray file.
  const FileLock lock(folder_ / ".lock");
  for (const double until = SteadyClock() + kLockSeconds; !lock.TryLock();) {
    if (!poll(0)) return false;
    if (SteadyClock() > until) throw std::runtime_error("another process keeps the cache locked");
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  const std::filesystem::path partial = folder_ / ".partial";
  std::filesystem::remove(partial);
  const absl::Cleanup discard = [&] { unlink(partial.c_str()); };
  Remove(key);
  if (!Trim(max_bytes_ - file_bytes)) throw std::runtime_error("the cache cannot make room for it");

  std::ofstream out(partial, std::ios::binary);
  const auto check = [&] {
    if (!out) throw std::system_error(errno, std::generic_category(), partial.string());
  };
  Header header{.bytes = bytes.size()};
  description.copy(header.description.data(), header.description.size());
  out.seekp(sizeof(header));
  const auto checksum = Stream(key, bytes, poll, [&](std::span<const std::byte> chunk) {
    out.write(reinterpret_cast<const char*>(chunk.data()), chunk.size());
    check();
  });
  if (!checksum) return false;
  header.checksum = *checksum;
  out.seekp(0).write(reinterpret_cast<const char*>(&header), sizeof(header));
  out.close();
  check();
  // No fsync: what a power cut tears, the checksum finds.
  std::filesystem::rename(partial, Path(key));
  return true;
}

void TableFolder::SetLastUse(const std::string& key, double seconds_ago) const {
  using Time = std::filesystem::file_time_type;
  const auto age = duration_cast<Time::duration>(std::chrono::duration<double>(seconds_ago));
  std::error_code ignored;
  if (Has(key)) std::filesystem::last_write_time(Path(key), Time::clock::now() - age, ignored);
}

void TableFolder::Remove(const std::string& key) const {
  if (Has(key)) std::filesystem::remove(Path(key));
}

std::vector<TableInfo> TableFolder::List() const {
  std::vector<TableInfo> tables;
  for (const std::string& key : Keys()) {
    std::ifstream in(Path(key), std::ios::binary);
    Header header;
    TableInfo& table = tables.emplace_back(TableInfo{.key = key, .on_disk = true});
    if (ReadHeader(in, header)) {
      table.description.assign(header.description.begin(),
                               std::ranges::find(header.description, '\0'));
      table.bytes = header.bytes;
    } else {
      table.description = "unreadable, or of another version";
    }
  }
  return tables;
}

std::vector<std::string> TableFolder::Keys() const {
  std::vector<std::string> keys;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored)) {
    const std::string key = entry.path().stem();
    if (entry.path().extension() == ".table" && IsValidTableKey(key) && Has(key))
      keys.push_back(key);
  }
  return keys;
}

bool TableFolder::Trim(uint64_t max_bytes) const {
  std::multimap<std::filesystem::file_time_type, std::pair<std::string, uint64_t>> by_last_use;
  uint64_t total = 0;
  std::error_code error;
  for (const std::string& key : Keys()) {
    const uint64_t bytes = std::filesystem::file_size(Path(key), error);
    if (error) continue;  // Another daemon has just removed it.
    by_last_use.emplace(std::filesystem::last_write_time(Path(key), error), std::pair(key, bytes));
    total += bytes;
  }
  for (auto next = by_last_use.begin(); next != by_last_use.end() && total > max_bytes; ++next) {
    const auto& [key, bytes] = next->second;
    std::filesystem::remove(Path(key), error);
    if (error) continue;
    spdlog::info("event=table_removed key={}", key);
    total -= bytes;
  }
  return total <= max_bytes;
}

}  // namespace puzzle::daemon
