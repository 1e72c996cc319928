// Which partitions each size and goal uses.
#pragma once

#include <vector>

#include "engines/patterns/partition.h"

namespace puzzle {

// One or more partitions into patterns of up to `max_tiles`, the best first: measured ones where
// there are any, else compact ones found by a rule. Always the same for the same arguments. The
// size must have tables, and kMaxPatterns such patterns must be enough to cover it.
std::vector<Partition> ChoosePartitions(Size size, int blank_home, int max_tiles);

}  // namespace puzzle
