#pragma once

#include "cli/option_kinds.h"

namespace meshgauge::cli {

// Those that decide the verdict.
void bind_comparison(CLI::App& parser, ComparisonRequest& request);

}  // namespace meshgauge::cli
