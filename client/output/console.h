// Standard output and standard error.
#pragma once

#include <fmt/format.h>

#include <iterator>
#include <string>
#include <string_view>
#include <utility>

namespace puzzle::cli {

// Buffers results, and erases the progress line before it prints. A closed pipe ends the process
// quietly; any other failure to write results throws std::system_error. Not thread-safe.
class Console {
 public:
  Console();

  // Whether standard output is a terminal that can move its cursor, and its size if so.
  bool is_terminal() const { return terminal_; }
  int Columns() const;
  int Rows() const;

  bool has_colour() const { return colour_; }
  bool shows_progress() const { return shows_progress_; }

  void Write(std::string_view text);

  // Writes only the first header, since a command that runs for each server makes one table.
  void WriteHeader(std::string_view text) {
    if (!std::exchange(has_header_, true)) Write(text);
  }

  template <typename... Args>
  void Print(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(buffer_), format, std::forward<Args>(args)...);
    Write("");
  }

  void Flush();

  // Writes "puzzle: MESSAGE" on standard error, after any results, with control characters escaped.
  // Never throws for a failure to write.
  void Note(std::string_view message);

  // Replaces the line of progress, if standard error is a terminal. An empty line removes it.
  void ShowProgress(std::string_view line);

 private:
  bool terminal_;
  bool colour_;
  bool shows_progress_;
  bool progress_shown_ = false;
  bool has_header_ = false;
  std::string buffer_;
};

}  // namespace puzzle::cli
