// A mesh that is small enough for a web page, and looks like a larger one.
#pragma once

#include "app/backends/backend.h"

namespace meshgauge::cli {

// It has at most `most` triangles, or points if it is a cloud. Nothing if `whole`, the surface's download,
// has no more. The vertices nearest to each of the `places` stay, so that a small defect can still be
// inspected.
std::optional<HostMesh> preview_of(SurfaceHandle& surface, const HostMesh& whole,
                                   std::span<const Vec3> places, size_t most, Timeline& timeline);

}  // namespace meshgauge::cli
