// The text of a file, a pipe, a terminal or an argument.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace puzzle::cli {

// Gives UTF-8 without byte order marks, in which '\n' ends every line and stands past the end.
// Offsets count from the current position. A call waits for the bytes that it needs, so no result
// depends on how they arrive. Throws UsageError for bad UTF-16 or a lookahead past 64 MiB, and
// std::system_error. Only Close is thread-safe.
class Source {
 public:
  // The file that `argument` names, with "-" for standard input, or else the argument's own text.
  explicit Source(const std::string& argument, bool may_be_file = true);

  bool Has(size_t offset) { return offset < text_.size() - position_ || ReadUpTo(offset); }
  char At(size_t offset) { return Has(offset) ? text_[position_ + offset] : '\n'; }
  // The rest of the line from `offset` on, or its start. The view is valid until more is read.
  std::string_view Line(size_t offset = 0, size_t most = SIZE_MAX);
  void Skip(size_t count);

  uint64_t line() const { return line_; }  // Of the current position, from 1.
  double ShareRead() const;                // From 0 to 1. It stays 0 if the length is unknown.
  bool IsTypingPaused();                   // Whether a person at a terminal has stopped for now.
  void Close();                            // Ends the input, even for a thread that waits for it.

  // Called before each wait, so that what was read earlier can be dealt with meanwhile.
  std::function<void()> before_waiting = [] {};

 private:
  struct File;

  bool ReadUpTo(size_t offset);
  void Append(std::string_view text);

  std::shared_ptr<File> file_;
  std::string text_;
  size_t position_ = 0;
  uint64_t line_ = 1;
  bool after_return_ = false;
};

// Whether a command-line argument stands for a file, rather than for its own text.
bool NamesFile(const std::string& argument);

}  // namespace puzzle::cli
