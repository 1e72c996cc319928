#include "client/output/console.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "client/failure.h"
#include "proto/descriptor.h"

namespace puzzle::cli {
namespace {

constexpr size_t kBufferBytes = 1 << 16;

std::string_view Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool IsTerminal(int descriptor) { return isatty(descriptor) != 0 && Variable("TERM") != "dumb"; }

winsize WindowOf(int descriptor) {
  winsize window = {};
  if (ioctl(descriptor, TIOCGWINSZ, &window) != 0 || window.ws_col == 0) return {24, 80};
  return window;
}

// Writes to standard output. Returns -1 and sets errno on failure, as a system call does.
int WriteAll(std::string_view text) {
  const bool written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size();
  if (!written && errno == EPIPE) DieBy(SIGPIPE);
  return written ? 0 : -1;
}

}  // namespace

Console::Console()
    : terminal_(IsTerminal(STDOUT_FILENO)),
      colour_(terminal_ && Variable("NO_COLOR").empty()),
      shows_progress_(IsTerminal(STDERR_FILENO)) {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
}

int Console::Columns() const { return WindowOf(STDOUT_FILENO).ws_col; }
int Console::Rows() const { return WindowOf(STDOUT_FILENO).ws_row; }

void Console::Write(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() >= kBufferBytes) Flush();
}

void Console::Flush() {
  if (buffer_.empty()) return;
  if (terminal_) ShowProgress("");
  Check(WriteAll(buffer_), "write the output");
  buffer_.clear();
}

void Console::Note(std::string_view message) {
  ShowProgress("");
  if (WriteAll(buffer_) == 0) buffer_.clear();  // The next Flush reports a failure.
  std::fputs(fmt::format("puzzle: {}\n", Printable(message)).c_str(), stderr);
}

void Console::ShowProgress(std::string_view line) {
  if (!shows_progress_ || (line.empty() && !progress_shown_)) return;
  progress_shown_ = !line.empty();
  // The line is cut to the terminal's width, because one that wrapped could not be erased.
  const size_t room = WindowOf(STDERR_FILENO).ws_col - 1;
  std::fputs(fmt::format("\r{:.{}}\x1B[K", Printable(line), room).c_str(), stderr);
}

}  // namespace puzzle::cli
