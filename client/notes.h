// What a command skipped or assumed, to be said once, however many lines it concerns.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace puzzle::cli {

// Not thread-safe.
class Notes {
 public:
  // The text must not vary from line to line, but for what follows a colon, which is an example.
  void Add(uint64_t line, std::string_view text) {
    const std::string_view kind = text.substr(0, text.find(':'));
    auto note = std::ranges::find(notes_, kind, &Note::kind);
    if (note == notes_.end())
      note = notes_.insert(note, {std::string(kind), std::string(text), line});
    ++note->count;
  }

  // One line for each kind of note: "line 3 and 7 more: TEXT".
  std::vector<std::string> Lines() const {
    std::vector<std::string> lines;
    lines.reserve(notes_.size());
    for (const Note& note : notes_) {
      const std::string others = fmt::format(" and {} more", fmt::group_digits(note.count - 1));
      lines.push_back(
          fmt::format("line {}{}: {}", note.first_line, note.count > 1 ? others : "", note.text));
    }
    return lines;
  }

 private:
  struct Note {
    std::string kind;
    std::string text;
    uint64_t first_line = 0;
    uint64_t count = 0;
  };

  std::vector<Note> notes_;
};

}  // namespace puzzle::cli
