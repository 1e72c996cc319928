#include "client/rpc/private_daemon.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <poll.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <fstream>
#include <functional>
#include <thread>
#include <vector>

#include "proto/address.h"
#include "proto/descriptor.h"

namespace puzzle::cli {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// Suffixes that turn the socket's path into those of the files beside it.
constexpr const char* kDaemonLock = ".lock";  // Held by the daemon all its life.
constexpr const char* kStartLock = ".start";  // Held by the CLI that starts or replaces one.
constexpr const char* kRecord = ".private";   // Which daemon a CLI started, and from which files.
constexpr const char* kLog = ".log";

constexpr int kReadyDescriptor = 3;

std::string Beside(const fs::path& socket, const char* suffix) { return socket.string() + suffix; }

fs::path Program() { return fs::read_symlink("/proc/self/exe").replace_filename("puzzled"); }

// A fingerprint that changes whenever the file does.
std::string Stamp(const fs::path& file) {
  struct stat status = {};
  stat(file.c_str(), &status);
  return fmt::format("{}:{}:{}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec);
}

std::string BuildStamp() {
  const fs::path program = Program();
  std::vector<std::string> stamps = {Stamp(program)};
  std::error_code ignored;
  for (const auto& plugin :
       fs::directory_iterator(program.parent_path().parent_path() / PUZZLE_ENGINE_DIR, ignored)) {
    stamps.push_back(Stamp(plugin));
  }
  std::ranges::sort(stamps);
  return fmt::format("{}", fmt::join(stamps, ","));
}

// Process IDs are reused, so the socket that the daemon made is part of its identity.
std::string Identity(pid_t daemon, const fs::path& socket) {
  return fmt::format("{}@{}", daemon, Stamp(socket));
}

// Connects `probe` to the socket, and returns the process that listens there.
std::optional<pid_t> Connect(const Descriptor& probe, const fs::path& path) {
  const sockaddr_un address = UnixAddress(path);
  if (connect(*probe, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    return std::nullopt;
  }
  ucred peer = {};
  socklen_t length = sizeof peer;
  Check(getsockopt(*probe, SOL_SOCKET, SO_PEERCRED, &peer, &length), "identify the daemon");
  return peer.pid;
}

Descriptor NewProbe() {
  return Descriptor(Check(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket"));
}

// The signal that must end `daemon` if a CLI started it, or else 0.
int SignalToReplace(pid_t daemon, const fs::path& socket, bool after_failure) {
  constexpr int kMillisecondsToGreet = 3000;
  std::string identity;
  std::string build;
  std::ifstream(Beside(socket, kRecord)) >> identity >> build;
  if (identity != Identity(daemon, socket)) return 0;
  if (!after_failure && build == BuildStamp()) return 0;
  const Descriptor probe = NewProbe();
  pollfd greeting = {*probe, POLLIN};
  if (Connect(probe, socket) && poll(&greeting, 1, kMillisecondsToGreet) == 0) return SIGKILL;
  // After a failure another build is left alone, or two batches would replace each other's forever.
  return after_failure ? 0 : SIGTERM;
}

// Ends the daemon that holds the lock but has lost its socket, if a CLI started it. Else throws.
void EndOrphan(const fs::path& socket) {
  struct stat lock = {};
  stat(Beside(socket, kDaemonLock).c_str(), &lock);
  std::ifstream locks("/proc/locks");
  std::string holder = "unknown";
  for (std::string line; std::getline(locks, line);) {  // "1: FLOCK ADVISORY WRITE PID 08:01:INODE"
    const std::vector<std::string> words = absl::StrSplit(line, ' ', absl::SkipEmpty());
    if (words.size() > 5 && words[3] == "WRITE" &&
        words[5].ends_with(fmt::format(":{}", lock.st_ino)))
      holder = words[4];
  }
  std::string identity;
  std::ifstream(Beside(socket, kRecord)) >> identity;
  if (!identity.starts_with(holder + "@") || kill(std::stoi(holder), SIGTERM) != 0) {
    throw std::runtime_error(fmt::format("{} was deleted while its daemon runs; end process {}",
                                         socket.string(), holder));
  }
}

bool IsHeld(const fs::path& socket) {
  const Descriptor lock(open(Beside(socket, kDaemonLock).c_str(), O_RDONLY | O_CLOEXEC));
  return *lock >= 0 && flock(*lock, LOCK_SH | LOCK_NB) != 0;
}

bool Await(const std::function<bool()>& condition, std::chrono::seconds patience = 1min) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(5ms);
  }
  return true;
}

// Detaches the daemon from this process's terminal, pipes and folder, so it keeps none open.
pid_t Spawn(const fs::path& socket, int ready) {
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&files);
  posix_spawnattr_init(&attributes);
  const absl::Cleanup destroy = [&] {
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
  };
  posix_spawn_file_actions_adddup2(&files, ready, kReadyDescriptor);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, Beside(socket, kLog).c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, kReadyDescriptor + 1);
  posix_spawn_file_actions_addchdir_np(&files, "/");
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  std::vector<std::string> words = {
      Program(), "--listen",   "unix:" + socket.string(),       "--idle-exit",
      "600",     "--ready-fd", std::to_string(kReadyDescriptor)};
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  pid_t daemon = 0;
  if (const int error = posix_spawn(&daemon, argv[0], &files, &attributes, argv.data(), environ)) {
    throw std::runtime_error(fmt::format("cannot start {}: {}; install it there, or give --server",
                                         words[0], std::strerror(error)));
  }
  return daemon;
}

std::string LastLine(const std::string& file) {
  std::ifstream log(file);
  std::string last = "it said nothing";
  for (std::string line; std::getline(log, line);) last = line;
  return last;
}

void Start(const fs::path& socket) {
  std::array<int, 2> ends = {};
  Check(pipe2(ends.data(), O_CLOEXEC), "make a pipe");
  const Descriptor ready(ends[0]);
  const std::string build = BuildStamp();
  const pid_t daemon = Spawn(socket, *Descriptor(ends[1]));
  char byte = 0;
  if (TEMP_FAILURE_RETRY(read(*ready, &byte, 1)) == 1) {
    std::ofstream(Beside(socket, kRecord)) << Identity(daemon, socket) << '\n' << build << '\n';
  } else if (!Await([&] { return FindListener(socket) || !IsHeld(socket); }) ||
             !FindListener(socket)) {  // A person may have started one at the same moment.
    const std::string log = Beside(socket, kLog);
    throw std::runtime_error(fmt::format("the daemon did not start: {} ({})", LastLine(log), log));
  }
}

}  // namespace

std::optional<pid_t> FindListener(const fs::path& socket) { return Connect(NewProbe(), socket); }

void EnsureDaemon(const fs::path& socket, bool after_failure) {
  const std::optional<pid_t> found = FindListener(socket);
  const int signal = found ? SignalToReplace(*found, socket, after_failure) : 0;
  if (found && signal == 0) return;

  const Descriptor turn(
      Check(open(Beside(socket, kStartLock).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600),
            "make a lock beside the socket"));
  Check(TEMP_FAILURE_RETRY(flock(*turn, LOCK_EX)), "take the lock beside the socket");
  if (found && FindListener(socket) == found) kill(*found, signal);
  if (!Await([&] { return fs::exists(socket) || !IsHeld(socket); }, 3s)) EndOrphan(socket);

  // A daemon that holds the lock but does not listen is starting or stopping, so wait for it.
  std::optional<pid_t> daemon;
  if (!Await([&] { return (daemon = FindListener(socket)) ? daemon != found : !IsHeld(socket); })) {
    throw std::runtime_error(
        fmt::format("a daemon holds {} and neither serves nor exits; kill it", socket.string()));
  }
  if (!daemon) Start(socket);
}

bool AwaitExit(const fs::path& socket) {
  // A new daemon may take the lock at once, so a new listening socket also counts as an exit.
  const std::string stamp = Stamp(socket);
  return Await([&] { return !IsHeld(socket) || (Stamp(socket) != stamp && FindListener(socket)); });
}

}  // namespace puzzle::cli
