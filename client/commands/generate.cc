// puzzle generate
#include <fmt/format.h>

#include "client/commands/answers.h"
#include "client/commands/inputs.h"

namespace puzzle::cli {

Exit Generate(Session& session) {
  const Options& options = session.options;
  Console& console = session.console;
  auto request = MakeRequest<v1::GenerateRequest>(options, Goal(options));
  request.set_width(options.size->width);
  request.set_height(options.size->height);
  request.set_count(options.count);
  if (options.seed) request.set_seed(*options.seed);
  if (options.length) request.set_length(*options.length);

  uint64_t made = 0;
  v1::Limit limit = v1::LIMIT_UNSPECIFIED;
  session.connection.Call(&Stub::Generate, request, [&](const v1::GenerateResponse& response) {
    for (const v1::Board& board : response.boards())
      console.Print("{}\n", FromMessage(board).ToString());
    console.Flush();
    made += response.boards().size();
    limit = response.limit();
    if (options.length) {
      console.ShowProgress(Bar(static_cast<double>(made) / options.count) + " " +
                           Count(made, "board"));
    }
  });
  if (made == options.count) return Exit::kDone;
  console.Note(fmt::format("made {} of {}: {}", Grouped(made), Count(options.count, "board"),
                           Describe(limit)));
  return Exit::kFellShort;
}

}  // namespace puzzle::cli
