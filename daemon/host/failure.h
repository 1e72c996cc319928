// Why a request fails. puzzle.proto lists the reasons for callers.
#pragma once

#include <absl/status/status.h>
#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace puzzle::daemon {

struct Reason {
  const char* name;
  absl::StatusCode code;
};

inline constexpr Reason kInvalidBoard{"INVALID_BOARD", absl::StatusCode::kInvalidArgument};
inline constexpr Reason kInvalidGoal{"INVALID_GOAL", absl::StatusCode::kInvalidArgument};
inline constexpr Reason kInvalidMoves{"INVALID_MOVES", absl::StatusCode::kInvalidArgument};
inline constexpr Reason kInvalidField{"INVALID_FIELD", absl::StatusCode::kInvalidArgument};
inline constexpr Reason kInvalidMessage{"INVALID_MESSAGE", absl::StatusCode::kInvalidArgument};
inline constexpr Reason kBoardTooLarge{"BOARD_TOO_LARGE", absl::StatusCode::kInvalidArgument};
inline constexpr Reason kUnsupportedFeature{"UNSUPPORTED_FEATURE",
                                            absl::StatusCode::kInvalidArgument};
inline constexpr Reason kImpossibleLength{"IMPOSSIBLE_LENGTH", absl::StatusCode::kInvalidArgument};
inline constexpr Reason kUnknownEngine{"UNKNOWN_ENGINE", absl::StatusCode::kNotFound};
inline constexpr Reason kUnknownTable{"UNKNOWN_TABLE", absl::StatusCode::kNotFound};
inline constexpr Reason kNoEngine{"NO_ENGINE", absl::StatusCode::kFailedPrecondition};
inline constexpr Reason kOwnerOnly{"OWNER_ONLY", absl::StatusCode::kPermissionDenied};
inline constexpr Reason kOutOfMemory{"OUT_OF_MEMORY", absl::StatusCode::kResourceExhausted};
inline constexpr Reason kDeadline{"DEADLINE", absl::StatusCode::kDeadlineExceeded};
inline constexpr Reason kCancelled{"CANCELLED", absl::StatusCode::kCancelled};
inline constexpr Reason kBusy{"BUSY", absl::StatusCode::kUnavailable};
inline constexpr Reason kShuttingDown{"SHUTTING_DOWN", absl::StatusCode::kUnavailable};
inline constexpr Reason kEngineFailed{"ENGINE_FAILED", absl::StatusCode::kInternal};
inline constexpr Reason kInternal{"INTERNAL", absl::StatusCode::kInternal};

// Fails one request. The message names the cause and the fix.
class Failure : public std::runtime_error {
 public:
  Failure(Reason reason, const std::string& message, std::string field = "")
      : std::runtime_error(message), reason_(reason), field_(std::move(field)) {}

  Reason reason() const { return reason_; }
  const std::string& field() const { return field_; }  // Empty if no field is at fault.

 private:
  Reason reason_;
  std::string field_;
};

inline Failure ShuttingDown() {
  return {kShuttingDown, "the daemon is shutting down; try again, or try another"};
}

inline Failure NoMemoryNow() {
  return {kBusy, "the daemon's memory is taken by other requests; try again shortly"};
}

// Makes any text fit for a message or a log: short, quoted, and escaped to plain ASCII. gRPC
// replaces an error that is too long or not UTF-8 with a misleading one.
inline std::string Quoted(std::string_view text, size_t most = 400) {
  return fmt::format("\"{}{}\"", absl::CHexEscape(std::string(text.substr(0, most))),
                     text.size() > most ? "..." : "");
}

}  // namespace puzzle::daemon
