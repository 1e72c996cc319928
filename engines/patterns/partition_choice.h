// Chooses the partitions that each size and goal uses.
#pragma once

#include <vector>

#include "engines/patterns/partition.h"

namespace puzzle::patterns {

// Returns partitions into patterns of up to `max_tiles`, the best first. They are measured ones if
// there are any, and otherwise compact ones found by a rule. The same arguments give the same
// result. The size must have tables, and kMaxPatterns such patterns must be enough to cover it.
std::vector<Partition> ChoosePartitions(Size size, int blank_home, int max_tiles);

}  // namespace puzzle::patterns
