#include "client/rpc/messages.h"

namespace puzzle::cli {

Moves MovesOf(const Board& board, std::string_view letters) {
  Moves moves = ParseLetters(letters);
  if (Board(board).Replay(moves) == letters.size()) return moves;
  throw std::runtime_error("the server sent an illegal move");
}

}  // namespace puzzle::cli
