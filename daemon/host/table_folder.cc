#include "daemon/host/table_folder.h"

#include <absl/cleanup/cleanup.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <thread>

#include "daemon/host/file_lock.h"
#include "daemon/host/stopwatch.h"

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

bool TableFolder::Has(const std::string& key) const {
  std::error_code ignored;
  return std::filesystem::is_regular_file(Path(key), ignored);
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
  std::filesystem::create_directories(folder_);
  // One writer at a time uses one temporary name, so kills leave at most one stray file.
  const FileLock lock(folder_ / ".lock");
  for (const double until = Now() + kLockSeconds; !lock.TryLock();) {
    if (!poll(0)) return false;
    if (Now() > until) throw std::runtime_error("another process keeps the cache locked");
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  const std::filesystem::path partial = folder_ / ".partial";
  std::filesystem::remove(partial);
  const absl::Cleanup discard = [&] { unlink(partial.c_str()); };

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

void TableFolder::Remove(const std::string& key) const {
  if (Has(key)) std::filesystem::remove(Path(key));
}

std::vector<TableInfo> TableFolder::List() const {
  std::vector<TableInfo> tables;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored)) {
    const std::string key = entry.path().stem();
    if (entry.path().extension() != ".table" || !IsValidTableKey(key) || !Has(key)) continue;
    std::ifstream in(entry.path(), std::ios::binary);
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

}  // namespace puzzle::daemon
