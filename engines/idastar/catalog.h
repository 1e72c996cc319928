// Says which tables each size has, and describes them to the host.
#pragma once

#include <climits>
#include <deque>
#include <map>
#include <optional>

#include "engines/api/acquisition.h"
#include "engines/idastar/view.h"

namespace puzzle::idastar {

// Describes one table. Once a host has seen it, it must stay for as long as the engine is loaded.
struct TableSpec {
  std::string key;
  std::string description;
  uint64_t bytes;
  std::function<void(Host host, void* bytes)> fill;

  // Returns what Host::Table does.
  const uint8_t* Get(Host host, puzzle_table_mode mode) const;
};

using Views = absl::InlinedVector<View, 2>;

// The host keeps these tables until the call that got them ends.
struct TierTables {
  Automaton automaton;  // An exact tier has no automaton.
  Views views;          // These are the first one or two views.
};

// A tier is the tables of one size and strength: a cohort index, an automaton, and the patterns of
// the views for each home of the blank. A search needs only the first view of its home. It is
// thread-safe, and must stay as long as a TableSpec.
class Tier {
 public:
  static constexpr int kAllViews = INT_MAX;

  // Without `partitions`, it chooses those of each home when they are first needed. With them, a
  // home may have no view. `max_tiles` must be from 3 to MaxPatternTiles.
  Tier(Size size, int max_tiles, size_t strings_per_cell,
       std::vector<patterns::Partition> partitions = {});

  // In an exact tier one pattern holds every tile, so the table gives solutions without a search.
  bool IsExact() const { return max_tiles_ == size_.cells() - 1; }
  TableAcquisition& acquisition(int blank_home) { return homes_[blank_home].acquisition; }

  // Asks for the tables that a search needs, and returns them if the host has all of them.
  std::optional<TierTables> Get(Host host, int blank_home, puzzle_table_mode mode);
  // Returns those of a home's first `count` views that are in memory, for a search that holds the
  // tables of any home. It charges `seconds` to the acquisition of each.
  Views CollectViews(const TierTables& held, Host host, int blank_home, int count, double seconds);
  // Waits for the tables of this home and then of the others, which backward searches read, until
  // the host refuses one. Returns whether a search can use the tier.
  bool Prepare(Host host, int blank_home);

 private:
  struct PatternEntry {
    explicit PatternEntry(const patterns::PatternShape& shape);

    Pattern pattern;
    TableSpec spec;
  };
  struct ViewEntry {
    ViewEntry(Tier& tier, const patterns::Partition& partition, int rank);
    std::optional<View> Get(Host host, CohortIndex index, puzzle_table_mode mode) const;

    std::vector<const TableSpec*> specs;  // There is one for each pattern.
    ViewLayout layout;
    TableAcquisition acquisition;
  };
  struct Home {
    Home(Size size, int max_tiles);

    TableAcquisition acquisition;  // This is for what Get needs.
    std::once_flag chosen;
    std::deque<ViewEntry> views;
  };

  std::deque<ViewEntry>& ViewsOf(int blank_home);
  const PatternEntry& FindPattern(const patterns::PatternShape& shape);

  const Size size_;
  const int max_tiles_;
  const TableSpec index_;
  const TableSpec automaton_;
  const std::vector<patterns::Partition> given_partitions_;
  std::deque<Home> homes_;
  std::mutex mutex_;  // It guards `patterns_`.
  std::map<patterns::PatternShape, PatternEntry> patterns_;
};

// Returns the tiers for a size, the weakest first, or none if the size has no tables. They last as
// long as the process. It is thread-safe.
std::deque<Tier>& TiersFor(Size size);

}  // namespace puzzle::idastar
