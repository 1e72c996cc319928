#include "engines/colouring/catalog.h"

#include <absl/cleanup/cleanup.h>
#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engines/colouring/table_builder.h"

namespace puzzle::colouring {
namespace {

// Every key ends in this number. Raise it whenever the bytes of any table would change.
constexpr int kFormat = 1;

// Rough figures for one thread.
constexpr double kSecondsPerTable = 1e-3, kSecondsToLoadByte = 2e-10, kSecondsToBuildByte = 1.2e-7;
constexpr double kSecondsBeforeChoosing = 1e-3;

std::string KeyOf(const Colouring& colouring) {
  const std::span counts = std::span(colouring.counts).subspan(1, colouring.colours - 1);
  return fmt::format("{}.{}.{}.{}.{:x}.v{}", colouring.size.ToString(),
                     kMetricNames[static_cast<int>(colouring.metric)], colouring.Drawing(),
                     fmt::join(counts, "-"), colouring.blank_homes, kFormat);
}

}  // namespace

std::shared_ptr<Catalog> Catalog::Of(const Colouring& problem) {
  constexpr size_t kMaxCatalogs = 64;
  struct Recent {
    std::mutex mutex;
    // When the newer is full it becomes the older, so the least recently used are dropped.
    absl::flat_hash_map<Colouring, std::shared_ptr<Catalog>> newer, older;
  };
  // It is never destroyed, because searches may still run while the process exits.
  static Recent& recent = *new Recent;
  const std::scoped_lock lock(recent.mutex);
  if (const auto found = recent.newer.find(problem); found != recent.newer.end())
    return found->second;
  const auto old = recent.older.extract(problem);
  auto catalog = old ? old.mapped() : std::make_shared<Catalog>(problem);
  if (recent.newer.size() == kMaxCatalogs) recent.older = std::exchange(recent.newer, {});
  return recent.newer[problem] = std::move(catalog);
}

Catalog::Table::Table(const Colouring& problem, ColourMap map)
    : colouring(problem.Merged(map)),
      ranking(Graph(colouring)),
      view(ranking, map, problem.colours),
      key(KeyOf(colouring)),
      description(fmt::format("{} in {}, with {} colours{}", problem.size.ToString(),
                              kMetricNames[static_cast<int>(problem.metric)], colouring.colours - 1,
                              colouring == problem ? ", exact" : "")),
      loading(kSecondsPerTable + kSecondsToLoadByte * ranking.bytes(), INFINITY),
      building(INFINITY, kSecondsPerTable + kSecondsToBuildByte * ranking.bytes()) {}

const uint32_t* Catalog::Table::Get(Host host, puzzle_table_mode mode) const {
  const auto fill = [](const void* argument, const puzzle_host* builder, void* bytes) {
    return Guarded(builder, [&] {
      FillTable(*static_cast<const Colouring*>(argument), Host(builder),
                static_cast<uint32_t*>(bytes));
    });
  };
  const puzzle_table table{sizeof(table), key.c_str(), description.c_str(), ranking.bytes(),
                           fill,          &colouring,  sizeof(colouring)};
  return static_cast<const uint32_t*>(host.Table(table, mode));
}

void Catalog::Choose(Host host) {
  if (is_chosen_) return;
  // A poll may pause this thread, so none must be made inside call_once.
  const std::vector<ColourMap> maps = ChooseColourings(graph_.colouring(), [&] { host.Poll(); });
  std::call_once(filled_, [&] {
    tables_.clear();
    for (const ColourMap& map : maps) tables_.emplace_back(graph_.colouring(), map);
    is_chosen_ = true;
  });
}

size_t Catalog::FirstNeeded() const {
  return tables_.size() -
         std::min<size_t>(tables_.size(), HasExactTable(graph_.colouring()) ? 1 : kMaxViews);
}

HeldTables Catalog::Peek(Host host) {
  HeldTables held{.missing = is_chosen_ ? 0 : 1};
  if (held.missing > 0) return held;
  for (size_t i = tables_.size();
       i-- > 0 && held.heuristics.size() < kMaxViews && !held.is_exact;) {
    const uint32_t* words = tables_[i].Get(host, PUZZLE_TABLE_PEEK);
    held.missing += words == nullptr;
    if (words == nullptr) continue;
    held.heuristics.push_back({&tables_[i].view, words});
    held.is_exact = tables_[i].colouring == graph_.colouring();
  }
  std::ranges::reverse(held.heuristics);
  return held;
}

bool Catalog::Charge(Host host, const HeldTables& held, double seconds) {
  if (held.missing == 0) return false;
  if (!is_chosen_) {
    if (seconds_unchosen_.fetch_add(seconds) < kSecondsBeforeChoosing ||
        is_choosing_.exchange(true))
      return false;
    const absl::Cleanup done = [&] { is_choosing_ = false; };
    Choose(host);
  }
  // Tables on disk are loaded from the strongest down, until there are enough.
  size_t first_useful = tables_.size();
  for (int views = 0; first_useful > 0 && views < kMaxViews;) {
    Table& table = tables_[--first_useful];
    if (table.Get(host, table.loading.Charge(seconds)))
      views += table.colouring == graph_.colouring() ? kMaxViews : 1;
  }
  // They are built one at a time, from the quickest up.
  const auto is_missing = [&](const Table& table) { return !table.Get(host, PUZZLE_TABLE_PEEK); };
  const auto next = std::find_if(tables_.begin() + first_useful, tables_.end(), is_missing);
  if (next != tables_.end()) next->Get(host, next->building.Charge(seconds));
  return !std::ranges::equal(Peek(host).heuristics, held.heuristics, {}, &Heuristic::view,
                             &Heuristic::view);
}

bool Catalog::Prepare(Host host) {
  Choose(host);
  return std::all_of(tables_.begin() + FirstNeeded(), tables_.end(), [&](const Table& table) {
    return table.Get(host, PUZZLE_TABLE_WAIT) != nullptr;
  });
}

}  // namespace puzzle::colouring
