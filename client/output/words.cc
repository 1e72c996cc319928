#include "client/output/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>

#include "client/failure.h"

namespace puzzle::cli {
namespace {

// Rounds to three digits, in the smallest unit that allows it. Each is `step` times the one before.
std::string Scaled(double number, double step, std::initializer_list<std::string_view> units) {
  const auto* unit = units.begin();
  for (; number >= 999.5 && unit + 1 != units.end(); ++unit) number /= step;
  const int decimals = unit == units.begin() || number >= 99.95 ? 0 : number >= 9.995 ? 1 : 2;
  return fmt::format("{:.{}f}{}", number, decimals, *unit);
}

}  // namespace

std::string Grouped(uint64_t number) { return fmt::to_string(fmt::group_digits(number)); }

std::string Count(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", Grouped(count), noun, count == 1 ? "" : "s");
}

std::string Rounded(double number) { return Scaled(number, 1000, {"", " k", " M", " G", " T"}); }
std::string Duration(double seconds) { return Scaled(seconds * 1e6, 1000, {" us", " ms", " s"}); }
std::string Bytes(uint64_t bytes) { return Scaled(bytes, 1024, {" B", " KiB", " MiB", " GiB"}); }

std::string Bar(double share) {
  constexpr int kWidth = 20;
  share = share > 0 ? std::min(share, 1.0) : 0;
  return fmt::format("[{:-<{}}] {:3}%", std::string(share * kWidth, '#'), kWidth,
                     static_cast<int>(share * 100));
}

std::string_view Name(Notation notation) { return kNotationNames[static_cast<int>(notation)]; }

std::string_view TileDirection(Move move) {
  return std::array{"down", "right", "left", "up"}[static_cast<int>(move)];
}

std::string Tabulate(const Rows& rows, std::string_view sides) {
  std::vector<size_t> widths(sides.size());
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      line += sides[i] == '<' ? fmt::format("{:<{}}  ", row[i], widths[i])
                              : fmt::format("{:>{}}  ", row[i], widths[i]);
    }
    text += Printable(line.substr(0, line.find_last_not_of(' ') + 1)) + '\n';
  }
  return text;
}

}  // namespace puzzle::cli
