// Cuts a stream of text into lines, in bounded memory.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "client/input/source.h"

namespace puzzle::cli {

// A line without its comment. What stands in a pair of brackets is a line of its own, so that a
// JSON array of any length streams, and an outer closing bracket counts as an empty line.
struct LineText {
  uint64_t number = 0;  // Where it starts, from 1.
  std::string text;
  bool in_brackets = false;
  bool aside = false;  // Beside brackets or a comment, such as a JSON key or a comma.
  std::string fault;   // Why it cannot be read, if it cannot.
};

// Not thread-safe.
class Splitter {
 public:
  static constexpr size_t kMaxLineBytes = 256 << 10;

  // `source` must outlive this.
  explicit Splitter(Source& source) : source_(source) {}

  // Nothing at the end, or if patience ran out. Binary or endless input ends with a faulty line.
  std::optional<LineText> Next(Patience patience);

  bool ended() const { return ended_; }

 private:
  bool Refill(Patience patience);
  std::optional<LineText> Scan();
  std::optional<LineText> Skip();
  std::optional<LineText> EndLine(char ending);
  std::optional<LineText> TakeBracket(bool opens);
  LineText Take(bool in_brackets, bool aside);
  LineText Refuse(std::string fault);

  Source& source_;
  std::string_view unread_;
  std::string narrowed_;
  std::string text_;
  uint64_t number_ = 1;
  uint64_t first_number_ = 1;
  uint64_t skipped_ = 0;
  bool started_ = false;
  bool ended_ = false;
  bool utf16_ = false;
  bool skipping_ = false;  // To the end of the line.
  bool after_return_ = false;
  bool open_ = false;           // The last bracket was an opening one.
  bool line_has_more_ = false;  // Than `text_`: a bracket, or nothing but a comment.
  bool gap_due_ = false;
};

}  // namespace puzzle::cli
