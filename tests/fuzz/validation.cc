// Request validation either refuses a request, with a message that gRPC can carry, or gives
// something that is safe to search.
#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "daemon/service/requests.h"
#include "engines/puzzle/distance.h"
#include "tests/fuzz/require.h"

namespace puzzle::daemon {
namespace {

// Mostly small, so that the fuzzer gets past the first check.
uint32_t Number(FuzzedDataProvider& data) {
  const auto small = data.ConsumeIntegral<uint8_t>();
  return small < 240 ? small % 6 + 1 : data.ConsumeIntegral<uint32_t>();
}

// A sound board, and then some damage.
void Fill(FuzzedDataProvider& data, v1::Board& board) {
  board.set_width(Number(data));
  board.set_height(Number(data));
  auto& tiles = *board.mutable_tiles();
  tiles.Resize(board.width() * board.height() % 20'000, 0);
  std::iota(tiles.begin(), tiles.end(), 0);
  while (!tiles.empty() && data.ConsumeBool()) {
    uint32_t& tile = tiles[Number(data) % tiles.size()];
    data.ConsumeBool() ? std::swap(tile, tiles[0]) : void(tile = Number(data));
    if (data.ConsumeBool()) tile = Goal::kOpen;
  }
}

void Validate(FuzzedDataProvider& data, const Registry& registry) {
  v1::VerifyRequest request;
  Fill(data, *request.mutable_board());
  if (data.ConsumeBool()) Fill(data, *request.mutable_goal()->mutable_board());
  if (data.ConsumeBool()) request.mutable_goal()->set_standard(v1::StandardGoal(Number(data)));
  if (data.ConsumeBool()) request.set_engine(data.ConsumeRandomLengthString());
  request.set_metric(v1::Metric(data.ConsumeIntegralInRange(0, 3)));
  const Question question = ReadQuestion(request, registry);
  const Goal& goal = question.conditions.goal;
  goal.CheckFit(question.board);
  Require(goal.IsReached(goal.Example()));
  const Position position = Canonicalize(question.board, goal).position;
  Require((LowerBound(position, question.conditions.metric) == 0) ==
          goal.IsReached(question.board));
  Require(IsSolvable(position) == IsSolvable(question.board, goal));

  if (data.ConsumeBool())
    request.mutable_limits()->set_seconds(std::bit_cast<double>(data.ConsumeIntegral<uint64_t>()));
  Require(ReadAllowance(request.limits(), 1).seconds > 0);
  v1::Target target;
  if (data.ConsumeBool())
    target.set_factor(std::bit_cast<double>(data.ConsumeIntegral<uint64_t>()));
  if (data.ConsumeBool()) target.set_max_length(Number(data));
  Require(ReadTarget(target).factor >= 1 && ReadTarget(target).max_length >= -1);

  v1::GenerateRequest order;
  order.set_width(Number(data));
  order.set_height(Number(data));
  order.set_length(Number(data));
  Require(ReadBoardSpec(order, registry).length >= 0);

  request.set_notation(v1::Notation(data.ConsumeIntegralInRange(-1, 4)));
  request.set_moves(data.ConsumeRemainingBytesAsString());
  const Play play = ReadPlay(question, request, NoCheckpoint);
  Require(Solves(question.board, play.moves, play.reached));
  Require(Letters(ReadKnownMoves(request.moves(), [] {})) == request.moves());
}

}  // namespace
}  // namespace puzzle::daemon

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  static const puzzle::daemon::Registry registry("");
  FuzzedDataProvider data(bytes, size);
  try {
    puzzle::daemon::Validate(data, registry);
  } catch (const puzzle::daemon::Failure& failure) {
    puzzle::RequireSafe(failure.what());
    puzzle::Require(!failure.field().empty());
  }
  return 0;
}
