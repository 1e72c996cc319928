// Finds and loads the engines.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "engines/api/puzzle_engine.h"

namespace puzzle::daemon {

using Engine = puzzle_engine;

// Immutable, so thread-safe. Its engines stay loaded for as long as it lives.
class Registry {
 public:
  // Loads each *.so of `folder`. One that is unfit is skipped, with a line in the log.
  explicit Registry(const std::filesystem::path& folder);

  // In the order of their names.
  const std::vector<const Engine*>& engines() const { return engines_; }

  // Null for "auto" or an empty name. Throws Failure for an unknown one.
  const Engine* Find(std::string_view name) const;

 private:
  void Load(const std::filesystem::path& file);

  std::vector<std::shared_ptr<void>> libraries_;
  std::vector<const Engine*> engines_;
};

}  // namespace puzzle::daemon
