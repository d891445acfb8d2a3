#pragma once

#include "algorithms/solid/mend/mending.h"
#include "algorithms/solid/remesh/occupancy.h"
#include "core/cpu/executor.h"

namespace meshgauge {

// The mended shells that have certain roles, closed by their fills or caps.
class ClosedShells {
 public:
  ClosedShells(std::span<const Vec3> positions, const Mending& mending,
               std::initializer_list<ShellRole> roles, const Box& box, cpu::Executor& executor)
      : surface_(executor, collect(positions, mending, roles)),
        caps_(executor, {triangles_between(surface_.view(), first_cap_, triangles_.size()), mending.frame},
              box),
        rays_{{{surface_.view(), mending.frame}},
              caps_.view(),
              kRoundingShare * box.diagonal() * mending.frame.scale} {
    rays_.caps.is_rough = true;
    if (!triangles_.empty()) rays_.caster.bvh = surface_.mesh_bvh(mending.frame).bvh;
  }

  const SolidRays& rays() const { return rays_; }
  size_t first_cap() const { return first_cap_; }
  size_t size() const { return triangles_.size(); }

  // How far a point can go, up to `reach`, before it meets a triangle that is no cap. All is in the frame.
  double free_path(Vec3 from, Vec3 direction, double reach, bool counts_fronts) const {
    if (is_zero(direction)) return reach;
    const Range depths{RayCaster::kRounding, reach};
    uint64_t steps = 0;
    const auto note = [&](uint32_t triangle, RayCrossing crossing) {
      if (triangle < first_cap_ && (counts_fronts || crossing.sign > 0))
        reach = lesser(reach, crossing.depth);
    };
    rays_.caster.for_each_crossing(Ray::along(from, direction), depths, note, steps);
    return reach;
  }

  HostBuffer<uint64_t> points_inside(const Lattice& lattice) const {
    auto words = surface_.executor().filled<uint64_t>(lattice.words(), 0);
    if (!triangles_.empty())
      surface_.executor().for_each(lattice.columns(), MarkSolid{rays_, lattice, words.data()});
    return words;
  }

  // About what points_inside() takes at most, by a few of the points.
  double steps_for(const Lattice& lattice) const {
    constexpr uint64_t kSamples = 64;
    uint64_t steps = 0;
    for (uint64_t sample = 0; sample < kSamples; ++sample) {
      const auto along = [&](uint64_t axis, uint32_t size) {
        return static_cast<uint32_t>(random_fraction(axis, sample) * size);
      };
      const auto [x, y, z] = lattice.size;
      rays_.caps.at(lattice.position({along(0, x), along(1, y), along(2, z)}), CapWinding::kRoughTolerance,
                    steps);
    }
    return static_cast<double>(steps * lattice.columns() * lattice.size.z) / kSamples;
  }

 private:
  PackedView collect(std::span<const Vec3> positions, const Mending& mending,
                     std::initializer_list<ShellRole> roles) {
    const auto add = [&](Triangle triangle, uint32_t number) {
      if (number == kNone) return;
      const Shell& shell = mending.plan.shells[number];
      if (std::ranges::count(roles, shell.role) > 0)
        triangles_.push_back(shell.is_inside_out ? triangle.reversed() : triangle);
    };
    for (size_t triangle = 0; triangle < mending.triangles().size(); ++triangle)
      add(mending.triangles()[triangle], mending.shells[triangle]);
    first_cap_ = triangles_.size();
    for (const Fill& fill : mending.plan.fills) {
      for (const Triangle triangle : fill.triangles) add(triangle, fill.shell);
      if (mending.plan.shells[fill.shell].role == ShellRole::kBody) first_cap_ = triangles_.size();
    }
    return {positions.data(), triangles_.data(), positions.size(), triangles_.size()};
  }

  std::vector<Triangle> triangles_;
  size_t first_cap_ = 0;
  Surface<cpu::Executor> surface_;
  BuiltCapWinding<cpu::Executor> caps_;
  SolidRays rays_;
};

}  // namespace meshgauge
