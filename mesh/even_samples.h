#pragma once

#include <span>
#include <vector>

#include "core/geometry/triangle.h"

namespace meshgauge {

struct EvenSample {
  size_t facet;
  Vec3 position;
};

// A few points on the host, at even steps of the running sum of areas. None if there is no facet.
std::vector<EvenSample> even_samples(std::span<const Facet> facets, size_t count);

}  // namespace meshgauge
