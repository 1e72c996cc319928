#include "engines/patterns/automaton.h"

#include <absl/container/flat_hash_map.h>

#include <array>
#include <numeric>

#include "engines/patterns/duplicates.h"

namespace puzzle::patterns {
namespace {

constexpr size_t kFirstRow = kMaxTableCells;  // The rows follow the initial states.
constexpr int kRefused = -1;
constexpr int kUnset = -2;

// A row holds the state that each move leads to. A machine begins with a row for each cell.
using Row = std::array<int, kMoves.size()>;
using Machine = BudgetVector<Row>;

// This cap is a rough choice. It sets the table's size, so it is part of the table's format.
size_t MaxStates(Size size, size_t strings_per_cell) {
  constexpr size_t kStringsPerState = 16;
  return size.cells() * (strings_per_cell / kStringsPerState + MoveString::kMaxLength);
}

// Makes the trie of as many of the shortest duplicates as fit. Leaving some out only prunes less.
Machine MakeTrie(Size size, const BudgetVector<MoveString>& duplicates, size_t max_states,
                 Host host) {
  constexpr Row kEmpty = {kUnset, kUnset, kUnset, kUnset};
  Machine trie(size.cells(), kEmpty, host);
  trie.reserve(max_states);
  size_t steps = 0;
  for (const MoveString& string : duplicates) {
    if (trie.size() + string.length > max_states || !GoesOn(host, ++steps)) break;
    int state = string.start;
    for (int i = 0; i + 1 < string.length; ++i) {
      const int move = static_cast<int>(string[i]);
      if (trie[state][move] == kUnset) {
        trie[state][move] = static_cast<int>(trie.size());
        trie.push_back(kEmpty);
      }
      state = trie[state][move];
    }
    trie[state][string.moves & 3] = kRefused;
  }
  return trie;
}

// This is Aho and Corasick's construction: a move that leaves the trie goes where it would from the
// longest suffix in the trie. Returns the states that can be reached, the shallowest first.
BudgetVector<int> FollowSuffixes(Size size, Machine& trie, Host host) {
  BudgetVector<int> queue(size.cells(), host);
  queue.reserve(trie.size());
  std::iota(queue.begin(), queue.end(), 0);
  BudgetVector<int> suffixes(trie.size(), host);
  for (size_t i = 0; i < queue.size() && GoesOn(host, i); ++i) {
    const int state = queue[i];
    for (const Move move : kMoves) {
      const int m = static_cast<int>(move);
      const int fallback =
          state < size.cells() ? size.Neighbor(state, move) : trie[suffixes[state]][m];
      int& next = trie[state][m];
      if (next == kUnset || fallback == kRefused) {
        next = fallback;
      } else if (next != kRefused) {
        suffixes[next] = fallback;
        queue.push_back(next);
      }
    }
  }
  return queue;
}

// Gives two states one number if they allow the same strings, so that more of the table stays in
// the cache. This is Moore's algorithm: it splits classes by their successors until none splits.
BudgetVector<int> Minimize(const Machine& machine, const BudgetVector<int>& states, Host host) {
  BudgetVector<int> classes(machine.size(), host);
  BudgetVector<int> refined(machine.size(), host);
  for (size_t count = 0;;) {
    absl::flat_hash_map<Row, int, absl::Hash<Row>, std::equal_to<>,
                        BudgetAllocator<std::pair<const Row, int>>>
        numbers(BucketsFor(states.size()), host);
    for (size_t i = 0; i < states.size(); ++i) {
      if (!GoesOn(host, i)) return classes;
      Row successors = machine[states[i]];
      for (int& next : successors) next = next == kRefused ? kRefused : classes[next];
      refined[states[i]] = numbers.try_emplace(successors, numbers.size()).first->second;
    }
    classes.swap(refined);
    if (std::exchange(count, numbers.size()) == numbers.size()) return classes;
  }
}

}  // namespace

size_t Automaton::Words(Size size, size_t strings_per_cell) {
  return kFirstRow + MaxStates(size, strings_per_cell) * kMoves.size();
}

void Automaton::Fill(Size size, size_t strings_per_cell, Host host, uint32_t* words) {
  const size_t max_states = MaxStates(size, strings_per_cell);
  Machine machine = MakeTrie(size, FindDuplicates(size, strings_per_cell, host), max_states, host);
  const BudgetVector<int> states = FollowSuffixes(size, machine, host);
  const BudgetVector<int> classes = Minimize(machine, states, host);
  if (!host.Poll()) return;

  const auto row_start = [&](int state) { return kFirstRow + classes[state] * kMoves.size(); };
  const auto encode = [&](int state) {
    State code = row_start(state) << kMoveBits;
    for (const Move move : kMoves) {
      if (machine[state][static_cast<int>(move)] != kRefused) code |= Bit(move);
    }
    return code;
  };
  for (int cell = 0; cell < size.cells(); ++cell) words[cell] = encode(cell);
  for (size_t i = 0; i < states.size() && GoesOn(host, i); ++i) {
    for (size_t move = 0; move < kMoves.size(); ++move) {
      const int next = machine[states[i]][move];
      if (next != kRefused) words[row_start(states[i]) + move] = encode(next);
    }
  }
}

}  // namespace puzzle::patterns
