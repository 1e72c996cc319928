#include "daemon/rpc/metrics.h"

#include <fmt/format.h>
#include <poll.h>
#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/metric_family.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <array>
#include <chrono>
#include <vector>

#include "daemon/rpc/listener.h"

namespace puzzle::daemon {
namespace {

// Reads the daemon's own counts at each scrape.
std::vector<prometheus::MetricFamily> Readings(const Runtime& runtime) {
  using prometheus::MetricType;
  const auto reading = [](const char* name, const char* help, MetricType type, double value) {
    prometheus::ClientMetric metric;
    metric.counter.value = metric.gauge.value = value;
    return prometheus::MetricFamily{name, help, type, {metric}};
  };
  const Scheduler::Load load = runtime.scheduler.load();
  return {
      reading("puzzle_running_jobs", "Jobs that have started", MetricType::Gauge, load.running),
      reading("puzzle_queued_jobs", "Jobs that wait to start", MetricType::Gauge, load.queued),
      reading("puzzle_stalled_threads", "Threads whose engine does not poll", MetricType::Gauge,
              load.stalled),
      reading("puzzle_nodes_total", "Boards generated", MetricType::Counter, runtime.nodes),
      reading("puzzle_memory_bytes", "Memory reserved from the budget", MetricType::Gauge,
              runtime.budget.used()),
      reading("puzzle_memory_limit_bytes", "The memory budget", MetricType::Gauge,
              runtime.budget.limit()),
  };
}

// Answers one HTTP request. Scrapes are served in turn, so a client has only a second for its own.
void AnswerScrape(const Descriptor& connection, const std::function<std::string()>& render) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 1s;
  const auto await = [&](short event) {
    const int left = (deadline - std::chrono::steady_clock::now()) / 1ms;
    pollfd wanted = {*connection, event};
    return left > 0 && poll(&wanted, 1, left) > 0;
  };
  std::array<char, 16 << 10> buffer;
  std::string_view head;
  while (head.find("\r\n\r\n") == head.npos) {
    if (!await(POLLIN)) return;
    const ssize_t count =
        read(*connection, buffer.data() + head.size(), buffer.size() - head.size());
    if (count <= 0) return;
    head = {buffer.data(), head.size() + count};
  }
  const bool found = head.starts_with("GET /metrics ") || head.starts_with("GET /metrics?");
  const std::string body = found ? render() : "";
  const std::string reply = fmt::format(
      "HTTP/1.1 {}\r\nContent-Type: text/plain; version=0.0.4\r\nContent-Length: {}\r\n"
      "Connection: close\r\n\r\n{}",
      found ? "200 OK" : "404 Not Found", body.size(), body);
  for (std::string_view rest = reply; !rest.empty() && await(POLLOUT);) {
    const ssize_t count = write(*connection, rest.data(), rest.size());
    if (count < 0) return;
    rest.remove_prefix(count);
  }
}

}  // namespace

std::shared_ptr<void> ServeMetrics(const std::string& address, const Runtime& runtime,
                                   ServiceOptions& service) {
  const auto registry = std::make_shared<prometheus::Registry>();
  auto& requests = prometheus::BuildCounter()
                       .Name("puzzle_requests_total")
                       .Help("Requests answered, counting each board of a batch")
                       .Register(*registry);
  auto& latency = prometheus::BuildHistogram()
                      .Name("puzzle_request_seconds")
                      .Help("Time from a request's arrival to its answer")
                      .Register(*registry);
  service.on_request = [registry, &requests, &latency](const char* method, const char* status,
                                                       double seconds) {
    static const prometheus::Histogram::BucketBoundaries kBuckets = {
        1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100};
    requests.Add({{"method", method}, {"status", status}}).Increment();
    latency.Add({{"method", method}}, kBuckets).Observe(seconds);
  };
  const auto render = [registry, &runtime] {
    const prometheus::TextSerializer text;
    return text.Serialize(registry->Collect()) + text.Serialize(Readings(runtime));
  };
  const auto listener = std::make_shared<Listener>(address);
  listener->Start([render](Descriptor connection) { AnswerScrape(connection, render); });
  return listener;
}

}  // namespace puzzle::daemon
