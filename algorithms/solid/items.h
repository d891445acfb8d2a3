// What a printer can make one by one: bodies, together with all whose boxes overlap theirs.
#pragma once

#include <span>
#include <vector>

#include "core/geometry/box.h"

namespace meshgauge {

// For each box the number of its item, in the order of their first boxes, or kNone if it is empty. The boxes
// are in the coordinates of a UnitFrame.
std::vector<uint32_t> items_of_boxes(std::span<const Box> all);

}  // namespace meshgauge
