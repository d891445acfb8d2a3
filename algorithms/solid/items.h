// What a printer can make one by one: bodies, together with all whose boxes overlap theirs.
#pragma once

#include <span>
#include <vector>

#include "algorithms/solid/mend/shell.h"

namespace meshgauge {

// For each shell the number of its item, in the order of their first shells, or kNone if it has no area.
std::vector<uint32_t> items_of_shells(std::span<const Shell> shells);

}  // namespace meshgauge
