// Finds and loads the engines.
#pragma once

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <string_view>
#include <vector>

#include "engines/api/puzzle_engine.h"

namespace puzzle::daemon {

using Engine = puzzle_engine;

// Copies a struct that a plugin gave, which may come from an older or a newer puzzle_engine.h. The
// fields that the plugin does not know are zero.
template <typename Struct>
Struct ReadAbiStruct(const Struct& plugins) {
  Struct ours = {};
  std::memcpy(&ours, &plugins, std::min<size_t>(sizeof(ours), plugins.struct_size));
  return ours;
}

// Const access is thread-safe. Plugins are never unloaded.
class Registry {
 public:
  // Loads each *.so of `folder`. One that is unfit is skipped, with a line in the log.
  explicit Registry(const std::filesystem::path& folder);

  // Adds an engine, before any is in use. Throws std::runtime_error if it is unfit.
  void Add(const puzzle_engine& entry);

  // In the order of their names.
  const std::vector<Engine>& engines() const { return engines_; }

  // Null for "auto" or an empty name. Throws Failure for an unknown one.
  const Engine* Find(std::string_view name) const;

 private:
  void Load(const std::filesystem::path& file);

  std::vector<Engine> engines_;
};

}  // namespace puzzle::daemon
