// Points on a surface or on its sharp edges. For --outer, candidates come in a fixed sequence, and point i is
// the i-th that isn't buried in the solid.
#pragma once

#include "algorithms/points/edge_sampler.h"
#include "algorithms/points/locator.h"
#include "algorithms/points/request.h"

namespace meshgauge {

// In the trees' coordinates. Faces that are closer than this touch, since a file's rounding may have parted
// them.
inline constexpr double kContactDistance = 0x1p-17;

// An item is a sample. It gets a point just in front of it, and one just behind.
struct PlaceBesideSamples {
  static constexpr const char* kName = "place_beside_samples";
  const Sample* samples;
  UnitFrame frame;
  Vec3* probes;

  MG_HD void operator()(size_t index) const {
    const Vec3 point = frame.local(samples[index].position);
    probes[2 * index] = point + samples[index].normal * kContactDistance;
    probes[2 * index + 1] = point - samples[index].normal * kContactDistance;
  }
};

struct MarkOuterSamples {
  static constexpr const char* kName = "mark_outer_samples";
  static constexpr bool kIsSlow = true;
  const Sample* samples;
  const Vec3* probes;
  const Containment* sides;
  const NearestHit* to_boundary;  // Null unless negative volumes may have cut the sample away.
  ObbBvh4 tree;
  bool is_on_edges;
  uint32_t* marks;

  // Where faces lie in one place, only the first counts, or the points would be twice as dense there.
  MG_HD bool lies_on_earlier_triangle(size_t index) const {
    const Sample& sample = samples[index];
    const Ray ray = Ray::along(probes[2 * index + 1], sample.normal);
    const double deepest = 2 * kContactDistance;
    bool is_found = false;
    tree.traverse_ray(ray.origin, sample.normal, 0, deepest, [&](const ObbBvh4::Entry& entry) {
      if (entry.triangle >= sample.triangle) return;
      const RayCrossing crossing = ray.crossing_of(entry.facet);
      is_found = is_found || (crossing.sign != 0 && crossing.depth >= 0 && crossing.depth <= deepest);
    });
    return is_found;
  }

  MG_HD void operator()(size_t index) const {
    const bool is_buried = sides[2 * index].is_inside != 0 && sides[2 * index + 1].is_inside != 0;
    const bool is_cut_away = to_boundary != nullptr && to_boundary[2 * index].distance > 2 * kContactDistance;
    marks[index] = !is_buried && !is_cut_away && (is_on_edges || !lies_on_earlier_triangle(index)) ? 1 : 0;
  }
};

struct GatherOuterSamples {
  static constexpr const char* kName = "gather_outer_samples";
  const Sample* candidates;
  const Containment* sides;
  const uint32_t* chosen;
  double outer_share;
  Sample* samples;

  MG_HD void operator()(size_t index) const {
    Sample sample = candidates[chosen[index]];
    if (sides[2 * size_t{chosen[index]}].is_inside != 0) sample.normal = Vec3{} - sample.normal;
    sample.pdf /= outer_share;
    samples[index] = sample;
  }
};

template <class Executor>
class SurfaceSampler {
 public:
  SurfaceSampler(Locator<Executor>& locator, const PointRequest& request)
      : locator_(locator), executor_(locator.surface().executor()), request_(request) {
    Surface<Executor>& surface = locator.surface();
    if (request.source == PointSource::kEdges) {
      of_edges_.emplace(Shape<Executor>::of(surface).welded(), request.sharp_degrees);
    } else {
      const Surface<Executor>* outer =
          request.starts_on_boundary() ? locator.outer_boundary().surface() : nullptr;
      of_triangles_.emplace(executor_, outer != nullptr ? outer->view() : surface.view(), surface.mesh().info,
                            request.weight);
    }
    if (!request.is_outer_only) return;
    constexpr size_t kTries = 1 << 14;
    outer_share_ = static_cast<double>(try_candidates(0, 0, kTries).outer.size()) / kTries;
    if (outer_share_ < 1e-3) {
      throw Error(ErrorCode::kLimit,
                  "under 0.1% of what would be sampled is outer surface; the rest is buried");
    }
  }

  // Ask for them in order.
  void draw(uint64_t first, size_t count, Sample* samples) {
    if (!request_.is_outer_only) return draw_any(request_.seed, first, count, samples);
    constexpr double kMaxAtOnce = 1 << 20;
    while (count > 0) {
      const auto tried =
          static_cast<size_t>(lesser(1.02 * static_cast<double>(count) / outer_share_ + 64, kMaxAtOnce));
      const Trial trial = try_candidates(request_.seed, next_, tried);
      const size_t taken = lesser(count, trial.outer.size());
      executor_.for_each(taken, GatherOuterSamples{trial.candidates.data(), trial.sides.data(),
                                                   trial.outer.data(), outer_share_, samples});
      next_ += taken < trial.outer.size() ? download_one(executor_, trial.outer.data() + taken) : tried;
      samples += taken;
      count -= taken;
    }
  }

 private:
  struct Trial {
    BufferOf<Executor, Sample> candidates;
    BufferOf<Executor, Containment> sides;  // In front of each, and behind it.
    BufferOf<Executor, uint32_t> outer;
  };

  void draw_any(uint64_t seed, uint64_t first, size_t count, Sample* samples) {
    if (of_edges_) of_edges_->draw(seed, first, count, samples);
    if (of_triangles_) of_triangles_->draw(seed, first, count, samples);
  }

  Trial try_candidates(uint64_t seed, uint64_t first, size_t count) {
    Trial trial{executor_.template allocate<Sample>(count)};
    draw_any(seed, first, count, trial.candidates.data());
    auto probes = executor_.template allocate<Vec3>(2 * count);
    executor_.for_each(count, PlaceBesideSamples{trial.candidates.data(), locator_.frame(), probes.data()});
    const bool is_cut = locator_.is_cut();
    Located<Executor> located = locator_.locate({probes.data(), probes.size(), {{}, 1}},
                                                {.sides = true, .boundary_distances = is_cut});
    trial.sides = std::move(located.sides);
    auto marks = executor_.template allocate<uint32_t>(count);
    executor_.for_each(count, MarkOuterSamples{trial.candidates.data(), probes.data(), trial.sides.data(),
                                               is_cut ? located.to_boundary() : nullptr, locator_.tree(),
                                               of_edges_.has_value(), marks.data()});
    trial.outer = select_items(executor_, count, IsMarked{marks.data()});
    return trial;
  }

  Locator<Executor>& locator_;
  Executor& executor_;
  const PointRequest& request_;
  std::optional<Sampler<Executor>> of_triangles_;
  std::optional<EdgeSampler<Executor>> of_edges_;
  double outer_share_ = 1;
  uint64_t next_ = 0;  // Of the candidates.
};

}  // namespace meshgauge
