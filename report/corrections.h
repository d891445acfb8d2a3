// The values that an earlier release got wrong, so that its baselines pass and its output resumes.
#pragma once

#include "report/json.h"

namespace meshgauge {

// Corrects those values of a baseline's entry that are known to have been wrong for the mesh of `report`.
void correct_entry(Json& entry, const Json& report);

// Whether an earlier release gave that mesh other numbers, as far as its report shows.
bool shows_a_correction(const Report& report);

}  // namespace meshgauge
