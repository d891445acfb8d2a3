// Which way each part of a closed surface bounds the solid. One ray from each tells the winding number in
// front of it, and that behind is 1 more. A triangle's `outward` is then 1 if the solid lies behind it, -1 if
// it lies in front, and 0 if it lies on both sides.
#pragma once

#include "algorithms/solid/mend/patches.h"
#include "core/exec/slow_items.h"
#include "core/geometry/moments.h"
#include "mesh/spatial/framed_mesh.h"

namespace meshgauge {

struct PartOfSurface {
  double scaled_volume = 0;
  double probe_merit = 0;  // Its area, much reduced if it intersects another.
  uint32_t probe = 0;      // The triangle that the ray starts from.
  uint32_t is_intersecting = 0;

  MG_HD void merge(const PartOfSurface& other) {
    scaled_volume += other.scaled_volume;
    is_intersecting |= other.is_intersecting;
    if (other.probe_merit <= probe_merit) return;
    probe_merit = other.probe_merit;
    probe = other.probe;
  }
};

struct SumPartsOfSurface {
  using Total = PartOfSurface;
  static constexpr const char* kName = "sum_shells";
  FramedMesh surface;
  const uint32_t* is_intersecting;

  MG_HD void operator()(size_t triangle, PartOfSurface& part) const {
    const Facet facet = surface.facet(triangle);
    part.merge({facet.scaled_volume({}),
                squared_length(facet.scaled_normal()) * (is_intersecting[triangle] != 0 ? 1e-12 : 1),
                static_cast<uint32_t>(triangle), is_intersecting[triangle]});
  }
};

struct Nesting {
  uint64_t bodies = 0;
  uint64_t cavities = 0;
  uint64_t unsettled = 0;  // Parts that lie within rounding of another.
  uint64_t steps = 0;
  Flaw inside_out;
  Flaw buried;

  MG_HD void merge(const Nesting& other) {
    bodies += other.bodies;
    cavities += other.cavities;
    unsettled += other.unsettled;
    steps += other.steps;
    inside_out.merge(other.inside_out);
    buried.merge(other.buried);
  }
};

struct ProbeParts {
  using Total = Nesting;
  static constexpr const char* kName = "nesting";
  RayCaster caster;
  const uint64_t* keys;
  const PartOfSurface* parts;
  int guess;                 // For a part whose ray doesn't tell.
  uint32_t* outward_by_key;  // Holds signed values.

  struct Probe {
    int winding = 0;
    bool hits_its_start = false;
    bool grazes_another = false;
  };

  MG_HD Probe cast_from(uint32_t start, uint64_t& steps) const {
    const Facet facet = caster.surface.facet(start);
    const Ray ray = Ray::along(facet.at(generic_barycentrics()), normalized(facet.scaled_normal()));
    Probe probe;
    const auto count = [&](uint32_t triangle, RayCrossing crossing) {
      if (triangle == start) {
        probe.hits_its_start = true;
      } else {
        probe.winding += crossing.sign;
        probe.grazes_another = probe.grazes_another || crossing.depth < RayCaster::kRounding;
      }
    };
    caster.for_each_crossing(ray, {-RayCaster::kRounding, kInfinity}, count, steps);
    return probe;
  }

  MG_HD void operator()(size_t index, Nesting& total) const {
    const PartOfSurface part = parts[index];
    int outward = 0;
    if (part.probe_merit > 0) {
      const Probe probe = cast_from(part.probe, total.steps);
      const bool is_settled = probe.hits_its_start && !probe.grazes_another;
      outward = (probe.winding == 0 ? 1 : 0) - (probe.winding == -1 ? 1 : 0);
      const Flaw own{1, fabs(part.scaled_volume), facet_of(caster.surface.mesh, part.probe).center()};
      if (!is_settled || (outward == 0 && part.is_intersecting != 0)) {
        outward = guess;
        ++total.unsettled;
      } else if (outward == 0) {
        total.buried.merge(own);
      } else {
        if (outward < 0) total.inside_out.merge(own);
        ++(outward * part.scaled_volume > 0 ? total.bodies : total.cavities);
      }
    }
    shared_store(outward_by_key + keys[index], static_cast<uint32_t>(outward));
  }
};

struct SpreadOutward {
  static constexpr const char* kName = "spread_outward";
  const uint64_t* keys;
  const uint32_t* outward_by_key;
  int8_t* outward;

  MG_HD void operator()(size_t triangle) const {
    outward[triangle] = static_cast<int8_t>(outward_by_key[keys[triangle]]);
  }
};

// `label` is a kernel that gives each triangle the key of its part, which is below `key_count`. Past the
// limit on work, `outward` stays as it is.
template <class Executor, class Label>
std::optional<Nesting> find_nesting(Surface<Executor>& surface, const UnitFrame& frame, Label label,
                                    size_t key_count, const uint32_t* is_intersecting, int guess,
                                    int8_t* outward) {
  Executor& executor = surface.executor();
  const FramedMesh framed{surface.view(), frame};
  const size_t count = framed.mesh.triangle_count;
  const auto labelled = [&] {
    auto keys = executor.template allocate<uint64_t>(count);
    label.keys = keys.data();
    executor.for_each(count, label);
    return keys;
  };
  const auto parts = reduce_by_key(executor, labelled(), numbered(executor, count), bits_for(key_count),
                                   SumPartsOfSurface{framed, is_intersecting});
  auto outward_by_key = executor.template allocate<uint32_t>(key_count);
  const Bvh bvh = surface.mesh_bvh(frame, BvhDetail::kAabbsOnly).bvh;
  const ProbeParts probe{{framed, bvh}, parts.keys.data(), parts.totals.data(), guess, outward_by_key.data()};
  if (would_exceed(executor, parts.keys.size(), probe, limits::search_steps(count))) return std::nullopt;
  const Nesting nesting = reduce_slow(executor, parts.keys.size(), probe);
  const auto keys = labelled();
  executor.for_each(count, SpreadOutward{keys.data(), outward_by_key.data(), outward});
  return nesting;
}

struct SumOutwardMoments {
  using Total = Moments;
  static constexpr const char* kName = "solid_moments";
  FramedMesh surface;
  const int8_t* outward;

  struct Gathered {
    Facet facet;
    double outward;
  };

  MG_HD Gathered gather(size_t triangle) const {
    return {facet_of(surface.mesh, triangle), static_cast<double>(outward[triangle])};
  }
  MG_HD void operator()(size_t triangle, Moments& total) const { (*this)(gather(triangle), total); }
  MG_HD void operator()(const Gathered& own, Moments& total) const {
    total.merge(Moments::of_tetrahedron(surface.frame.local(own.facet), {}).times(own.outward));
  }
};

}  // namespace meshgauge
