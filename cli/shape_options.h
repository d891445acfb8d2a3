#pragma once

#include "cli/option_kinds.h"

namespace meshgauge::cli {

void bind_gap(CLI::App& parser, Length& gap);

// --gap and --up, which change what `export` writes too.
void bind_surface_options(CLI::App& parser, ShapeOptions& shape);

// --overhang-angle and --min-wall.
void bind_limits_of_printer(CLI::App& parser, ShapeOptions& shape);

// Those four, and all the others of the optional sections. Each adds its section to the request.
void bind_section_options(CLI::App& parser, Request& request);

}  // namespace meshgauge::cli
