// puzzle generate
#include <fmt/format.h>

#include "client/commands/answers.h"

namespace puzzle::cli {

Exit Generate(Session& session) {
  const Options& options = session.options;
  Console& console = session.console;
  v1::GenerateRequest request;
  SetSearch(options, request);
  const GivenGoal goal = ReadGoal(options);
  const Size size =
      std::holds_alternative<Goal>(goal) ? std::get<Goal>(goal).size() : options.reading.size;
  if (size == Size{}) throw UsageError("--size is required; see `puzzle generate --help`");
  ToMessage(goal, *request.mutable_goal());
  request.set_width(size.width);
  request.set_height(size.height);
  request.set_count(options.count);
  if (options.seed) request.set_seed(*options.seed);
  if (options.length) request.set_length(*options.length);

  uint64_t made = 0;
  v1::Limit limit = v1::LIMIT_UNSPECIFIED;
  uint64_t received = 0;  // A repeated call has the same seed, and so makes the same boards again.
  session.connection.Call(&Stub::Generate, request,
                          [&](const v1::GenerateResponse& response, bool is_first) {
                            if (options.length)
                              CheckMetric(FromMessage(request.metric()), response.metric());
                            if (is_first) received = 0;
                            request.set_seed(response.seed());
                            for (const v1::Board& board : response.boards()) {
                              if (++received > made)
                                console.Print("{}\n", FromMessage(board).ToString());
                            }
                            console.Flush();
                            made = std::max(made, received);
                            limit = response.limit();
                            if (options.length) {
                              console.ShowProgress(Bar(static_cast<double>(made) / options.count) +
                                                   " " + Count(made, "board"));
                            }
                            return limit != v1::LIMIT_SHUTDOWN;
                          });
  if (made == options.count) return Exit::kDone;
  console.Note(fmt::format("made {} of {}: {}", Grouped(made), Count(options.count, "board"),
                           Describe(limit)));
  return Exit::kFellShort;
}

}  // namespace puzzle::cli
