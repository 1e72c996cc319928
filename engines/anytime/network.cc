#include "engines/anytime/network.h"

namespace puzzle {

const Network kTrainedNetwork = {{
#include "engines/anytime/weights.inc"
}};

}  // namespace puzzle
