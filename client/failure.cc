#include "client/failure.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>

namespace puzzle::cli {

std::string Quote(std::string_view text) {
  constexpr size_t kMostShown = 60;
  return '"' + Printable(text.substr(0, kMostShown)) + (text.size() > kMostShown ? "...\"" : "\"");
}

std::string Printable(std::string_view text) {
  return absl::StrReplaceAll(absl::CHexEscape({text.data(), text.size()}),
                             {{R"(\")", R"(")"}, {R"(\')", "'"}, {R"(\\)", R"(\)"}});
}

}  // namespace puzzle::cli
