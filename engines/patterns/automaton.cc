#include "engines/patterns/automaton.h"

#include <absl/container/flat_hash_map.h>

#include <array>
#include <numeric>
#include <vector>

#include "engines/patterns/duplicates.h"

namespace puzzle {
namespace {

constexpr size_t kFirstRow = 32;  // Past the start states, and on a cache line's boundary.
constexpr size_t kStepsPerPoll = 1 << 12;
constexpr int kRefused = -1;
constexpr int kUnset = -2;

// The state that each move leads to. A machine is a list of rows, and begins with one for each
// cell.
using Row = std::array<int, kMoves.size()>;
using Machine = std::vector<Row>;

size_t MaxStates(Size size, size_t strings_per_cell) {
  return size.cells() * (strings_per_cell / 16 + MoveString::kMaxLength);
}

// The prefixes of the duplicates, or of as many of the shortest as fit.
Machine MakeTrie(Size size, const std::vector<MoveString>& duplicates, size_t max_states,
                 BuildHost& host) {
  constexpr Row kEmpty = {kUnset, kUnset, kUnset, kUnset};
  Machine trie(size.cells(), kEmpty);
  size_t steps = 0;
  for (const MoveString& string : duplicates) {
    if (trie.size() + string.length > max_states) break;
    if (++steps % kStepsPerPoll == 0 && !host.Poll()) break;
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

// Aho and Corasick's construction: a move that leaves the trie goes where it would from the longest
// suffix that is in it. Returns the states that can be reached, the shallowest first.
std::vector<int> FollowSuffixes(Size size, Machine& trie, BuildHost& host) {
  std::vector<int> order(size.cells());
  std::iota(order.begin(), order.end(), 0);
  std::vector<int> suffixes(trie.size());
  for (size_t i = 0; i < order.size() && (i % kStepsPerPoll != 0 || host.Poll()); ++i) {
    const int state = order[i];
    for (const Move move : kMoves) {
      const int m = static_cast<int>(move);
      const int fallback =
          state < size.cells() ? size.Neighbor(state, move) : trie[suffixes[state]][m];
      int& next = trie[state][m];
      if (next == kUnset || fallback == kRefused) {
        next = fallback;
      } else if (next != kRefused) {
        suffixes[next] = fallback;
        order.push_back(next);
      }
    }
  }
  return order;
}

// Numbers the states so that two share a number if they allow the same strings, which keeps more of
// the table in the cache. Moore's method: split classes by their successors until none splits.
std::vector<int> MergeEqualStates(const Machine& machine, const std::vector<int>& states,
                                  BuildHost& host) {
  std::vector<int> classes(machine.size());
  std::vector<int> refined(machine.size());
  absl::flat_hash_map<Row, int> numbers;
  for (size_t count = 0;; count = numbers.size()) {
    numbers.erase(numbers.begin(), numbers.end());
    for (size_t i = 0; i < states.size(); ++i) {
      if (i % kStepsPerPoll == 0 && !host.Poll()) return classes;
      Row successors = machine[states[i]];
      for (int& next : successors) next = next == kRefused ? kRefused : classes[next];
      refined[states[i]] = numbers.try_emplace(successors, numbers.size()).first->second;
    }
    classes.swap(refined);
    if (numbers.size() == count) return classes;
  }
}

}  // namespace

size_t Automaton::Words(Size size, size_t strings_per_cell) {
  return kFirstRow + MaxStates(size, strings_per_cell) * kMoves.size();
}

void Automaton::Fill(Size size, size_t strings_per_cell, BuildHost& host, uint32_t* words) {
  const size_t max_states = MaxStates(size, strings_per_cell);
  Machine machine = MakeTrie(size, FindDuplicates(size, strings_per_cell, host), max_states, host);
  const std::vector<int> states = FollowSuffixes(size, machine, host);
  const std::vector<int> classes = MergeEqualStates(machine, states, host);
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
  for (const int state : states) {
    for (size_t move = 0; move < kMoves.size(); ++move) {
      const int next = machine[state][move];
      if (next != kRefused) words[row_start(state) + move] = encode(next);
    }
  }
}

}  // namespace puzzle
