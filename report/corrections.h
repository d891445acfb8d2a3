// The values that an earlier release got wrong, so that its baselines pass.
#pragma once

#include "report/json.h"

namespace meshgauge {

// Corrects those values of a baseline's entry that are known to have been wrong for the mesh of `report`.
void correct_entry(Json& entry, const Json& report);

}  // namespace meshgauge
