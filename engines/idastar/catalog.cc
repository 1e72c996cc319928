#include "engines/idastar/catalog.h"

#include <fmt/format.h>

namespace puzzle::idastar {
namespace {

// Every key ends in this number. Raise it whenever the bytes of any table would change.
constexpr int kFormat = 3;

// `rank` counts the views of the same home that are better than this one. The constants are rough
// figures for one thread, with no measurement in the repository. A table's exact size would need
// its cohorts counted, which an easy board should not wait for.
TableAcquisition AcquisitionOf(Size size, int max_tiles, int rank = 0) {
  constexpr double kSecondsPerView = 2e-3, kSecondsToLoadByte = 1e-9, kSecondsToBuildByte = 40e-9;
  constexpr double kRegionsPerCellSet = 1.5;
  constexpr int kMostDistinctPatterns = 4;  // The others of a large board are mirror images.
  constexpr double kCostPerRank = 1;        // Each further view gains less, so it counts as dearer.
  const double cohorts = patterns::CountCellSets(size.cells(), max_tiles) * kRegionsPerCellSet;
  const double tables = std::min<double>((size.cells() - 1.0) / max_tiles, kMostDistinctPatterns);
  const double bytes = cohorts * patterns::Factorial(max_tiles) * tables / 8;
  return {(1 + kCostPerRank * rank) * (kSecondsPerView + bytes * kSecondsToLoadByte),
          (1 + kCostPerRank * rank) * (kSecondsPerView + bytes * kSecondsToBuildByte)};
}

// Such a request goes on to all tables, even though the first has not arrived.
bool IsInBackground(puzzle_table_mode mode) {
  return mode == PUZZLE_TABLE_LOAD || mode == PUZZLE_TABLE_BUILD;
}

TableSpec IndexSpec(Size size, int max_tiles) {
  return {fmt::format("{}.cohorts-{}.v{}", size.ToString(), max_tiles, kFormat),
          fmt::format("{} index of {}-tile patterns", size.ToString(), max_tiles),
          CohortIndex::Bytes(size, max_tiles), [=](Host host, void* bytes) {
            CohortIndex::Fill(size, max_tiles, host, static_cast<uint8_t*>(bytes));
          }};
}

TableSpec AutomatonSpec(Size size, size_t strings_per_cell) {
  return {fmt::format("{}.automaton-{}.v{}", size.ToString(), strings_per_cell, kFormat),
          fmt::format("{} duplicate moves", size.ToString()),
          Automaton::Words(size, strings_per_cell) * sizeof(uint32_t), [=](Host host, void* bytes) {
            Automaton::Fill(size, strings_per_cell, host, static_cast<uint32_t*>(bytes));
          }};
}

std::deque<Tier>* MakeTiers(Size size) {
  // An automaton from more strings prunes more, but takes more of the cache from short searches,
  // and longer to build. These sizes are rough choices, with no measurement in the repository.
  constexpr size_t kQuickStrings = 4'000;
  const int cells = size.cells();
  const size_t strong_strings = cells <= 16 ? 30'000 : cells <= 25 ? 500'000 : 100'000;
  const int strong_tiles = patterns::MaxPatternTiles(size);
  auto* tiers = new std::deque<Tier>;
  if (cells - 1 <= strong_tiles) {
    tiers->emplace_back(size, cells - 1, 0);
  } else {
    tiers->emplace_back(size, patterns::QuickPatternTiles(size), kQuickStrings);
    tiers->emplace_back(size, strong_tiles, strong_strings);
  }
  return tiers;
}

}  // namespace

const uint8_t* TableSpec::Get(Host host, puzzle_table_mode mode) const {
  const auto run_fill = [](const void* argument, const puzzle_host* builder, void* bytes) {
    const TableSpec& spec = *static_cast<const TableSpec*>(argument);
    return Guarded(builder, [&] { spec.fill(Host(builder), bytes); });
  };
  const puzzle_table table{sizeof(table), key.c_str(), description.c_str(), bytes, run_fill, this};
  return static_cast<const uint8_t*>(host.Table(table, mode));
}

Tier::PatternEntry::PatternEntry(const patterns::PatternShape& shape)
    : pattern(shape),
      spec{fmt::format("{}.pattern.{}.v{}", shape.size.ToString(), shape.Drawing(), kFormat),
           fmt::format("{} pattern of {} tiles", shape.size.ToString(), pattern.tiles()),
           pattern.bytes(), [this](Host host, void* bytes) {
             FillPatternTable(pattern, host, static_cast<uint64_t*>(bytes));
           }} {}

Tier::ViewEntry::ViewEntry(Tier& tier, const patterns::Partition& partition, int rank)
    : layout(partition,
             [&](const patterns::PatternShape& shape) -> const Pattern& {
               const PatternEntry& entry = tier.FindPattern(shape);
               specs.push_back(&entry.spec);
               return entry.pattern;
             }),
      acquisition(AcquisitionOf(tier.size_, tier.max_tiles_, rank)) {}

std::optional<View> Tier::ViewEntry::Get(Host host, CohortIndex index,
                                         puzzle_table_mode mode) const {
  View view{&layout, index};
  bool is_whole = true;
  for (size_t p = 0; p < specs.size() && (is_whole || IsInBackground(mode)); ++p) {
    view.tables[p] = specs[p]->Get(host, mode);
    is_whole &= view.tables[p] != nullptr;
  }
  return is_whole ? std::optional(view) : std::nullopt;
}

Tier::Tier(Size size, int max_tiles, size_t strings_per_cell,
           std::vector<patterns::Partition> partitions)
    : size_(size),
      max_tiles_(max_tiles),
      index_(IndexSpec(size, max_tiles)),
      automaton_(AutomatonSpec(size, strings_per_cell)),
      given_partitions_(std::move(partitions)) {
  for (int home = 0; home < size.cells(); ++home) homes_.emplace_back(size, max_tiles);
}

Tier::Home::Home(Size size, int max_tiles) : acquisition(AcquisitionOf(size, max_tiles)) {}

const Tier::PatternEntry& Tier::FindPattern(const patterns::PatternShape& shape) {
  const std::scoped_lock lock(mutex_);
  return patterns_.try_emplace(shape, shape).first->second;
}

std::deque<Tier::ViewEntry>& Tier::ViewsOf(int blank_home) {
  Home& home = homes_[blank_home];
  std::call_once(home.chosen, [&] {
    std::deque<ViewEntry> views;
    for (const patterns::Partition& partition :
         given_partitions_.empty() ? patterns::ChoosePartitions(size_, blank_home, max_tiles_)
                                   : given_partitions_) {
      if (partition.blank_home() == blank_home) views.emplace_back(*this, partition, views.size());
    }
    home.views.swap(views);
  });
  return home.views;
}

std::optional<TierTables> Tier::Get(Host host, int blank_home, puzzle_table_mode mode) {
  // The patterns need these counts. They are made first, because nothing may poll inside call_once.
  for (int tiles = max_tiles_; tiles > 0 && mode != PUZZLE_TABLE_PEEK; --tiles) {
    if (patterns::CountCohorts(size_, tiles, host) == 0) return std::nullopt;
  }
  // The host holds whatever it returns until the call ends, so the large tables are asked for last.
  const uint8_t* index_bytes = index_.Get(host, mode);
  if (index_bytes == nullptr && !IsInBackground(mode)) return std::nullopt;
  const uint8_t* automaton = IsExact() ? nullptr : automaton_.Get(host, mode);
  const bool has_automaton = IsExact() || automaton != nullptr;
  if (!has_automaton && !IsInBackground(mode)) return std::nullopt;

  const CohortIndex index(size_, max_tiles_, index_bytes);
  const std::deque<ViewEntry>& views = ViewsOf(blank_home);
  const std::optional<View> first = views.at(0).Get(host, index, mode);
  if (index_bytes == nullptr || !has_automaton || !first) return std::nullopt;
  TierTables tables{Automaton(reinterpret_cast<const uint32_t*>(automaton)), {*first}};
  if (views.size() == 1) return tables;
  if (const auto second = views[1].Get(host, index, PUZZLE_TABLE_PEEK)) {
    tables.views.push_back(*second);
  }
  return tables;
}

Views Tier::CollectViews(const TierTables& held, Host host, int blank_home, int count,
                         double seconds) {
  Views views;
  for (ViewEntry& entry : ViewsOf(blank_home) | std::views::take(count)) {
    const auto view = entry.Get(host, held.views.front().index, entry.acquisition.Charge(seconds));
    if (view) views.push_back(*view);
  }
  return views;
}

bool Tier::Prepare(Host host, int blank_home) {
  const std::optional<TierTables> tables = Get(host, blank_home, PUZZLE_TABLE_WAIT);
  if (!tables) return false;
  for (int i = 0; i < size_.cells() && !IsExact(); ++i) {
    for (const ViewEntry& entry : ViewsOf((blank_home + i) % size_.cells())) {
      if (!entry.Get(host, tables->views.front().index, PUZZLE_TABLE_WAIT)) return true;
    }
  }
  return true;
}

std::deque<Tier>& TiersFor(Size size) {
  // Tiers are never destroyed, because a host may still be filling a table while the process exits.
  static auto& none = *new std::deque<Tier>;
  if (!patterns::HasTables(size)) return none;
  struct Lazy {
    std::once_flag made;
    std::deque<Tier>* tiers = nullptr;
  };
  static Lazy all[patterns::kMaxTableSide + 1][patterns::kMaxTableSide + 1];
  Lazy& lazy = all[size.width][size.height];
  std::call_once(lazy.made, [&] { lazy.tiers = MakeTiers(size); });
  return *lazy.tiers;
}

}  // namespace puzzle::idastar
