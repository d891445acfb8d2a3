#include "algorithms/align/sample_grid.h"

namespace meshgauge {

SampleGrid::SampleGrid(std::vector<SurfacePoint> samples) : samples_(std::move(samples)) {
  constexpr double kMaxCells = 80'000;
  constexpr double kMargin = 0.1;
  MG_ASSERT(!samples_.empty() && samples_.size() <= UINT16_MAX);
  Box box;
  for (const SurfacePoint& sample : samples_) box.add(sample.position);
  box = box.grown(kMargin);
  const Vec3 size = box.size();
  corner_ = box.min;
  const auto count_along = [&](int axis) { return ceil(size[axis] * cells_per_unit_); };
  for (cells_per_unit_ = 64; count_along(0) * count_along(1) * count_along(2) > kMaxCells;)
    cells_per_unit_ *= 0.9;
  for (int axis = 0; axis < 3; ++axis) counts_.at(axis) = static_cast<int>(count_along(axis));
  spread_samples();
}

// Each cell takes its neighbour's sample if that is nearer, in sweeps both ways along each axis.
void SampleGrid::spread_samples() {
  std::vector<Vec3> centres;
  for (int z = 0; z < counts_[2]; ++z) {
    for (int y = 0; y < counts_[1]; ++y) {
      for (int x = 0; x < counts_[0]; ++x)
        centres.push_back(corner_ + Vec3{x + 0.5, y + 0.5, z + 0.5} * (1 / cells_per_unit_));
    }
  }
  nearest_.assign(centres.size(), 0);
  std::vector<double> squares(centres.size(), kInfinity);
  const auto offer = [&](size_t cell, uint16_t sample) {
    const double square = squared_length(samples_[sample].position - centres[cell]);
    if (square >= squares[cell]) return;
    squares[cell] = square;
    nearest_[cell] = sample;
  };
  for (size_t sample = 0; sample < samples_.size(); ++sample)
    offer(cell_of(samples_[sample].position), static_cast<uint16_t>(sample));
  size_t stride = 1;
  for (const int count : counts_) {
    for (size_t cell = stride; cell < centres.size(); ++cell) offer(cell, nearest_[cell - stride]);
    for (size_t cell = centres.size() - stride; cell-- > 0;) offer(cell, nearest_[cell + stride]);
    stride *= count;
  }
}

SurfacePoint SampleGrid::nearest_to(Vec3 point) const {
  constexpr double kDiscRadius = 0.12;
  const auto [position, normal] = sample_near(point);
  const Vec3 along = (point - position) - normal * dot(point - position, normal);
  const double square = squared_length(along);
  return {position + (square > kDiscRadius * kDiscRadius ? along * (kDiscRadius / sqrt(square)) : along),
          normal};
}

}  // namespace meshgauge
