// The network's hidden layers, in vector code that is picked at run time.
#pragma once

#include <span>

#include "engines/anytime/ranking.h"

namespace puzzle {

// Adds to the score of each child of `field` what its move does to the windows. Thread-safe.
void ScoreWindows(const Network& network, const Layout& layout, const Field& field,
                  std::span<Node> children);

}  // namespace puzzle
