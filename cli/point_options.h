// The options that say what to find out about points. Each adds a check of the whole request to the parser.
#pragma once

#include "cli/option_kinds.h"

namespace meshgauge::cli {

void bind_sample_options(CLI::App& parser, PointRequest& request);
void bind_query_options(CLI::App& parser, PointRequest& request);
void bind_grid_options(CLI::App& parser, PointRequest& request);

}  // namespace meshgauge::cli
