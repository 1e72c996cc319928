#include "daemon/rpc/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/exposer.h>
#include <prometheus/histogram.h>
#include <prometheus/metric_family.h>
#include <prometheus/registry.h>

#include <stdexcept>
#include <vector>

namespace puzzle::daemon {
namespace {

// Reads the daemon's own counts at each scrape.
class Readings final : public prometheus::Collectable {
 public:
  explicit Readings(const Resources& resources) : resources_(resources) {}

  std::vector<prometheus::MetricFamily> Collect() const override {
    using prometheus::MetricType;
    const auto reading = [](const char* name, const char* help, MetricType type, double value) {
      prometheus::ClientMetric metric;
      metric.counter.value = metric.gauge.value = value;
      return prometheus::MetricFamily{name, help, type, {metric}};
    };
    const Scheduler::Load load = resources_.scheduler.load();
    return {
        reading("puzzle_running_jobs", "Jobs that have started", MetricType::Gauge, load.running),
        reading("puzzle_queued_jobs", "Jobs that wait to start", MetricType::Gauge, load.queued),
        reading("puzzle_nodes_total", "Boards generated", MetricType::Counter, resources_.nodes),
        reading("puzzle_memory_bytes", "Memory that searches and tables hold", MetricType::Gauge,
                resources_.budget.used()),
        reading("puzzle_memory_limit_bytes", "The memory budget", MetricType::Gauge,
                resources_.budget.limit()),
    };
  }

 private:
  const Resources& resources_;
};

struct Endpoint {
  std::shared_ptr<Readings> readings;
  prometheus::Exposer exposer;
};

}  // namespace

std::shared_ptr<void> ServeMetrics(const std::string& address, const Resources& resources,
                                   Traffic& traffic) {
  const auto registry = std::make_shared<prometheus::Registry>();
  auto& requests = prometheus::BuildCounter()
                       .Name("puzzle_requests_total")
                       .Help("Requests answered, counting each board of a batch")
                       .Register(*registry);
  auto& latency = prometheus::BuildHistogram()
                      .Name("puzzle_request_seconds")
                      .Help("Time from a request's arrival to its answer")
                      .Register(*registry);
  traffic.Observe(
      [registry, &requests, &latency](const char* method, const char* status, double seconds) {
        static const prometheus::Histogram::BucketBoundaries kBuckets = {
            1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100};
        requests.Add({{"method", method}, {"status", status}}).Increment();
        latency.Add({{"method", method}}, kBuckets).Observe(seconds);
      });
  try {
    const std::shared_ptr<Endpoint> endpoint(
        new Endpoint{std::make_shared<Readings>(resources), prometheus::Exposer(address)});
    endpoint->exposer.RegisterCollectable(registry);
    endpoint->exposer.RegisterCollectable(endpoint->readings);
    return endpoint;
  } catch (const std::exception&) {
    throw std::runtime_error("cannot serve metrics on " + address +
                             "; give a free port, as in 127.0.0.1:9464");
  }
}

}  // namespace puzzle::daemon
