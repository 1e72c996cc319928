#include "daemon/logging.h"

#include <google/protobuf/message_lite.h>
#include <google/protobuf/stubs/common.h>
#include <grpc/support/log.h>
#include <grpcpp/grpcpp.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "daemon/host/failure.h"

// Newer releases of gRPC and protobuf log through Abseil, and older ones have hooks of their own.
#if __has_include(<absl/log/log_sink.h>)
#define PUZZLE_ABSEIL_LOGS
#include <absl/log/globals.h>
#include <absl/log/initialize.h>
#include <absl/log/log_sink_registry.h>
#endif

namespace puzzle::daemon {
namespace {

// This is never freed, because gRPC's threads may log while the process exits.
spdlog::logger* library_logger = nullptr;

// A library's complaint is mostly about one caller, so it is a warning at most.
void LogForLibrary(bool complaint, std::string_view file, int line, std::string_view text) {
  library_logger->log(complaint ? spdlog::level::warn : spdlog::level::debug,
                      "event=library file={} line={} message={}",
                      Quoted(file.substr(file.rfind('/') + 1)), line, Quoted(text));
}

#ifdef PUZZLE_ABSEIL_LOGS
struct AbseilSink : absl::LogSink {
  void Send(const absl::LogEntry& entry) override {
    LogForLibrary(entry.log_severity() != absl::LogSeverity::kInfo,
                  std::string(entry.source_filename()), entry.source_line(),
                  std::string(entry.text_message()));
  }
};
#endif

}  // namespace

void SetUpLogging(const std::string& level) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("puzzled"));
  spdlog::set_pattern("time=%Y-%m-%dT%H:%M:%S.%eZ level=%l %v", spdlog::pattern_time_type::utc);
  spdlog::set_level(spdlog::level::from_str(level));
  library_logger = new spdlog::logger(*spdlog::default_logger());
#ifdef PUZZLE_ABSEIL_LOGS
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  absl::AddLogSink(new AbseilSink);
#endif
#if GRPC_CPP_VERSION_MINOR < 65
  gpr_set_log_function([](gpr_log_func_args* entry) {
    LogForLibrary(entry->severity == GPR_LOG_SEVERITY_ERROR, entry->file, entry->line,
                  entry->message);
  });
#endif
#if GOOGLE_PROTOBUF_VERSION < 4022000
  google::protobuf::SetLogHandler(
      [](google::protobuf::LogLevel severity, const char* file, int line, const std::string& text) {
        LogForLibrary(severity != google::protobuf::LOGLEVEL_INFO, file, line, text);
      });
#endif
}

}  // namespace puzzle::daemon
