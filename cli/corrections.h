// Keeps baselines passing where a later release has corrected a value that an earlier one stored.
#pragma once

#include "io/write/json.h"

namespace meshgauge::cli {

// Corrects those values of a baseline's entry that are known to have been wrong for the mesh of `report`.
void correct_entry(Json& entry, const Json& report);

}  // namespace meshgauge::cli
