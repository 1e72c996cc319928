// Converts between the plugin ABI's puzzle_problem and the types of the rules.
#pragma once

#include <cstddef>

#include "engines/api/puzzle_engine.h"
#include "engines/puzzle/metric.h"
#include "engines/puzzle/position.h"

namespace puzzle {

static_assert(Position::kOpen == PUZZLE_OPEN);

inline constexpr uint32_t kAllFeatures = PUZZLE_SLIDES | PUZZLE_CLASSES;

inline Size SizeOf(const puzzle_problem& problem) {
  return {static_cast<int>(problem.width), static_cast<int>(problem.height)};
}

inline Metric MetricOf(const puzzle_problem& problem) {
  return (problem.flags & PUZZLE_SLIDES) != 0 ? Metric::kSlides : Metric::kTiles;
}

inline Position PositionOf(const puzzle_problem& problem) {
  const int cells = SizeOf(problem).cells();
  Position position{SizeOf(problem), static_cast<int>(problem.blank_home),
                    std::vector<uint16_t>(problem.cells, problem.cells + cells)};
  if (problem.flags & PUZZLE_CLASSES) position.goal.assign(problem.goal, problem.goal + cells);
  return position;
}

// The result points into the problem.
inline std::span<const Move> PathOf(const puzzle_problem& problem) {
  constexpr size_t kEnd = offsetof(puzzle_problem, path_length) + sizeof(problem.path_length);
  if (problem.struct_size < kEnd) return {};  // The host is older than these fields.
  return {reinterpret_cast<const Move*>(problem.path), problem.path_length};
}

// The features that an engine needs for a position.
inline uint32_t FeaturesOf(const Position& position, Metric metric) {
  return (metric == Metric::kSlides ? uint32_t{PUZZLE_SLIDES} : 0) |
         (position.has_classes() ? uint32_t{PUZZLE_CLASSES} : 0);
}

// The result points into `position`.
inline puzzle_problem ToProblem(const Position& position, Metric metric, uint32_t flags = 0) {
  return {.struct_size = sizeof(puzzle_problem),
          .width = static_cast<uint32_t>(position.size.width),
          .height = static_cast<uint32_t>(position.size.height),
          .blank_home = static_cast<uint32_t>(position.blank_home),
          .cells = position.cells.data(),
          .flags = flags | FeaturesOf(position, metric),
          .goal = position.has_classes() ? position.goal.data() : nullptr};
}

}  // namespace puzzle
