// Where the points come from: chance, a grid, or the caller.
#pragma once

#include "algorithms/points/farthest.h"
#include "algorithms/points/gaussian.h"
#include "algorithms/points/inside_sampler.h"
#include "algorithms/points/surface_sampler.h"

namespace meshgauge {

struct PlaceSamples {
  static constexpr const char* kName = "place_samples";
  const Sample* samples;
  OutputSpace space;
  double sigma;
  uint64_t seed;
  uint64_t first;
  Vec3* points;

  MG_HD void operator()(size_t index) const {
    points[index] = space.of_surface(samples[index].position);
    // Each point has a seed of its own, from another sequence than the one that placed it.
    if (sigma > 0) points[index] += random_gaussian(random_bits(~seed, first + index)) * sigma;
  }
};

struct PlaceGridPoints {
  static constexpr const char* kName = "place_grid_points";
  PointResult::Grid grid;
  uint64_t side;
  uint64_t first;
  Vec3* points;

  MG_HD void operator()(size_t index) const {
    const uint64_t row = first + index;
    const uint64_t column = row / side;
    const uint64_t layer = column / side;
    const Vec3 cell{static_cast<double>(layer), static_cast<double>(column % side),
                    static_cast<double>(row % side)};
    points[index] = grid.origin + cell * grid.spacing;
  }
};

struct CopyGivenPoints {
  static constexpr const char* kName = "copy_points";
  StridedRows given;
  uint64_t first;
  Vec3* points;

  MG_HD void operator()(size_t index) const { points[index] = given.point(first + index); }
};

// The grid is a cube, so that its cells are too. By default it has a margin of 5% on each side, and all
// normalised meshes get the same grid.
inline PointResult::Grid grid_for(const PointRequest& request, const Box& box) {
  const double min_side = request.normalizing == Normalizing::kSphere ? 2 : max_component(box.size());
  const double side =
      min_side + 2 * (request.padding ? request.padding->given(box.diagonal()) : min_side / 20);
  const double spacing = side / static_cast<double>(request.count);
  return {box.center() - Vec3{1, 1, 1} * ((side - spacing) / 2), spacing};
}

template <class Executor>
struct PointPiece {
  BufferOf<Executor, Vec3> points;
  BufferOf<Executor, Sample> samples;  // Only on the surface.
};

template <class Executor>
class PointGenerator {
 public:
  PointGenerator(Locator<Executor>& locator, const PointRequest& request, const OutputSpace& space,
                 bool is_closed)
      : executor_(locator.surface().executor()), request_(request), space_(space) {
    if (request.starts_on_surface()) sampler_.emplace(locator, request);
    if (request.source == PointSource::kInside) inside_.emplace(locator, space, is_closed, request.seed);
    if (request.method == SampleMethod::kFarthest && request.count > 0) choose_farthest();
  }

  // Ask for them in order.
  PointPiece<Executor> piece(uint64_t first, size_t count) {
    if (farthest_.empty()) return make(first, count);
    return {chosen_from(candidates_.points, first, count), chosen_from(candidates_.samples, first, count)};
  }

 private:
  void choose_farthest() {
    constexpr uint64_t kCandidatesForEach = 8;
    constexpr uint64_t kMinCandidates = 8192;
    candidates_ = make(0, greater(kCandidatesForEach * request_.count, kMinCandidates));
    const auto points = executor_.download(candidates_.points.data(), candidates_.points.size());
    if (!std::ranges::all_of(points, [](Vec3 point) { return is_in_range(point); })) {
      throw Error(ErrorCode::kBadNumber, "the points would be over the limit of 1e50");
    }
    farthest_ = executor_.template upload<uint32_t>(farthest_point_order(points, request_.count));
  }

  template <template <class> class Buffer, class T>
  Buffer<T> chosen_from(const Buffer<T>& rows, uint64_t first, size_t count) {
    auto chosen = executor_.template allocate<T>(rows.empty() ? 0 : count);
    executor_.for_each(chosen.size(), GatherRows<T>{rows.data(), farthest_.data() + first, chosen.data()});
    return chosen;
  }

  PointPiece<Executor> make(uint64_t first, size_t count) {
    if (request_.source == PointSource::kGiven && !request_.given_is_resident)
      return {upload_given(first, count)};
    PointPiece<Executor> piece{executor_.template allocate<Vec3>(count)};
    Vec3* points = piece.points.data();
    if (sampler_) {
      const bool is_near = request_.source == PointSource::kNear;
      auto samples = executor_.template allocate<Sample>(count);
      sampler_->draw(first, count, samples.data());
      const double sigma = is_near ? request_.sigma.given(space_.box.diagonal()) : 0;
      executor_.for_each(count, PlaceSamples{samples.data(), space_, sigma, request_.seed, first, points});
      if (!is_near) piece.samples = std::move(samples);
    } else if (inside_) {
      inside_->draw(count, points);
    } else if (request_.source == PointSource::kBox) {
      const Box box = space_.box.grown(request_.padding.value_or(Length()).given(space_.box.diagonal()));
      const auto centre = executor_.template upload<Vec3>(std::array{space_.box.center()});
      executor_.for_each(count, DrawInCells{centre.data(), 1, box.size(), request_.seed, first, points});
    } else if (request_.source == PointSource::kGrid) {
      executor_.for_each(count,
                         PlaceGridPoints{grid_for(request_, space_.box), request_.count, first, points});
    } else {
      executor_.for_each(count, CopyGivenPoints{request_.given, first, points});
    }
    return piece;
  }

  BufferOf<Executor, Vec3> upload_given(uint64_t first, size_t count) {
    HostBuffer<Vec3> points(count);
    const CopyGivenPoints copy{request_.given, first, points.data()};
    for (size_t index = 0; index < count; ++index) copy(index);
    return executor_.adopt(std::move(points));
  }

  Executor& executor_;
  const PointRequest& request_;
  OutputSpace space_;
  std::optional<SurfaceSampler<Executor>> sampler_;
  std::optional<InsideSampler<Executor>> inside_;
  PointPiece<Executor> candidates_;
  BufferOf<Executor, uint32_t> farthest_;
};

}  // namespace meshgauge
