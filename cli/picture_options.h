#pragma once

#include "cli/option_kinds.h"
#include "report/json.h"

namespace meshgauge::cli {

// --size, --view and --up.
void bind_view(CLI::App& parser, PictureRequest& request);

// Those, and all that says what to show.
void bind_picture(CLI::App& parser, PictureRequest& request);

// The members that a record gains: `up`, `camera` and `legend`.
Json facts_json(const Picture& picture);

std::string png_of(const Picture& picture);

}  // namespace meshgauge::cli
