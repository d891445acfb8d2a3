#pragma once

#include "app/options/option_kinds.h"

namespace meshgauge {

// Tells of a density that looks like one in g/cm³.
void question_density(double density, const Notify& notify);

void bind_gap(CLI::App& parser, std::optional<Length>& gap);

// --gap and --up, which change what `export` writes too.
void bind_surface_options(CLI::App& parser, ShapeOptions& shape);

// --overhang-angle, --layer and --min-wall.
void bind_limits_of_printer(CLI::App& parser, ShapeOptions& shape);

// Those five, and all the others of the optional sections. Each adds its section to the request.
// `notify` hears of a value that looks like a mistake, and may be null.
void bind_section_options(CLI::App& parser, Request& request, const Notify& notify);

// --unit, for a mesh that is loaded already. It counts only if that has none.
void bind_fallback_unit(CLI::App& parser, Request& request);

}  // namespace meshgauge
