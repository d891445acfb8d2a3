// What an inside test needs: the mended surface, the caps of its walls, and any negative volumes. This is
// much cheaper than the Solid.
#pragma once

#include "algorithms/solid/mend/mended.h"
#include "algorithms/solid/negative_volumes.h"
#include "algorithms/solid/volume/cap_winding.h"

namespace meshgauge {

template <class Executor>
struct SolidBoundary {
  // The surface must be welded, and have a triangle.
  SolidBoundary(Surface<Executor>& welded, std::optional<Length> asked_gap,
                std::span<const NegativeVolume> negative_volumes,
                const MendedSurface<Executor>::InputIntersections& intersections)
      : box(welded.surface_box()),
        frame(welded.frame()),
        gap(asked_gap),
        mended(welded, frame, MendOptions::for_gap(gap, box.diagonal()), intersections),
        cap_winding(welded.executor(), caps(), box, !negative_volumes.empty()),
        closed(mended.capped()) {
    if (!negative_volumes.empty()) cut_away(negative_volumes);
  }

  FramedMesh caps() const {
    return {triangles_between(mended.capped().view(), mended.first_cap(), mended.shell_numbers().size()),
            frame};
  }
  bool is_cut() const { return closed.is_edited(); }

  // For each triangle of the capped surface, the mesh's own that it belongs with.
  std::vector<uint32_t> owners() const {
    std::vector<uint32_t> found = download_vector(closed->executor(), mended.cleaned().sources);
    while (found.size() < mended.first_fill()) found.push_back(static_cast<uint32_t>(found.size()));
    for (const Fill& fill : mended.plan().fills) {
      for (const Triangle beside : fill.corners_beside) found.push_back(found[beside.a / 3]);
    }
    return found;
  }

  const Box box;
  const UnitFrame frame;
  const std::optional<Length> gap;
  const MendedSurface<Executor> mended;
  const BuiltCapWinding<Executor> cap_winding;
  EditableSurface<Executor> closed;  // The capped surface, and then the cutters.

 private:
  void cut_away(std::span<const NegativeVolume> volumes) {
    Executor& executor = closed->executor();
    const PackedView mesh = closed->view();
    HostMesh host{executor.download(mesh.positions, mesh.vertex_count),
                  executor.download(mesh.triangles, mesh.triangle_count)};
    const Cutters cutters = make_cutters(volumes, host, owners(), mended.plan().shells.size());
    host.positions.append(cutters.positions);
    positions_ = executor.adopt(std::move(host.positions));
    closed.edit_on(positions_.data(), positions_.size(), cutters.triangles.size(), [&](Triangle* triangles) {
      copy_triangles_from_host(executor, cutters.triangles, triangles + mesh.triangle_count);
    });
  }

  BufferOf<Executor, Vec3> positions_;
};

}  // namespace meshgauge
