// The pictures of `render`.
#pragma once

#include "app/backends/tasks/render.h"
#include "app/operations/loaded_mesh.h"
#include "app/options/option_kinds.h"
#include "report/json.h"

namespace meshgauge {

// --size, --view and --up.
void bind_view(CLI::App& parser, PictureRequest& request);

// Those, and all that says what to show.
void bind_picture(CLI::App& parser, PictureRequest& request);

// After parsing: refuses those that would do nothing.
void check_picture_options(const CLI::App& parser, const PictureRequest& request);

// With a `path`, it is also written as a PNG.
Picture render_mesh(const LoadedMesh& mesh, const PictureRequest& request,
                    const std::optional<std::string>& path);

// The members that a record gains: `up`, `camera` and `legend`.
Json facts_json(const Picture& picture);

std::string png_of(const Picture& picture);

}  // namespace meshgauge
