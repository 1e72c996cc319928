// Where the text of boards comes from.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace puzzle::cli {

// How long to wait for text that has not come yet.
enum class Patience { kBrief, kEndless };

// Not thread-safe, except where it says so.
class Source {
 public:
  virtual ~Source() = default;

  // The next bytes, valid until the next call. Empty at the end; nothing if patience ran out.
  // Throws std::system_error.
  virtual std::optional<std::string_view> Read(Patience patience) = 0;

  // The share that has been read, from 0 to 1, if the length is known.
  virtual std::optional<double> ShareRead() const { return std::nullopt; }

  // Makes Read report the end, even if it is waiting. Any thread may call this.
  virtual void Close() {}

  // Called before Read waits, so that what was read earlier can be dealt with meanwhile.
  std::function<void()> before_waiting;
};

// Text in memory.
class TextSource : public Source {
 public:
  explicit TextSource(std::string text) : text_(std::move(text)) {}

  std::optional<std::string_view> Read(Patience /*patience*/) override {
    return std::exchange(read_, true) ? std::string_view() : text_;
  }

 private:
  std::string text_;
  bool read_ = false;
};

// A file, pipe or terminal; "-" is standard input. Throws UsageError if it cannot be opened.
std::unique_ptr<Source> OpenFile(const std::string& path);

// Whether a command-line argument stands for a file, rather than for its own text.
bool NamesFile(const std::string& argument);

// The file that `argument` names, or else its own text.
std::unique_ptr<Source> OpenArgument(const std::string& argument);

// All of a source. Past `max_bytes`, throws a UsageError that calls it `name`.
std::string ReadAll(Source& source, size_t max_bytes, std::string_view name);

}  // namespace puzzle::cli
