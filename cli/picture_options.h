#pragma once

#include "algorithms/render/picture.h"
#include "cli/option_kinds.h"

namespace meshgauge::cli {

// --size, --view and --up.
void bind_view(CLI::App& parser, PictureRequest& request);

// Those, and all that says what to show.
void bind_picture(CLI::App& parser, PictureRequest& request);

}  // namespace meshgauge::cli
