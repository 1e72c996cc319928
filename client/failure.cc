#include "client/failure.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace puzzle::cli {
namespace {

constexpr int kWindUpSeconds = 2;

std::atomic<bool> interrupted = false;

}  // namespace

void CatchInterrupt() {
  std::signal(SIGALRM, [](int) { DieBy(SIGINT); });
  std::signal(SIGINT, [](int) {
    if (!interrupted.exchange(true)) alarm(kWindUpSeconds);
  });
}

bool Interrupted() { return interrupted.load(std::memory_order_relaxed); }

void DieBy(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  _exit(128 + signal);
}

std::string Quote(std::string_view text) {
  constexpr size_t kMostShown = 60;
  return '"' + Printable(text.substr(0, kMostShown)) + (text.size() > kMostShown ? "...\"" : "\"");
}

std::string Printable(std::string_view text) {
  return absl::StrReplaceAll(absl::CHexEscape({text.data(), text.size()}),
                             {{R"(\")", R"(")"}, {R"(\')", "'"}, {R"(\\)", R"(\)"}});
}

}  // namespace puzzle::cli
