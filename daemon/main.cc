// puzzled's life: start, serve until told to stop or idle, and shut down in time.
#include <absl/synchronization/mutex.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "daemon/logging.h"
#include "daemon/options.h"
#include "daemon/rpc/metrics.h"
#include "daemon/rpc/server.h"
#include "daemon/service/call.h"
#include "daemon/service/monitor.h"
#include "daemon/system_limits.h"

namespace puzzle::daemon {
namespace {

// After the grace period: for searches to wind up, for replies to leave, and for all else.
constexpr double kWindUpSeconds = 1;
constexpr double kFlushSeconds = 0.2;
constexpr double kExitSeconds = 3;

// Call it before any thread starts. Returns the signals that stop the daemon, which are blocked.
sigset_t SetUpProcess() {
  umask(077);  // The socket and the cache are the user's alone.
  // Debian's Abseil checks every one of gRPC's locks for deadlock unless told not to.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file sizes is a full cache folder, no more.
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

// Waits until `done` holds, `seconds` have passed or one of `signals` comes.
template <typename Done>
void Await(const sigset_t& signals, double seconds, std::chrono::nanoseconds period, Done done) {
  const timespec pause = {0, period.count()};
  for (const double until = SteadyClock() + seconds; SteadyClock() < until && !done();) {
    if (sigtimedwait(&signals, nullptr, &pause) > 0) return;
  }
}

void Serve(Options options, const sigset_t& signals) {
  using namespace std::chrono_literals;
  Runtime runtime(options.runtime);
  const auto metrics = options.metrics_address.empty()
                           ? nullptr
                           : ServeMetrics(options.metrics_address, runtime, options.service);
  options.service.stop = [] { kill(getpid(), SIGTERM); };
  Service service(runtime, options.service);
  Server server(service, options.listen);
  const Monitor monitor(service, ResidentBytes,
                        [&](bool is_stuck) { server.SetHealthy(!is_stuck); });
  spdlog::info("event=ready version={} engines={} threads={} memory_limit={} cache={}",
               PUZZLE_VERSION, runtime.registry.engines().size(), options.runtime.threads,
               options.runtime.memory_limit, Quoted(options.runtime.cache_dir.string()));
  if (options.ready_descriptor >= 0 && write(options.ready_descriptor, "\n", 1) == 1) {
    close(options.ready_descriptor);
  }

  const double idle_exit = options.service.idle_exit_seconds;
  Await(signals, kForever, 900ms, [&] {
    return idle_exit > 0 && service.IdleSeconds() >= idle_exit &&
           runtime.scheduler.load().running == 0;
  });

  spdlog::info("event=stopping open_calls={}", service.call_count());
  service.draining = true;
  server.SetHealthy(false);
  const auto drained = [&] { return std::ranges::none_of(service.calls(), &Call::IsBusy); };
  Await(signals, options.grace_seconds, 2ms, drained);  // A second signal cuts it short.
  runtime.scheduler.Stop();
  // gRPC cannot shut down while a client leaves a write unfinished, which is no fault of ours.
  static std::atomic<bool> engines_have_ended = false;
  std::thread([] {
    std::this_thread::sleep_for(std::chrono::duration<double>(kExitSeconds));
    if (!engines_have_ended) spdlog::error("event=stop_forced cause=\"an engine does not poll\"");
    _exit(engines_have_ended ? 0 : 1);
  }).detach();
  Await(signals, kWindUpSeconds, 2ms, drained);
  for (const auto& call : service.calls()) call->Abandon(ShuttingDown());
  runtime.scheduler.Close();
  engines_have_ended = true;
  runtime.tables.RecordUse();
  server.Shutdown(kFlushSeconds);
}

}  // namespace
}  // namespace puzzle::daemon

int main(int argc, char** argv) try {
  const sigset_t signals = puzzle::daemon::SetUpProcess();
  auto parsed = puzzle::daemon::ParseOptions(argc, argv);
  if (const int* status = std::get_if<int>(&parsed)) return *status;
  auto& options = std::get<puzzle::daemon::Options>(parsed);
  puzzle::daemon::SetUpLogging(options.log_level);
  options.runtime.memory_limit =
      puzzle::daemon::SetUpMemory(options.runtime.memory_limit, options.runtime.threads);
  puzzle::daemon::Serve(options, signals);
  return 0;
} catch (const std::exception& error) {
  std::fputs(fmt::format("puzzled: {}\n", error.what()).c_str(), stderr);
  return 1;
}
