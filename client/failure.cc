#include "client/failure.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>

namespace puzzle::cli {
namespace {

constexpr int kWindUpSeconds = 2;

std::atomic<int> interruption = 0;

// Control characters, and those that are invisible or reverse the text around them.
bool IsUnprintable(unsigned code) {
  return code < ' ' || (code >= 0x7F && code < 0xA0) || code == 0x200B || code == 0x200E ||
         code == 0x200F || (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

void CatchInterrupt() {
  std::signal(SIGALRM, [](int) { DieBy(interruption); });
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int caught) {
      if (interruption.exchange(caught) == 0) alarm(kWindUpSeconds);
    });
  }
}

int Interruption() { return interruption.load(std::memory_order_relaxed); }

void DieBy(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  _exit(128 + signal);
}

std::string Quote(std::string_view text) {
  constexpr size_t kMostShown = 60;
  return '"' + Printable(text.substr(0, kMostShown)) + (text.size() > kMostShown ? "...\"" : "\"");
}

std::string Printable(std::string_view text, std::string_view kept) {
  if (std::ranges::all_of(text, absl::ascii_isprint)) return std::string(text);
  std::string shown;
  while (!text.empty()) {
    rapidjson::MemoryStream bytes(text.data(), text.size());
    unsigned code = 0;
    const bool is_valid = rapidjson::UTF8<>::Decode(bytes, &code);
    const std::string character(text.substr(0, is_valid ? bytes.Tell() : 1));
    const bool is_shown = is_valid && (!IsUnprintable(code) || kept.find(text[0]) != kept.npos);
    shown += is_shown ? character : absl::CHexEscape(character);
    text.remove_prefix(character.size());
  }
  return shown;
}

bool LooksLikeFormula(std::string_view text) {
  const size_t first = text.find_first_not_of("' \t\n");
  return text.starts_with('\t') ||
         (first != text.npos && std::string_view("=+-@").find(text[first]) != text.npos);
}

}  // namespace puzzle::cli
