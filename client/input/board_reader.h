// Reads boards as people type and save them. docs/cli.md gives the grammar.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "client/input/line.h"
#include "client/input/rows.h"
#include "client/input/source.h"
#include "client/input/splitter.h"

namespace puzzle::cli {

// Streams in bounded memory. It looks past a board only where a further row could follow, and does
// not wait long for one after an empty line or a square board. Not thread-safe.
class BoardReader {
 public:
  // `source` must outlive this. `size`, if any, is every board's, and must be within the limits.
  // Unless it `reads_goal`, a board that is labelled as a goal is a bad board.
  BoardReader(Source& source, std::optional<Size> size, bool reads_goal = false)
      : splitter_(source), size_(size), reads_goal_(reads_goal) {}

  // The next board or bad board; nothing at the end. Throws only what the source does.
  std::optional<Entry> Next();

 private:
  // One way to read the lines of the window from some line up to `end`.
  struct Reading {
    Entry entry;
    size_t end = 0;
    size_t lines = 1;
    bool numbered = false;
    bool ambiguous = false;
  };

  const Line* Peek(size_t index, Patience patience = Patience::kEndless);
  Reading Read(size_t first, std::optional<Size> size);
  Reading ReadAs(size_t first, std::optional<Size> size, bool packed);
  void TryAsNumbered(Reading& reading, std::optional<Size> size, bool whole);
  Reading ReadBelow(size_t heading);
  bool SkipsCaption(const Line& line);
  bool Heads(const Line& line, const Reading& below);
  void Doubt(Reading& plain);
  std::optional<Size> StatedSize();
  std::optional<Reading> ReadFront();

  Splitter splitter_;
  std::optional<Size> size_;
  bool reads_goal_;
  bool at_goal_ = false;              // Whether the last label since a board named a goal.
  std::optional<Size> heading_size_;  // From a line of its own.
  Size fields_;                       // From the labels since the last board or gap.
  std::deque<Line> window_;           // Read, but not yet part of an entry.
  std::vector<Row> rows_;
  uint64_t entries_ = 0;
  int titles_ = 0;
  bool gap_ = false;  // After the window's last line.
  bool numbered_ = false;
};

}  // namespace puzzle::cli
