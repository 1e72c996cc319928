#include "engines/idastar/catalog.h"

#include <cmath>

#include "engines/patterns/partition_choice.h"

namespace puzzle {
namespace {

constexpr double kSecondsToLoadByte = 1e-9;
constexpr double kSecondsToBuildByte = 40e-9;
constexpr double kSecondsForAnyTable = 2e-3;
// Tables are built in the background and kept on disk, so they are asked for well before searching
// without them has cost as much as they do.
constexpr double kShareOfCost = 0.1;

// A deeper automaton leaves fewer nodes, but takes more of the cache from short searches.
constexpr size_t kQuickStringsPerCell = 4'000;
size_t StrongStringsPerCell(Size size) { return size.cells() <= 16 ? 30'000 : 500'000; }

std::deque<Tier>* MakeTiers(Size size, int blank_home) {
  auto* tiers = new std::deque<Tier>;
  const int tiles = size.cells() - 1;
  if (tiles <= kMaxPatternTiles) {
    tiers->emplace_back(size, blank_home, tiles, 0);
  } else {
    const int strong = MaxPatternTiles(size);
    tiers->emplace_back(size, blank_home, strong - 2, kQuickStringsPerCell);
    tiers->emplace_back(size, blank_home, strong, StrongStringsPerCell(size));
  }
  return tiers;
}

}  // namespace

puzzle_table_mode Demand::Add(double seconds) {
  const double before = seconds_.fetch_add(seconds);
  const auto earns = [&](double cost) {
    const double price = kShareOfCost * cost;
    return std::floor(before / price) != std::floor((before + seconds) / price);
  };
  if (earns(seconds_to_build_)) return PUZZLE_TABLE_BUILD;
  return earns(seconds_to_load_) ? PUZZLE_TABLE_LOAD : PUZZLE_TABLE_PEEK;
}

Tier::Entry::Entry(const Partition& partition, double seconds_to_load, double seconds_to_build)
    : layout(partition),
      spec(TableSpec::ForPartition(partition, layout)),
      symmetries(partition.Views()),
      demand(seconds_to_load, seconds_to_build) {}

Tier::Tier(Size size, int blank_home, int max_tiles, size_t strings_per_cell,
           std::vector<Partition> partitions)
    : size_(size),
      blank_home_(blank_home),
      max_tiles_(max_tiles),
      cohorts_(TableSpec::ForCohorts(size, max_tiles)),
      automaton_(TableSpec::ForAutomaton(size, strings_per_cell)),
      demand_(kSecondsForAnyTable + RoughBytes() * kSecondsToLoadByte, SecondsToBuild()),
      partitions_(std::move(partitions)) {}

// The exact size needs the cohorts counted, which an easy board should not wait for.
double Tier::RoughBytes() const {
  const double regions = 1.5;
  const double patterns = (size_.cells() - 1.0) / max_tiles_;
  return CountCellSets(size_.cells(), max_tiles_) * regions * Factorial(max_tiles_) * patterns / 8;
}

double Tier::SecondsToBuild() const {
  return kSecondsForAnyTable + RoughBytes() * kSecondsToBuildByte;
}

std::deque<Tier::Entry>& Tier::Entries() {
  std::call_once(chosen_, [&] {
    if (partitions_.empty()) partitions_ = ChoosePartitions(size_, blank_home_, max_tiles_);
    for (const Partition& partition : partitions_) {
      // Each further partition gains less, so it takes more to earn.
      const double rank = 1 + 4.0 * entries_.size();
      entries_.emplace_back(partition, rank * RoughBytes() * kSecondsToLoadByte,
                            rank * SecondsToBuild());
    }
  });
  return entries_;
}

std::optional<PatternTable> Tier::PeekExact(Host host) {
  const uint32_t* cohorts = cohorts_.Get(host, PUZZLE_TABLE_PEEK);
  if (cohorts == nullptr) return std::nullopt;
  const Entry& entry = Entries().front();
  const uint32_t* words = entry.spec.Get(host, PUZZLE_TABLE_PEEK);
  if (words == nullptr) return std::nullopt;
  return PatternTable{&entry.layout, CohortIndex(size_, cohorts), words};
}

bool Tier::AddViews(Host host, const Entry& entry, const uint32_t* cohorts, puzzle_table_mode mode,
                    std::vector<View>& views) const {
  const uint32_t* words = entry.spec.Get(host, mode);
  if (words == nullptr) return false;
  views.reserve(views.size() + entry.symmetries.size());
  for (const Symmetry symmetry : entry.symmetries) {
    views.push_back({{&entry.layout, CohortIndex(size_, cohorts), words}, symmetry});
  }
  return true;
}

std::optional<Tables> Tier::Get(Host host, puzzle_table_mode mode) {
  // The host holds whatever it returns until the call ends, so the large table is asked for last.
  const bool in_background = mode == PUZZLE_TABLE_LOAD || mode == PUZZLE_TABLE_BUILD;
  const uint32_t* cohorts = cohorts_.Get(host, mode);
  if (cohorts == nullptr && !in_background) return std::nullopt;
  Tables tables{Automaton(IsExact() ? nullptr : automaton_.Get(host, mode))};
  const bool has_automaton = IsExact() || tables.automaton.words() != nullptr;
  if (!has_automaton && !in_background) return std::nullopt;
  const bool has_views = AddViews(host, Entries().front(), cohorts, mode, tables.views);
  if (cohorts == nullptr || !has_automaton || !has_views) return std::nullopt;
  return tables;
}

bool Tier::Miss(Host host, double seconds) { return Get(host, demand_.Add(seconds)).has_value(); }

std::vector<View> Tier::AllViews(Host host, double seconds) {
  const uint32_t* cohorts = cohorts_.Get(host, PUZZLE_TABLE_PEEK);
  std::vector<View> views;
  for (Entry& entry : Entries()) AddViews(host, entry, cohorts, entry.demand.Add(seconds), views);
  return views;
}

bool Tier::Prepare(Host host) {
  if (!Get(host, PUZZLE_TABLE_WAIT)) return false;
  for (const Entry& entry : Entries()) {
    if (entry.spec.Get(host, PUZZLE_TABLE_WAIT) == nullptr) break;
  }
  return true;
}

std::deque<Tier>& TiersFor(Size size, int blank_home) {
  // Never destroyed: a host may still be filling a table while the process exits.
  static auto& none = *new std::deque<Tier>;
  if (!HasTables(size)) return none;
  struct Slot {
    std::once_flag made;
    std::deque<Tier>* tiers = nullptr;
  };
  constexpr int kSides = kMaxTableCells / 2 + 1;
  static Slot slots[kSides][kSides][kMaxTableCells];
  Slot& slot = slots[size.width][size.height][blank_home];
  std::call_once(slot.made, [&] { slot.tiers = MakeTiers(size, blank_home); });
  return *slot.tiers;
}

}  // namespace puzzle
