#include "engines/idastar/catalog.h"

#include <fmt/format.h>

namespace puzzle::idastar {
namespace {

// Every key ends in this number. Raise it whenever the bytes of any table would change.
constexpr int kFormat = 2;

// `rank` counts the partitions of the same tier that are better than this one. The constants are
// rough figures for one thread, with no measurement in the repository. A table's exact size would
// need its cohorts counted, which an easy board should not wait for.
TableAcquisition AcquisitionOf(Size size, int max_tiles, int rank = 0) {
  constexpr double kSecondsPerTable = 2e-3, kSecondsToLoadByte = 1e-9, kSecondsToBuildByte = 40e-9;
  constexpr double kRegionsPerCellSet = 1.5;
  constexpr double kCostPerRank = 4;  // Each further partition gains less, so it counts as dearer.
  const double cohorts = patterns::CountCellSets(size.cells(), max_tiles) * kRegionsPerCellSet;
  const double pattern_count = (size.cells() - 1.0) / max_tiles;
  const double bytes = cohorts * patterns::Factorial(max_tiles) * pattern_count / 8;
  return {(1 + kCostPerRank * rank) * (kSecondsPerTable + bytes * kSecondsToLoadByte),
          (1 + kCostPerRank * rank) * (kSecondsPerTable + bytes * kSecondsToBuildByte)};
}

TableSpec IndexSpec(Size size, int max_tiles) {
  return {fmt::format("{}.cohorts-{}.v{}", size.ToString(), max_tiles, kFormat),
          fmt::format("{} index of {}-tile patterns", size.ToString(), max_tiles),
          CohortIndex::Words(size, max_tiles) * sizeof(uint32_t),
          std::bind_front(CohortIndex::Fill, size, max_tiles)};
}

TableSpec AutomatonSpec(Size size, size_t strings_per_cell) {
  return {fmt::format("{}.automaton-{}.v{}", size.ToString(), strings_per_cell, kFormat),
          fmt::format("{} duplicate moves", size.ToString()),
          Automaton::Words(size, strings_per_cell) * sizeof(uint32_t),
          std::bind_front(Automaton::Fill, size, strings_per_cell)};
}

TableSpec PartitionSpec(const patterns::Partition& partition, const patterns::TableLayout& layout) {
  std::string sizes;
  for (const Pattern& pattern : layout.patterns()) {
    sizes += fmt::format("{}{}", sizes.empty() ? "" : "-", pattern.tiles);
  }
  const std::string size = partition.size().ToString();
  return {fmt::format("{}.patterns.{}.v{}", size, partition.Drawing(), kFormat),
          fmt::format("{} patterns of {} tiles", size, sizes), layout.bytes(),
          [&layout](Host host, uint32_t* words) {
            FillPatternTable(layout, host, reinterpret_cast<uint64_t*>(words));
          }};
}

std::deque<Tier>* MakeTiers(Size size, int blank_home) {
  // An automaton from more strings prunes more, but takes more of the cache from short searches.
  // These sizes are rough choices, with no measurement in the repository.
  constexpr size_t kQuickStrings = 4'000;
  const size_t strong_strings = size.cells() <= 16 ? 30'000 : 500'000;
  auto* tiers = new std::deque<Tier>;
  const int tiles = size.cells() - 1;
  if (tiles <= patterns::kMaxPatternTiles) {
    tiers->emplace_back(size, blank_home, tiles, 0);
  } else {
    tiers->emplace_back(size, blank_home, patterns::MaxPatternTiles(size) - 2, kQuickStrings);
    tiers->emplace_back(size, blank_home, patterns::MaxPatternTiles(size), strong_strings);
  }
  return tiers;
}

}  // namespace

const uint32_t* TableSpec::Get(Host host, puzzle_table_mode mode) const {
  const auto run_fill = [](const void* argument, const puzzle_host* builder, void* words) {
    const TableSpec& spec = *static_cast<const TableSpec*>(argument);
    return Guarded(builder, [&] { spec.fill(Host(builder), static_cast<uint32_t*>(words)); });
  };
  const puzzle_table table{sizeof(table), key.c_str(), description.c_str(), bytes, run_fill, this};
  return static_cast<const uint32_t*>(host.Table(table, mode));
}

Tier::PartitionTable::PartitionTable(const patterns::Partition& partition, int rank)
    : layout(partition),
      symmetries(partition.DistinctSymmetries()),
      spec(PartitionSpec(partition, layout)),
      acquisition(AcquisitionOf(partition.size(), partition.max_tiles(), rank)) {}

void Tier::PartitionTable::AddViews(CohortIndex index, const uint32_t* words, Views& views) const {
  for (const Symmetry symmetry : symmetries) views.push_back({{&layout, index, words}, symmetry});
}

Tier::Tier(Size size, int blank_home, int max_tiles, size_t strings_per_cell,
           std::vector<patterns::Partition> partitions)
    : size_(size),
      blank_home_(blank_home),
      max_tiles_(max_tiles),
      index_(IndexSpec(size, max_tiles)),
      automaton_(AutomatonSpec(size, strings_per_cell)),
      acquisition_(AcquisitionOf(size, max_tiles)),
      partitions_(std::move(partitions)) {}

std::deque<Tier::PartitionTable>& Tier::PartitionTables() {
  std::call_once(chosen_, [&] {
    if (partitions_.empty())
      partitions_ = patterns::ChoosePartitions(size_, blank_home_, max_tiles_);
    for (size_t rank = partition_tables_.size(); rank < partitions_.size(); ++rank) {
      partition_tables_.emplace_back(partitions_[rank], rank);
    }
  });
  return partition_tables_;
}

std::optional<TierTables> Tier::Get(Host host, puzzle_table_mode mode) {
  // The layouts need this count. It is made first, because nothing may poll inside call_once.
  if (mode != PUZZLE_TABLE_PEEK && patterns::CountCohorts(size_, max_tiles_, host) == 0) return {};
  // The host holds whatever it returns until the call ends, so the large table is asked for last.
  const bool in_background = mode == PUZZLE_TABLE_LOAD || mode == PUZZLE_TABLE_BUILD;
  const uint32_t* index = index_.Get(host, mode);
  if (index == nullptr && !in_background) return std::nullopt;
  TierTables tables{Automaton(IsExact() ? nullptr : automaton_.Get(host, mode))};
  const bool has_automaton = IsExact() || tables.automaton.words() != nullptr;
  if (!has_automaton && !in_background) return std::nullopt;
  const PartitionTable& first = PartitionTables().front();
  const uint32_t* words = first.spec.Get(host, mode);
  if (index == nullptr || !has_automaton || words == nullptr) return std::nullopt;
  first.AddViews(CohortIndex(size_, index), words, tables.views);
  return tables;
}

Views Tier::CollectViews(const TierTables& held, Host host, double seconds) {
  Views views = held.views;
  for (size_t rank = 1; rank < PartitionTables().size(); ++rank) {
    PartitionTable& table = partition_tables_[rank];
    const uint32_t* words = table.spec.Get(host, table.acquisition.Charge(seconds));
    if (words != nullptr) table.AddViews(held.views.front().table.cohorts, words, views);
  }
  return views;
}

bool Tier::Prepare(Host host) {
  if (!Get(host, PUZZLE_TABLE_WAIT)) return false;
  for (const PartitionTable& table : PartitionTables()) {
    if (table.spec.Get(host, PUZZLE_TABLE_WAIT) == nullptr) break;
  }
  return true;
}

std::deque<Tier>& TiersFor(Size size, int blank_home) {
  // Tiers are never destroyed, because a host may still be filling a table while the process exits.
  static auto& none = *new std::deque<Tier>;
  if (!patterns::HasTables(size)) return none;
  constexpr int kSides = patterns::kMaxTableCells / 2 + 1;
  struct Lazy {
    std::once_flag made;
    std::deque<Tier>* tiers = nullptr;
  };
  static Lazy all[kSides][kSides][patterns::kMaxTableCells];
  Lazy& lazy = all[size.width][size.height][blank_home];
  std::call_once(lazy.made, [&] { lazy.tiers = MakeTiers(size, blank_home); });
  return *lazy.tiers;
}

}  // namespace puzzle::idastar
