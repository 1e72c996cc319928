#include "client/rpc/messages.h"

#include <algorithm>

namespace puzzle {

void ToMessage(const Board& board, v1::Board& message) {
  message.set_width(board.size().width);
  message.set_height(board.size().height);
  message.mutable_tiles()->Assign(board.tiles().begin(), board.tiles().end());
}

Board FromMessage(const v1::Board& message) {
  return {CheckedSize(message.width(), message.height()),
          std::span(message.tiles().data(), message.tiles().size())};
}

Moves MovesOf(const Board& board, std::string_view letters) {
  Moves moves(letters.size());
  std::ranges::transform(letters, moves.begin(), [](char letter) {
    return MoveFromLetter(letter).value_or(static_cast<Move>(kMoves.size()));
  });
  if (Board(board).Replay(moves) == moves.size()) return moves;
  throw std::runtime_error("the server sent an illegal move");
}

}  // namespace puzzle
