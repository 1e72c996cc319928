#include "client/input/splitter.h"

#include <algorithm>
#include <array>
#include <utility>

namespace puzzle::cli {
namespace {

// A line that is longer still is taken never to end.
constexpr uint64_t kMaxSkippedBytes = 256 << 20;

constexpr std::array<bool, 256> kSpecial = [] {
  std::array<bool, 256> special = {};
  for (const unsigned char c : std::string_view("\n\r#/[](){}")) special[c] = true;
  return special;
}();

bool EndsLine(char c) { return c == '\n' || c == '\r'; }

// Such as #REF!, which would otherwise hide its row in a comment.
bool NamesSpreadsheetError(std::string_view text) {
  constexpr std::array kErrors = {"N/A", "REF!", "VALUE!", "DIV/0!", "NAME?", "NUM!", "NULL!"};
  return std::ranges::any_of(kErrors, [&](const char* error) { return text.starts_with(error); });
}

// A stray control character spoils one line; many mean that this is no text at all.
bool LooksBinary(std::string_view start) {
  const size_t controls = std::ranges::count_if(
      start, [](unsigned char c) { return c < '\t' || (c > '\r' && c < 27); });
  return controls >= 8 && controls > start.size() / 32;
}

}  // namespace

std::optional<LineText> Splitter::Next(Patience patience) {
  while (!ended_) {
    if (std::exchange(gap_due_, false)) return LineText{number_};
    if (unread_.empty()) {
      const bool first = !started_;
      if (!Refill(patience)) return std::nullopt;
      if (first && LooksBinary(unread_)) {
        ended_ = true;
        return Refuse("this is not a text file; save the boards as text or CSV");
      }
    }
    if (ended_) return Take(open_, line_has_more_);
    if (auto line = skipping_ ? Skip() : Scan()) return line;
  }
  return std::nullopt;
}

bool Splitter::Refill(Patience patience) {
  const std::optional<std::string_view> bytes = source_.Read(patience);
  if (!bytes) return false;
  unread_ = *bytes;
  ended_ = unread_.empty();
  if (!std::exchange(started_, true)) {
    utf16_ = unread_.starts_with("\xFF\xFE") || unread_.starts_with("\xFE\xFF");
    if (utf16_) unread_.remove_prefix(2);
  }
  if (utf16_) {  // Boards are ASCII, so the other half of each character is 0.
    narrowed_ = unread_;
    std::erase(narrowed_, '\0');
    unread_ = narrowed_;
  }
  return true;
}

// Takes text up to the next special character, and acts on that.
std::optional<LineText> Splitter::Scan() {
  const size_t plain =
      std::ranges::find_if(unread_, [](unsigned char c) { return kSpecial[c]; }) - unread_.begin();
  if (text_.size() + plain > kMaxLineBytes) {
    skipping_ = true;
    open_ = false;
    return Refuse("the line is longer than 256 KiB, which no board needs");
  }
  if (text_.empty()) first_number_ = number_;
  if (plain > 0) after_return_ = false;
  text_.append(unread_.substr(0, plain));
  unread_.remove_prefix(plain);
  if (unread_.empty()) return std::nullopt;

  const char special = unread_.front();
  unread_.remove_prefix(1);
  if (EndsLine(special)) return EndLine(special);
  after_return_ = false;
  if (special == '#' && !NamesSpreadsheetError(unread_)) {
    skipping_ = true;
  } else if (special == '/' && (text_ == "/" || text_.ends_with(" /") || text_.ends_with("\t/"))) {
    text_.pop_back();
    skipping_ = true;
  } else if (special == '/' || special == '#') {
    text_ += special;
  } else {
    return TakeBracket(special == '[' || special == '(' || special == '{');
  }
  return std::nullopt;
}

std::optional<LineText> Splitter::Skip() {
  const size_t count = std::ranges::find_if(unread_, EndsLine) - unread_.begin();
  unread_.remove_prefix(count);
  skipped_ += count;
  if (skipped_ > kMaxSkippedBytes) {
    ended_ = true;
    return Refuse("the line does not end, so nothing after it is read");
  }
  if (!unread_.empty()) {
    skipping_ = false;
    skipped_ = 0;
    line_has_more_ |= text_.find_first_not_of(" \t") == std::string::npos;
  }
  return std::nullopt;
}

std::optional<LineText> Splitter::EndLine(char ending) {
  if (std::exchange(after_return_, ending == '\r') && ending == '\n') return std::nullopt;
  ++number_;
  const size_t last = text_.find_last_not_of(" \t");
  if (open_ && last != std::string::npos && text_[last] == ',') {
    text_ += ' ';  // An array goes on.
    return std::nullopt;
  }
  const bool had_more = std::exchange(line_has_more_, false);
  return Take(open_, had_more);
}

std::optional<LineText> Splitter::TakeBracket(bool opens) {
  const bool innermost = open_ && !opens;
  gap_due_ = !open_ && !opens;
  open_ = opens;
  line_has_more_ = true;
  return Take(innermost, !innermost || text_.find_first_not_of(" \t") == std::string::npos);
}

LineText Splitter::Take(bool in_brackets, bool aside) {
  return {first_number_, std::exchange(text_, {}), in_brackets, aside};
}

LineText Splitter::Refuse(std::string fault) {
  text_.clear();
  return {.number = number_, .fault = std::move(fault)};
}

}  // namespace puzzle::cli
