// What is asked of an alignment, and the answer.
#pragma once

#include <optional>

#include "algorithms/distance/motion.h"
#include "core/geometry/transform.h"

namespace meshgauge {

struct AlignRequest {
  Freedom freedom;
  bool is_one_way = false;  // The first may be only a part of the second.

  // With it, the only question is whether the surfaces can be brought this close. A no then comes quickly.
  std::optional<Length> limit;
};

struct Alignment {
  Transform transform;  // From the second surface's coordinates to the first one's.

  // A true bound on the distance after that. Only if it is within the limit, or else within the tolerance.
  std::optional<double> max_distance;
  double limit = 0;  // That, as a length.
};

}  // namespace meshgauge
