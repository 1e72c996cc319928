// What the command line asks for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "client/failure.h"
#include "client/input/reader.h"

namespace puzzle::cli {

struct Session;

// One of the functions of commands/commands.h.
using Command = Exit (*)(Session&);

// The values of --print.
enum class Form { kText, kLength, kMoves, kJson, kCsv };

struct ServerOptions {
  std::vector<std::string> addresses;  // None for the default socket.
  int streams = 0;                     // For a batch; 0 for one an address.
  bool plaintext = false;
  bool tls = false;  // Implied by each of the following.
  std::string authority_file;
  std::string certificate_file;
  std::string key_file;
  std::string name;  // That the server's certificate must bear.
};

// Each command looks only at the fields that its options set.
struct Options {
  Command command = nullptr;
  bool is_for_each_server = false;  // Whether it concerns a daemon itself.
  ServerOptions server;

  std::string input = "-";  // A file's name, or boards.
  InputOptions reading;     // Its size is within the limits.
  std::optional<std::string> goal;
  std::optional<std::string> moves;  // To verify: a file's name, or moves.
  std::optional<std::string> known;  // Likewise, a solution to improve on.

  std::optional<Metric> metric;
  std::string engine = "auto";
  std::vector<std::string> engines;  // To compare; none for all.
  std::optional<double> seconds;     // Infinite for no limit.
  uint64_t nodes = 0;
  uint64_t memory_bytes = 0;
  bool first = false;
  std::optional<double> factor;
  std::optional<uint32_t> max_length;
  bool all = false;  // Solutions, or tables.
  uint64_t max_solutions = 1000;
  bool skip_analysis = false;

  uint64_t count = 1;  // Of boards, or of parts.
  std::optional<uint64_t> seed;
  std::optional<uint32_t> length;
  std::vector<std::string> keys;
  std::vector<std::string> answer_files;  // To join.

  Form form = Form::kText;
  std::optional<Notation> notation;
  bool runs = false;
  bool steps = false;
  bool play = false;
  double speed = 4;  // Moves a second.
  std::string svg_file;
};

// The options, or how to exit once it has printed help or the version. Throws UsageError.
std::variant<Options, Exit> ParseOptions(int argc, char** argv);

}  // namespace puzzle::cli
