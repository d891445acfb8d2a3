// What the host's search for convex shapes asks of a surface on an executor.
#pragma once

#include "algorithms/points/locator.h"
#include "mesh/download_facets.h"

namespace meshgauge {

template <class Executor>
class SolidField {
 public:
  SolidField(Locator<Executor>& locator, std::optional<Length> gap)
      : locator_(locator),
        executor_(locator.surface().executor()),
        gap_(gap),
        is_closed_(locator.use_solid(gap)) {
    // From outside, the nearest triangle of a closed mesh is on the solid's boundary.
    if (!is_closed_ || locator.is_cut()) boundary_ = locator.outer_boundary().surface();
    uses_mesh_ = boundary_ == nullptr || !locator.is_cut();
  }

  std::vector<Facet> facets() const {
    std::vector<Facet> all;
    if (uses_mesh_) all = download_facets(executor_, locator_.surface().view());
    if (boundary_ != nullptr)
      std::ranges::copy(download_facets(executor_, boundary_->view()), std::back_inserter(all));
    if (boundary_ == nullptr && !is_closed_) {
      const auto& solid = Shape<Executor>::of(locator_.surface()).boundary(gap_);
      std::ranges::copy(download_facets(executor_, solid.closed->view()), std::back_inserter(all));
    }
    return all;
  }

  // A DistanceField.
  std::vector<double> operator()(std::span<const Vec3> points) const {
    const auto resident = executor_.template upload<Vec3>(points);
    const UnitFrame& frame = locator_.frame();
    const Located<Executor> located =
        locator_.locate({resident.data(), points.size(), frame},
                        {.distances = uses_mesh_, .sides = true, .boundary_distances = boundary_ != nullptr});
    const auto sides = executor_.download(located.sides.data(), points.size());
    std::vector<double> distances(points.size(), kInfinity);
    for (const auto* hits : {&located.nearness, &located.to_other_boundary}) {
      if (hits->empty() || (hits == &located.nearness && !uses_mesh_)) continue;
      const auto nearest = executor_.download(hits->data(), points.size());
      for (size_t point = 0; point < points.size(); ++point)
        distances[point] = lesser(distances[point], nearest[point].distance);
    }
    for (size_t point = 0; point < points.size(); ++point)
      distances[point] /= sides[point].is_inside != 0 ? -frame.scale : frame.scale;
    return distances;
  }

 private:
  Locator<Executor>& locator_;
  Executor& executor_;
  std::optional<Length> gap_;
  bool is_closed_;
  Surface<Executor>* boundary_ = nullptr;
  bool uses_mesh_ = true;
};

}  // namespace meshgauge
