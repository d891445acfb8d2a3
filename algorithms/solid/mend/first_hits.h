#pragma once

#include "algorithms/solid/mend/sight.h"
#include "core/exec/slow_items.h"
#include "mesh/spatial/framed_mesh.h"
#include "mesh/surface/surface.h"

namespace meshgauge {

struct FindFirstHits {
  using Total = Steps;
  static constexpr const char* kName = "first_hits";
  static constexpr double kSamePlace = 1e-6;
  RayCaster caster;
  const uint32_t* patches;
  const uint8_t* is_opaque;  // By patch. Null if all are.
  const SightRay* rays;
  SightHit* hits = nullptr;

  MG_HD void operator()(size_t number, Steps& total) const {
    const Ray ray = Ray::along(rays[number].origin, rays[number].direction);
    Range depths{kSamePlace, kInfinity};
    double nearest = kInfinity;
    SightHit hit;
    const auto take = [&](uint32_t triangle, RayCrossing crossing) {
      if (is_opaque != nullptr && (patches[triangle] == kNone || is_opaque[patches[triangle]] == 0)) return;
      if (crossing.depth < nearest - kSamePlace) hit = {};
      nearest = lesser(nearest, crossing.depth);
      depths.max = nearest + kSamePlace;
      hit = {static_cast<float>(nearest), lesser(hit.patch, patches[triangle]),
             hit.is_front || crossing.sign < 0};
    };
    caster.for_each_crossing(ray, depths, take, total.steps);
    if (hits != nullptr) hits[number] = hit;
  }
};

// `patches` is by triangle. Nothing past the limit on work.
template <class Executor>
std::optional<std::vector<SightHit>> find_first_hits(Surface<Executor>& surface, const UnitFrame& frame,
                                                     const uint32_t* patches, std::span<const SightRay> rays,
                                                     std::span<const uint8_t> is_opaque) {
  Executor& executor = surface.executor();
  const auto uploaded = executor.template upload<SightRay>(rays);
  const auto opaque = executor.template upload<uint8_t>(is_opaque);
  FindFirstHits find{{{surface.view(), frame}, surface.mesh_bvh(frame, BvhDetail::kAabbsOnly).bvh},
                     patches,
                     is_opaque.empty() ? nullptr : opaque.data(),
                     uploaded.data()};
  if (would_exceed(executor, rays.size(), find, limits::search_steps(rays.size()) / 8)) return std::nullopt;
  auto hits = executor.template allocate<SightHit>(rays.size());
  find.hits = hits.data();
  executor.for_each(rays.size(), IgnoreTotal<FindFirstHits>{find});
  return download_vector(executor, hits);
}

}  // namespace meshgauge
