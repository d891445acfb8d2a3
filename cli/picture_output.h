#pragma once

#include "algorithms/render/picture.h"
#include "report/json.h"

namespace meshgauge::cli {

// The members that a record gains: `up`, `camera` and `legend`.
Json facts_json(const Picture& picture);

std::string png_of(const Picture& picture);

}  // namespace meshgauge::cli
