#include "daemon/rpc/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/metric_family.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>
#include <spdlog/spdlog.h>

#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <chrono>
#include <vector>

#include "daemon/host/failure.h"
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
void AnswerScrape(Descriptor connection, const std::function<std::string()>& render) try {
  namespace http = boost::beast::http;
  boost::asio::io_context events;
  boost::asio::posix::stream_descriptor stream(events, connection.Release());
  boost::beast::flat_buffer buffer;
  http::request<http::empty_body> request;
  http::response<http::string_body> response;
  http::async_read(stream, buffer, request, [&](const boost::beast::error_code& error, size_t) {
    if (error) return;
    if (request.target().substr(0, request.target().find('?')) == "/metrics") {
      response.body() = render();
    } else {
      response.result(http::status::not_found);
    }
    response.set(http::field::content_type, "text/plain; version=0.0.4");
    response.keep_alive(false);
    response.prepare_payload();
    http::async_write(stream, response, boost::asio::detached);
  });
  events.run_for(std::chrono::seconds(1));
} catch (const std::exception& cause) {
  spdlog::warn("event=scrape_failed cause={}", Quoted(cause.what()));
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
  listener->Start([render](Descriptor connection) { AnswerScrape(std::move(connection), render); });
  return listener;
}

}  // namespace puzzle::daemon
