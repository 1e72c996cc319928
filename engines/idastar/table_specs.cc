#include "engines/idastar/table_specs.h"

#include <fmt/core.h>

#include "engines/patterns/automaton.h"
#include "engines/patterns/table_builder.h"

namespace puzzle {
namespace {

// Part of every key. Raise it whenever the bytes of any table would change.
constexpr int kFormat = 2;

class PluginBuildHost final : public BuildHost {
 public:
  explicit PluginBuildHost(Host host) : host_(host) {}

  bool Poll() override { return host_.Poll(); }
  void ReportProgress(double fraction) override { host_.ReportProgress(fraction); }
  void ParallelFor(size_t count, const std::function<void(size_t)>& task) override {
    host_.ParallelFor(count, [&](uint64_t index, int) { task(index); });
  }
  bool Reserve(size_t bytes) override { return host_.Reserve(bytes); }
  void Release(size_t bytes) override { host_.Release(bytes); }

 private:
  Host host_;
};

}  // namespace

TableSpec TableSpec::ForCohorts(Size size, int max_tiles) {
  return {fmt::format("{}.cohorts-{}.v{}", size.ToString(), max_tiles, kFormat),
          fmt::format("{} index of {}-tile patterns", size.ToString(), max_tiles),
          CohortIndex::Words(size, max_tiles) * sizeof(uint32_t),
          [=](BuildHost& host, void* bytes) {
            CohortIndex::Fill(size, max_tiles, host, static_cast<uint32_t*>(bytes));
          }};
}

TableSpec TableSpec::ForAutomaton(Size size, size_t strings_per_cell) {
  return {fmt::format("{}.automaton-{}.v{}", size.ToString(), strings_per_cell, kFormat),
          fmt::format("{} duplicate moves", size.ToString()),
          Automaton::Words(size, strings_per_cell) * sizeof(uint32_t),
          [=](BuildHost& host, void* bytes) {
            Automaton::Fill(size, strings_per_cell, host, static_cast<uint32_t*>(bytes));
          }};
}

TableSpec TableSpec::ForPartition(const Partition& partition, const TableLayout& layout) {
  std::string sizes;
  for (const Pattern& pattern : layout.patterns()) {
    sizes += fmt::format("{}{}", sizes.empty() ? "" : "-", pattern.tiles);
  }
  const std::string size = partition.size().ToString();
  return {fmt::format("{}.patterns.{}.v{}", size, partition.Drawing(), kFormat),
          fmt::format("{} patterns of {} tiles", size, sizes), layout.bytes(),
          [&layout](BuildHost& host, void* bytes) {
            FillPatternTable(layout, host, static_cast<uint64_t*>(bytes));
          }};
}

TableSpec::TableSpec(std::string key, std::string description, uint64_t bytes, Fill fill)
    : key_(std::move(key)),
      description_(std::move(description)),
      bytes_(bytes),
      fill_(std::move(fill)) {}

const uint32_t* TableSpec::Get(Host host, puzzle_table_mode mode) const {
  const auto fill = [](const void* spec, const puzzle_host* builder, void* bytes) {
    return Guarded(builder, [&] {
      PluginBuildHost build_host{Host(builder)};
      static_cast<const TableSpec*>(spec)->fill_(build_host, bytes);
    });
  };
  const puzzle_table table{sizeof(table), key_.c_str(), description_.c_str(), bytes_, fill, this};
  return static_cast<const uint32_t*>(host.Table(table, mode));
}

}  // namespace puzzle
