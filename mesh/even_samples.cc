#include "mesh/even_samples.h"

#include <algorithm>
#include <numeric>

#include "core/geometry/random.h"

namespace meshgauge {

std::vector<EvenSample> even_samples(std::span<const Facet> facets, size_t count) {
  std::vector<double> areas(facets.size());
  std::transform_inclusive_scan(facets.begin(), facets.end(), areas.begin(), std::plus(),
                                [](const Facet& facet) { return facet.area(); });
  std::vector<EvenSample> samples;
  for (size_t draw = 0; draw < count && !areas.empty(); ++draw) {
    const double place = (static_cast<double>(draw) + 0.5) / static_cast<double>(count) * areas.back();
    const auto facet = static_cast<size_t>(std::ranges::lower_bound(areas, place) - areas.begin());
    samples.push_back({facet, facets[facet].at(random_in_triangle(0, 2 * draw))});
  }
  return samples;
}

}  // namespace meshgauge
