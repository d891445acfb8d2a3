#pragma once

#include "algorithms/align/probed_surface.h"

namespace meshgauge {

// Roughly the nearest point of a surface, by one look into a grid that holds the nearest sample for each
// cell. Each sample stands for a small disc.
class SampleGrid {
 public:
  explicit SampleGrid(std::vector<SurfacePoint> samples);

  const std::vector<SurfacePoint>& samples() const { return samples_; }

  const SurfacePoint& sample_near(Vec3 point) const { return samples_[nearest_[cell_of(point)]]; }
  SurfacePoint nearest_to(Vec3 point) const;

 private:
  size_t cell_of(Vec3 point) const {
    const Vec3 place = (point - corner_) * cells_per_unit_;
    const auto along = [&](int axis) {
      return static_cast<size_t>(static_cast<int>(clamped(place[axis], 0.0, counts_[axis] - 1.0)));
    };
    return (along(2) * counts_[1] + along(1)) * counts_[0] + along(0);
  }

  void spread_samples();

  std::vector<SurfacePoint> samples_;
  Vec3 corner_{};
  double cells_per_unit_ = 1;
  std::array<int, 3> counts_{};
  std::vector<uint16_t> nearest_;
};

}  // namespace meshgauge
