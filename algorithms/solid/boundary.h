// What an inside test needs: the mended surface and its caps. This is much cheaper than the Solid, whose
// volume needs the intersections too.
#pragma once

#include "algorithms/solid/mend/mended.h"
#include "algorithms/solid/volume/cap_winding.h"
#include "core/geometry/length.h"

namespace meshgauge {

template <class Executor>
struct SolidBoundary {
  // The surface must be welded, and have a triangle.
  SolidBoundary(Surface<Executor>& welded, Length widest_seam)
      : box(welded.surface_box()),
        frame(welded.frame()),
        gap(widest_seam),
        mended(welded, frame, gap.given(box.diagonal())),
        cap_winding(welded.executor(), {mended.caps(), frame}, box) {}

  const Box box;
  const UnitFrame frame;
  const Length gap;
  const MendedSurface<Executor> mended;
  const BuiltCapWinding<Executor> cap_winding;
};

}  // namespace meshgauge
