#pragma once

#include "algorithms/distance/comparison.h"
#include "report/json.h"

namespace meshgauge {

// The record of `diff`. `run` may be null.
Json comparison_json(const Comparison& result, const Timeline* run);

}  // namespace meshgauge
