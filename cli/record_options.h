// Tells from a report whether this run's options could have made it, for --resume.
#pragma once

#include "engine/engine.h"
#include "report/json.h"

namespace meshgauge::cli {

// The option of reading that the record disagrees with. Empty if there is none.
std::string objection_to_reading(const Json& record, const LoadOptions& load);

// Whether only measuring again can show that a record was made with these options.
bool has_options_to_spot_check(const LoadOptions& load, const Request& request);

// What those options left in a record.
Json traces_of_options(const Json& record);

}  // namespace meshgauge::cli
