// Amounts of memory or disk, as the options of both programs take them.
#pragma once

#include <absl/strings/ascii.h>

#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace puzzle {

// Reads a number and an optional unit in either case, such as 500, 2GB or 1.5GiB. K and KB are
// 1000, and Ki and KiB are 1024. Returns nothing for other text, or if the bytes do not fit.
inline std::optional<uint64_t> ParseBytes(const std::string& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  std::string unit = absl::AsciiStrToLower(absl::StripAsciiWhitespace(end));
  if (unit.ends_with('b')) unit.pop_back();
  if (!unit.empty()) {
    const size_t power = std::string_view("kmgtpe").find(unit[0]);
    const bool binary = unit.substr(1) == "i";
    if (power == std::string::npos || (unit.size() > 1 && !binary)) return std::nullopt;
    number *= std::pow(binary ? 1024 : 1000, power + 1);
  }
  const bool fits = number == 0 || (number >= 1 && number < 0x1p64);
  if (error != std::errc() || !fits) return std::nullopt;
  return std::round(number);
}

}  // namespace puzzle
