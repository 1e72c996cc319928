#include "client/interrupt.h"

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

}  // namespace puzzle::cli
