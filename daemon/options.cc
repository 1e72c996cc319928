#include "daemon/options.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdlib>

#include "daemon/system_limits.h"
#include "proto/address.h"
#include "proto/bytes.h"

namespace puzzle::daemon {
namespace {

std::filesystem::path DefaultCacheDir() {
  for (const auto& [variable, folder] :
       {std::pair("XDG_CACHE_HOME", "puzzle"), std::pair("HOME", ".cache/puzzle")}) {
    const char* base = std::getenv(variable);
    if (base != nullptr && base[0] == '/') return std::filesystem::path(base) / folder;
  }
  throw std::runtime_error("neither XDG_CACHE_HOME nor HOME is set; give --cache-dir");
}

void AddBytes(CLI::App& app, const char* name, uint64_t& bytes, uint64_t least, const char* help) {
  const auto take = [=, &bytes](const std::string& text) {
    const std::optional<uint64_t> read = ParseBytes(text);
    if (!read || *read < least || *read > uint64_t{1} << 50) {
      throw CLI::ValidationError(
          name, fmt::format("give a size from {}MiB to 1PiB, as in 1.5GiB", least >> 20));
    }
    bytes = *read;
  };
  app.add_option_function<std::string>(name, take, help)->type_name("SIZE");
}

// Throws std::runtime_error unless the address is HOST:PORT, and is on loopback or may be `beyond`.
void CheckTcpAddress(const std::string& address, bool beyond, const char* forms, const char* fix) {
  if (!ParseHostAndPort(address)) {
    throw std::runtime_error(
        fmt::format("cannot listen on {}; give {}, with a port up to 65535", address, forms));
  }
  if (!beyond && !IsLoopback(address)) {
    throw std::runtime_error(
        fmt::format("{} is beyond loopback; give {} on a network that you trust", address, fix));
  }
}

void AddRuntimeOptions(CLI::App& app, RuntimeOptions& options) {
  app.add_option("--engine-dir", options.engine_dir,
                 "Where the plugins are (default: ../" PUZZLE_ENGINE_DIR " from this program)")
      ->check(CLI::ExistingDirectory.description(""))
      ->type_name("DIR");
  app.add_option("--cache-dir", options.cache_dir,
                 "Where tables are kept (default: ~/.cache/puzzle)")
      ->take_last()  // The systemd unit gives one before the operator's options.
      ->type_name("DIR");
  AddBytes(app, "--cache-limit", options.cache_limit, 0, "For the tables on disk (default: 4GiB)");
  options.threads = DefaultThreads();
  app.add_option("--threads", options.threads,
                 "Threads that search at once (default: usable cores)")
      ->check(CLI::Range(1, 1024));
  options.memory_limit = DefaultMemoryLimit();
  AddBytes(app, "--memory-limit", options.memory_limit, kLeastMemoryLimit,
           "For all requests and tables, as in 2GiB (default: half of the memory)");
  app.add_option("--queue-limit", options.max_callers, "Calls that may search or wait at once")
      ->check(CLI::Range(2, 100'000).description(""))
      ->capture_default_str();
}

void AddListenOptions(CLI::App& app, ListenOptions& options) {
  app.add_option("--listen", options.addresses,
                 "unix:PATH or HOST:PORT; may be repeated (default: a socket of your own)")
      ->type_name("ADDRESS");
  const auto add_file = [&](const char* name, std::filesystem::path& path, const char* help) {
    return app.add_option(name, path, help)
        ->check(CLI::ExistingFile.description(""))
        ->type_name("FILE");
  };
  auto* certificate = add_file("--tls-cert", options.certificate, "Speak TLS with this PEM chain");
  certificate->needs(add_file("--tls-key", options.key, "Its private key")->needs(certificate));
  add_file("--tls-client-ca", options.client_authority, "Require client certificates from this CA")
      ->needs(certificate);
  app.add_flag("--plaintext", options.plaintext, "Allow plain text beyond loopback");
}

}  // namespace

std::variant<Options, int> ParseOptions(int argc, char** argv) {
  Options options;
  CLI::App app("The sliding-tile puzzle solver's gRPC daemon.", "puzzled");
  app.footer("Example:\n  puzzled --listen 127.0.0.1:50051 --threads 4 --memory-limit 2GiB");
  app.set_version_flag("--version", "puzzled " PUZZLE_VERSION);
  AddListenOptions(app, options.listen);
  AddRuntimeOptions(app, options.runtime);
  const auto add_seconds = [&](const char* name, double& seconds, double least, const char* help) {
    const auto check = [least](const std::string& text) {
      return std::strtod(text.c_str(), nullptr) >= least ? "" : "too few seconds: " + text;
    };
    app.add_option(name, seconds, help)->check(check)->type_name("SECONDS");
  };
  add_seconds("--default-time-limit", options.service.default_seconds, 1e-3,
              "For a request that names none (default: 10)");
  add_seconds("--max-time-limit", options.service.max_seconds, 1e-3,
              "Caps every request (default: no cap)");
  add_seconds("--grace", options.grace_seconds, 0,
              "What running calls get at shutdown (default: 5)");
  add_seconds("--idle-exit", options.service.idle_exit_seconds, 0,
              "Exit when idle so long (default: never)");
  app.add_option("--metrics", options.metrics_address, "Serve Prometheus metrics on HOST:PORT")
      ->type_name("ADDRESS");
  app.add_option("--log-level", options.log_level, "debug logs a line for each request")
      ->check(CLI::IsMember({"debug", "info", "warn", "error"}))
      ->capture_default_str();
  app.add_option("--ready-fd", options.ready_descriptor,
                 "Write a byte to this descriptor, and close it, once serving");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  if (std::isinf(options.service.idle_exit_seconds)) options.service.idle_exit_seconds = 0;
  const ListenOptions& listen = options.listen;
  for (const std::string& address : listen.addresses) {
    if (SocketPath(address)) continue;
    CheckTcpAddress(address, listen.plaintext || !listen.certificate.empty(),
                    "unix:PATH or HOST:PORT", "--tls-cert and --tls-key, or --plaintext");
  }
  if (!options.metrics_address.empty()) {
    CheckTcpAddress(options.metrics_address, listen.plaintext, "--metrics HOST:PORT",
                    "--plaintext");
  }
  if (options.listen.addresses.empty()) {
    options.listen.addresses = {"unix:" + DefaultSocket().string()};
  }
  if (options.runtime.cache_dir.empty()) options.runtime.cache_dir = DefaultCacheDir();
  if (options.runtime.engine_dir.empty()) {
    options.runtime.engine_dir =
        std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() /
        PUZZLE_ENGINE_DIR;
  }
  return options;
}

}  // namespace puzzle::daemon
