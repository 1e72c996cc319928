// What fuzz targets assert.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace puzzle {

inline void Require(bool condition) {
  if (!condition) std::abort();
}

// A message says something, briefly, and no terminal would act on it.
inline void RequireSafe(std::string_view message) {
  Require(!message.empty() && message.size() < 500);
  Require(std::ranges::all_of(message, [](char c) { return c >= ' ' && c <= '~'; }));
}

}  // namespace puzzle
