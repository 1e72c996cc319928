// Converts between boards and their messages.
#pragma once

#include "engines/puzzle/board.h"
#include "puzzle/v1/puzzle.pb.h"

namespace puzzle {

inline void ToMessage(const Board& board, v1::Board& message) {
  message.set_width(board.size().width);
  message.set_height(board.size().height);
  message.mutable_tiles()->Assign(board.tiles().begin(), board.tiles().end());
}

// Throws InvalidBoard.
inline Board FromMessage(const v1::Board& message) {
  return {CheckedSize(message.width(), message.height()),
          std::span(message.tiles().data(), message.tiles().size())};
}

}  // namespace puzzle
