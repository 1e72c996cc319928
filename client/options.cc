#include "client/options.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <limits>

#include "client/commands/commands.h"
#include "client/input/line.h"
#include "client/input/source.h"
#include "proto/address.h"
#include "proto/bytes.h"

namespace puzzle::cli {
namespace {

constexpr const char* kFooter = R"(Examples:
  puzzle solve "1 0 3/4 2 5/7 8 6"
  puzzle generate --size 4x4 --count 100 | puzzle solve --print length

Exit status:
  0  every board got what was asked for, or is unsolvable
  1  a limit left one short of that; for verify, the moves do not solve the board
  2  bad input or usage
  3  any other failure)";

// Stricter than CLI11, which takes "010" for eight and lets "-1" wrap around.
template <typename Number>
Number ToNumber(const std::string& name, const std::string& text, Number least,
                Number most = std::numeric_limits<Number>::max()) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc() && *end == '\0' && number >= least && number <= most) return number;
  throw UsageError(fmt::format("{} is {}; give a {} of at least {}{}", name, Quote(text),
                               std::is_integral_v<Number> ? "whole number" : "number", least,
                               most < 1e12 ? fmt::format(" and at most {}", most) : ""));
}

Size ToSize(const std::string& text) try {
  if (const Size size = ParseSize(text); size != Size{})
    return CheckedSize(size.width, size.height);
  throw UsageError(Quote(text) + " is not a size; write WIDTHxHEIGHT, as in 4x3");
} catch (const InvalidBoard& error) {
  throw UsageError(error.what());
}

// CLI11 takes a word that ends in a bracket for a list of its own, and rewrites it. So such a word
// gets this mark at its end, which the options take off again.
constexpr char kShield = '\x01';

std::string Unshield(std::string word) {
  if (word.ends_with(kShield)) word.pop_back();
  return word;
}

// Leaves out which options exclude which, as the errors tell that.
class PlainFormatter : public CLI::Formatter {
 public:
  PlainFormatter() { column_width(26); }

  std::string make_option_opts(const CLI::Option* option) const override {
    const bool has_value = option->get_expected_min() > 0 && option->nonpositional();
    return has_value ? " " + option->get_type_name() : "";
  }
};

// Declares the options of one command.
class Grammar {
 public:
  Grammar(CLI::App& app, Options& options) : app_(app), options_(options) {}

  void Solve() {
    Boards();
    Search("10");
    auto* first = app_.add_flag("--first", options_.first, "Stop at the first solution");
    auto* factor = Number("--factor", options_.factor, 1.0,
                          "Stop once a solution is proven within N times the shortest");
    auto* length = Number("--max-length", options_.max_length, uint32_t{0},
                          "Find a solution of at most N moves, or prove that there is none");
    auto* all = app_.add_flag("--all", options_.all, "List and count the shortest solutions");
    Number("--max-solutions", options_.max_solutions, uint64_t{1},
           "The most to list (default: 1000)")
        ->needs(all);
    first->excludes(factor, length, all);
    factor->excludes(length, all);
    length->excludes(all);
    String("--known", options_.known, "A solution to shorten, or its file", "MOVES")->excludes(all);
    Solution();
    app_.add_flag("--steps", options_.steps, "Draw the board after each move")->excludes(all);
    app_.add_flag("--play", options_.play, "Play the solution in the terminal")->excludes(all);
    String("--svg", options_.svg_file, "Write one board's solution as an animated SVG", "FILE")
        ->excludes(all);
    Number("--speed", options_.speed, 0.1, "Moves a second, for --play and --svg (default: 4)",
           1e4);
  }

  void Hint() {
    Boards();
    Search("1");
    String("--known", options_.known, "The rest of the last hint's solution, or its file", "MOVES");
    Print({"text", "moves", "json", "csv"});
    NotationOption();
  }

  void Verify() {
    String("board", options_.input,
           "A board, or a file of records with moves (default: standard input)", "");
    Words("sequence", options_.moves, "One board's moves, or their file (default: standard input)");
    String("--moves", options_.moves, "The same, for a board on standard input", "MOVES");
    Reading();
    Search("10");
    app_.add_flag("--no-analysis", options_.skip_analysis, "Only replay the moves");
    Report();
    NotationOption();
  }

  void Split() {
    Words("board", options_.input, "A board, or its file (default: standard input)");
    Reading();
    options_.count = kDefaultParts;
    Number("--parts", options_.count, uint64_t{1},
           fmt::format("About how many (default: {})", kDefaultParts).c_str(), uint64_t{kMaxParts});
    String("--known", options_.known, "A solution that you have, or its file", "MOVES");
    Search("10");
  }

  void Join() {
    String("parts", options_.input, "The file that `puzzle split` printed", "")->required();
    app_.add_option("answers", options_.answer_files,
                    "What `puzzle solve --print json` made of them")
        ->required();
    Solution();
  }

  void Generate() {
    SizeOption("--size", "The boards' size, unless --goal shows it");
    GoalAndMetric();
    Number("--count", options_.count, uint64_t{1}, "How many (default: 1)");
    Number("--seed", options_.seed, uint64_t{0},
           "Gives the same boards anywhere (default: random)");
    Number("--length", options_.length, uint32_t{0},
           "Distinct boards whose shortest solution has exactly N moves");
    Search("10");
  }

  void Compare() {
    Boards();
    app_.add_option("--engine,--engines", options_.engines, "With commas between (default: all)")
        ->type_name("NAMES")
        ->allow_extra_args(false)
        ->delimiter(',');
    Limits("10");
    Report();
  }

  void Prepare() {
    SizeOption("size,--size", "The boards' size")->required();
    GoalAndMetric();
    Engine();
  }

  void DeleteTables() {
    auto* keys = app_.add_option("keys", options_.keys, "As `puzzle tables` lists them");
    app_.add_flag("--all", options_.all, "Delete every table")->excludes(keys);
  }

  void Report() { Print({"text", "json", "csv"}); }
  void Nothing() {}

  void Server() {
    ServerOptions& server = options_.server;
    const std::string usual_group = app_.option_defaults()->get_group();
    app_.option_defaults()->group(kServerGroup);
    const auto file = [&](const char* name, std::string& path, const char* help) {
      return String(name, path, help, "FILE");
    };
    const auto take = [&server](const std::string& list) { server.addresses.push_back(list); };
    Text("--server", take, "unix:PATH, HOST:PORT or a list (default: $PUZZLE_SERVER, or your own)")
        ->type_name("ADDRESS")
        ->trigger_on_parse();
    Number("--streams", server.streams, 1,
           "Spread a batch over N streams (default: one for each server)", 256);
    auto* tls = app_.add_flag("--tls", server.tls, "Use TLS, as is the default beyond loopback");
    auto* authority = file("--tls-ca", server.authority_file, "Trust this CA, not the system's");
    auto* certificate = file("--tls-cert", server.certificate_file, "Show this client certificate");
    certificate->needs(file("--tls-key", server.key_file, "Its private key")->needs(certificate));
    auto* name = String("--tls-name", server.name, "The name on the server's certificate", "HOST");
    app_.add_flag("--plaintext", server.plaintext, "Use no TLS, even beyond loopback")
        ->excludes(tls, authority, certificate, name);
    app_.option_defaults()->group(usual_group);
  }

 private:
  static constexpr const char* kServerGroup = "Server";

  CLI::Option* Text(const std::string& name, const std::function<void(const std::string&)>& take,
                    const std::string& help) {
    return app_.add_option_function<std::string>(
        name, [take](const std::string& word) { take(Unshield(word)); }, help);
  }

  template <typename Field>
  CLI::Option* String(const char* name, Field& field, const char* help, const char* type) {
    return Text(name, [&field](const std::string& text) { field = text; }, help)->type_name(type);
  }

  template <typename Field, typename Value>
  CLI::Option* Number(const char* name, Field& field, Value least, const char* help,
                      Value most = std::numeric_limits<Value>::max()) {
    const auto take = [=, &field](const std::string& text) {
      field = ToNumber(name, text, least, most);
    };
    return Text(name, take, help)->type_name("N");
  }

  template <typename Enum, typename Field>
  void Choice(const char* name, Field& field, const std::vector<std::string>& values,
              const std::vector<std::string>& allowed, const char* help) {
    const auto take = [values, &field](const std::string& text) {
      field = static_cast<Enum>(std::ranges::find(values, text) - values.begin());
    };
    Text(name, take, help)
        ->check(CLI::IsMember(allowed).description(""))
        ->type_name(fmt::format("{}", fmt::join(allowed, "|")));
  }

  // Text that may come without quotes, as several words.
  void Words(const char* name, auto& text, const char* help) {
    const auto take = [&text](CLI::results_t words) {
      std::ranges::transform(words, words.begin(), Unshield);
      if (words.size() > 1 && words[0].size() > 2 && NamesFile(words[0])) {
        throw UsageError("give one file; for several, use `cat FILE... | puzzle COMMAND`");
      }
      const bool whole_boards = std::ranges::all_of(words, [](const std::string& word) {
        return word.find('/') != std::string::npos && word.find(' ') != std::string::npos;
      });
      text = fmt::format("{}", fmt::join(words, whole_boards ? "\n" : " "));
      return true;
    };
    app_.add_option(name, take, help)->expected(1, -1)->allow_extra_args();
  }

  CLI::Option* SizeOption(const char* name, const char* help) {
    const auto take = [&size = options_.reading.size](const std::string& text) {
      size = ToSize(text);
    };
    return Text(name, take, help)->type_name("WIDTHxHEIGHT");
  }

  void GoalAndMetric() {
    String("--goal", options_.goal,
           "last (the default), first, snail, rows, fringe, split-fringe, diagonals, checkerboard, "
           "top-row, or a board or its file, where tiles may repeat and * is any tile",
           "GOAL");
    const auto take = [&metric = options_.metric](const std::string& text) {
      metric = FindMetric(text);
      if (!metric) throw UsageError("--metric is " + Quote(text) + "; give tiles or slides");
    };
    Text("--metric", take, "What counts as one move: a tile (the default), or a whole push")
        ->type_name("tiles|slides");
  }

  void Reading() {
    InputOptions& reading = options_.reading;
    SizeOption("--size", "Needed only where the input does not show it");
    GoalAndMetric();
    String("--blank", reading.blank, "What stands for the blank, such as # or 8", "SIGN");
    String("--column", reading.column, "The field that holds the board, or its number from 1",
           "NAME|N");
    app_.add_flag("--pairs", reading.pairs, "Each board is followed by its goal");
  }

  void Boards() {
    Words("boards", options_.input, "A board, or a file of boards (default: standard input)");
    Reading();
  }

  void Engine() {
    String("--engine", options_.engine, "auto (the default), or one of `puzzle engines`", "NAME");
  }

  void Limits(const char* default_seconds) {
    const auto take = [&seconds = options_.seconds](const std::string& text) {
      seconds = text == "none" ? INFINITY : ToNumber("--time-limit", text, 1e-9);
    };
    Text("--time-limit", take,
         fmt::format("For each board's search, or none (default: {})", default_seconds))
        ->type_name("SECONDS");
    Number("--node-limit", options_.nodes, uint64_t{1}, "Boards that each search may generate");
    const auto take_bytes = [&bytes = options_.memory_bytes](const std::string& text) {
      const std::optional<uint64_t> read = ParseBytes(text);
      if (!read)
        throw UsageError("--memory-limit is " + Quote(text) + "; give a size, as in 1.5GiB");
      bytes = *read;
    };
    Text("--memory-limit", take_bytes, "For each search, as in 500MiB")->type_name("SIZE");
  }

  void Search(const char* default_seconds) {
    Engine();
    Limits(default_seconds);
  }

  void Print(const std::vector<std::string>& forms) {
    Choice<Form>("--print", options_.form, {"text", "length", "moves", "json", "csv"}, forms,
                 "For people (the default), or for programs");
  }

  void Solution() {
    Print({"text", "length", "moves", "json", "csv"});
    NotationOption();
    app_.add_flag("--runs", options_.runs, "Write letters as R3D2L, as the metric slides does");
  }

  void NotationOption() {
    const std::vector<std::string> names(kNotationNames.begin(), kNotationNames.end());
    Choice<Notation>("--notation", options_.notation, names, names,
                     "The tiles to slide, or letters for where the blank or the tile goes");
  }

  CLI::App& app_;
  Options& options_;
};

void AddCommands(CLI::App& app, Options& options) {
  const auto add = [&](CLI::App& parent, const char* name, Command command,
                       void (Grammar::*declare)(), const char* summary, const char* example) {
    CLI::App* added = parent.add_subcommand(name, summary);
    added->footer(fmt::format("Example:\n  puzzle {}", example));
    // Only the command that runs pays for its options.
    added->preparse_callback([=, &options](size_t /*words*/) {
      options.command = command;
      Grammar grammar(*added, options);
      (grammar.*declare)();
      grammar.Server();
    });
    return added;
  };
  add(app, "solve", Solve, &Grammar::Solve, "Solve boards", R"(solve "1 0 3/4 2 5/7 8 6")");
  add(app, "hint", Hint, &Grammar::Hint, "Rate each legal move", R"(hint "1 0 3/4 2 5/7 8 6")");
  add(app, "verify", Verify, &Grammar::Verify, "Check moves, and find any that were wasted",
      R"(verify "1 0 3/4 2 5/7 8 6" "1 1 2 5 6")");
  add(app, "split", Split, &Grammar::Split, "Split one long proof into parts, for any machines",
      R"(split "8 6 7/2 5 4/3 0 1" --parts 20 > parts.jsonl)");
  add(app, "join", Join, &Grammar::Join, "Join the answers to the parts of a proof",
      "join parts.jsonl answers.jsonl");
  add(app, "generate", Generate, &Grammar::Generate, "Make random solvable boards",
      "generate --size 3x3 --count 5 --length 20");
  add(app, "compare", Compare, &Grammar::Compare, "Run boards through several engines",
      R"(compare "8 6 7/2 5 4/3 0 1" --engine bfs,bidirectional)");
  add(app, "engines", ListEngines, &Grammar::Report, "List the engines", "engines");
  add(app, "prepare", Prepare, &Grammar::Prepare, "Build the tables for a size now", "prepare 3x3");
  CLI::App* tables =
      add(app, "tables", ListTables, &Grammar::Report, "List or delete tables", "tables");
  add(*tables, "list", ListTables, &Grammar::Report, "List them (the default)", "tables list");
  add(*tables, "delete", DeleteTables, &Grammar::DeleteTables,
      "Delete some; they are rebuilt when next needed", "tables delete --all");
  add(app, "status", ShowStatus, &Grammar::Report, "Describe the daemon and its load", "status");
  add(app, "stop", Stop, &Grammar::Nothing, "Stop the daemon", "stop");
}

// Splits lists at commas. After a socket's path, a comma is a part of it unless an address follows.
std::vector<std::string> SplitAddresses(const std::vector<std::string>& lists) {
  std::vector<std::string> addresses;
  for (const std::string& list : lists) {
    bool in_path = false;
    for (const std::string& part : std::vector<std::string>(absl::StrSplit(list, ','))) {
      if (in_path && !SocketPath(part) && !ParseHostAndPort(part)) {
        addresses.back() += "," + part;
      } else if (!part.empty()) {
        addresses.push_back(part);
        in_path = SocketPath(part).has_value();
      }
    }
  }
  return addresses;
}

void CheckCombination(const Options& options) {
  if ((options.steps || options.play) && options.form != Form::kText) {
    throw UsageError("--steps and --play go only with --print text");
  }
  if (options.all && options.form == Form::kLength) {
    throw UsageError("--all lists moves; use --print text, moves, json or csv");
  }
  if (options.command == DeleteTables && !options.all && options.keys.empty()) {
    throw UsageError("name the tables to delete, or give --all");
  }
  if (options.input == "-" &&
      (options.moves == "-" || options.known == "-" || options.goal == "-")) {
    throw UsageError(
        "standard input holds the boards, so it cannot hold the moves or the goal too");
  }
}

}  // namespace

std::variant<Options, Exit> ParseOptions(int argc, char** argv) {
  Options options;
  CLI::App app("Solves sliding-tile puzzles from 1x1 to 100x100.", "puzzle");
  app.set_version_flag("--version", "puzzle " PUZZLE_VERSION);
  app.require_subcommand(0, 1);
  app.footer(kFooter);
  app.formatter(std::make_shared<PlainFormatter>());
  Grammar(app, options).Server();
  AddCommands(app, options);
  std::vector<std::string> words(argv + 1, argv + argc);
  if (!words.empty() && words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  for (std::string& word : words) {
    if (word.ends_with(']')) word += kShield;
  }
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::Success& request) {
    app.exit(request);
    std::cout.flush();
    return Exit::kDone;
  } catch (const CLI::ParseError& error) {
    const auto commands = app.get_subcommands();
    throw UsageError(fmt::format("{}; see `puzzle {}--help`",
                                 std::string_view(error.what()).substr(0, 200),
                                 commands.empty() ? "" : commands[0]->get_name() + " "));
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return Exit::kBadInput;
  }
  const char* server = std::getenv("PUZZLE_SERVER");
  if (options.server.addresses.empty() && server != nullptr) options.server.addresses = {server};
  options.server.addresses = SplitAddresses(options.server.addresses);
  constexpr std::array kForEachServer = {Prepare, ListTables, DeleteTables, ShowStatus, Stop};
  options.is_for_each_server = std::ranges::count(kForEachServer, options.command) > 0;
  CheckCombination(options);
  return options;
}

}  // namespace puzzle::cli
