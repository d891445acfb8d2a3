#pragma once

#include "algorithms/solid/intersections.h"
#include "algorithms/solid/mend/orientation.h"
#include "algorithms/solid/unite/arrangement.h"
#include "algorithms/solid/unite/union_searches.h"

namespace meshgauge {

// It runs twice: to count each ray's doubtful triangles, and to list them.
struct CastWindingRays {
  using Total = Steps;
  static constexpr const char* kName = "cast_winding_rays";
  static constexpr int kDoubtful = 2;
  PackedView mesh;
  MeshBvh tree;
  const WindingRay* rays;
  const uint32_t* operands;  // May be null.
  int32_t* windings;
  uint32_t* counts;
  const uint32_t* starts = nullptr;
  uint32_t* doubtful = nullptr;

  // 1 if it leaves through the facet's front, -1 if it enters, 0 if it misses, or else kDoubtful.
  static MG_HD int crossing_of(const WindingRay& ray, const Facet& facet) {
    const double error = ray.error;
    Range weights;
    int sides = 0;
    double height = 0;
    double height_error = kUnderflowMargin;
    for (uint32_t side = 0; side < 3; ++side) {
      const Vec2 from = project_along_axis(ray.axis, facet.corner((side + 1) % 3) - ray.start);
      const Vec2 to = project_along_axis(ray.axis, facet.corner((side + 2) % 3) - ray.start);
      const double level = (facet.corner(side) - ray.start)[ray.axis];
      const double weight = from.x * to.y - from.y * to.x;
      const double weight_error =
          error * (fabs(from.x) + fabs(from.y) + fabs(to.x) + fabs(to.y) + 2 * error) +
          0x1p-50 * (fabs(from.x * to.y) + fabs(from.y * to.x)) + kUnderflowMargin;
      if (fabs(weight) > weight_error) {
        weights.add(weight);
        sides += sign_of(weight);
      }
      height += weight * level;
      height_error += weight_error * (fabs(level) + error) + fabs(weight) * (error + 0x1p-50 * fabs(level));
    }
    if (weights.min < 0 && weights.max > 0) return 0;
    if ((sides != 3 && sides != -3) || fabs(height) <= height_error) return kDoubtful;
    return sides * height > 0 ? sides / 3 : 0;
  }

  MG_HD void operator()(size_t item, Steps& total) const {
    const WindingRay ray = rays[item];
    const auto reach = [&](int axis) { return axis == ray.axis ? kInfinity : ray.error; };
    const Box local{tree.frame.local(ray.start - Vec3{1, 1, 1} * ray.error),
                    tree.frame.local(ray.start + Vec3{reach(0), reach(1), reach(2)})};
    RayTally tally;
    const auto enters = [&](uint32_t node, int child) {
      return tree.bvh.nodes[node].boxes[child].widened().overlaps(local);
    };
    const auto visit = [&](uint32_t place) {
      const uint32_t triangle = tree.bvh.triangles[place];
      const uint32_t operand = operands == nullptr ? 0 : operands[triangle];
      if (triangle == ray.triangle || operand == kSheetOperand) return true;
      const int crossing = crossing_of(ray, facet_of(mesh, size_t{triangle}));
      if (crossing == kDoubtful || (crossing != 0 && operand != 0)) {
        if (doubtful != nullptr) doubtful[starts[item] + tally.doubtful] = triangle;
        ++tally.doubtful;
      } else {
        tally.winding += crossing;
      }
      return true;
    };
    tree.bvh.search(enters, visit, total.steps);
    shared_store(reinterpret_cast<uint32_t*>(windings + item), static_cast<uint32_t>(tally.winding));
    shared_store(counts + item, tally.doubtful);
  }
};

struct FindFirstOfPatches {
  static constexpr const char* kName = "find_first_of_patches";
  DisjointSets patches;
  uint32_t* firsts;

  MG_HD void operator()(size_t triangle) const {
    firsts[triangle] = patches.find(static_cast<uint32_t>(triangle));
  }
};

template <class Executor>
class ExecutorSearches final : public UnionSearches {
 public:
  explicit ExecutorSearches(Executor& executor) : executor_(executor) {}

  void load(const PackedView& mesh) override {
    surface_.reset();
    surface_ = std::make_unique<Surface<Executor>>(
        executor_, PackedView{resident(std::span(mesh.positions, mesh.vertex_count), positions_),
                              resident(std::span(mesh.triangles, mesh.triangle_count), triangles_),
                              mesh.vertex_count, mesh.triangle_count});
    surface_->expect(needs::kShape);
  }

  std::vector<uint64_t> intersecting_pairs() override {
    const size_t triangles = surface_->view().triangle_count;
    for (size_t room = 2 * triangles + 4096;;) {
      auto pairs = executor_.template allocate<uint64_t>(room);
      auto count = executor_.template filled<uint32_t>(1, 0);
      const std::optional<PairTotal> total =
          find_intersections(*surface_, surface_->frame(), {pairs.data(), count.data(), room}).total;
      check_cutting_limit(total ? total->pairs : UINT64_MAX, triangles);
      if (std::exchange(room, total.value().pairs) < room) continue;
      const auto found = executor_.download(pairs.data(), room);
      return {found.begin(), found.end()};
    }
  }

  bool is_manifold() override {
    return surface_->edges().total.nonmanifold + surface_->shell_counts().nonmanifold_vertices == 0;
  }

  RayTallies cast(std::span<const WindingRay> rays, std::span<const uint32_t> operands) override {
    const size_t triangles = surface_->view().triangle_count;
    const auto own_rays = executor_.template upload<WindingRay>(rays);
    const auto own_operands = executor_.template upload<uint32_t>(operands);
    auto windings = executor_.template allocate<int32_t>(rays.size());
    auto counts = executor_.template allocate<uint32_t>(rays.size());
    CastWindingRays kernel{surface_->view(), surface_->mesh_bvh(BvhDetail::kAabbsOnly),
                           own_rays.data(),  operands.empty() ? nullptr : own_operands.data(),
                           windings.data(),  counts.data()};
    if (would_exceed(executor_, rays.size(), kernel, limits::search_steps(triangles)))
      check_cutting_limit(UINT64_MAX, triangles);
    executor_.for_each(rays.size(), IgnoreTotal<CastWindingRays>{kernel});

    const ListLayout<Executor> layout(executor_, counts);
    check_cutting_limit(layout.size / kDoubtsForACut, triangles);
    auto doubtful = executor_.template allocate<uint32_t>(layout.size);
    kernel.starts = layout.starts.data();
    kernel.doubtful = doubtful.data();
    executor_.for_each(layout.size == 0 ? 0 : rays.size(), IgnoreTotal<CastWindingRays>{kernel});
    RayTallies tallies{{}, download_vector(executor_, doubtful)};
    const auto own_counts = download_vector(executor_, counts);
    for (const int winding : download_vector(executor_, windings))
      tallies.by_ray.push_back({winding, own_counts[tallies.by_ray.size()]});
    return tallies;
  }

  HostBuffer<uint32_t> patches_of(std::span<const Triangle> triangles, size_t vertex_count) override {
    BufferOf<Executor, Triangle> uploaded;
    Surface<Executor> pieces(executor_,
                             {nullptr, resident(triangles, uploaded), vertex_count, triangles.size()});
    auto parents = join_patches(pieces);
    auto firsts = executor_.template allocate<uint32_t>(triangles.size());
    executor_.for_each(firsts.size(), FindFirstOfPatches{{parents.data()}, firsts.data()});
    return executor_.download(firsts.data(), firsts.size());
  }

 private:
  static constexpr size_t kDoubtsForACut = 8;

  // Where the executor can read them.
  template <class T, template <class> class Buffer>
  const T* resident(std::span<const T> values, Buffer<T>& room) {
    if constexpr (requires { Executor::kIsHost; }) {
      return values.data();
    } else {
      room = executor_.template upload<T>(values);
      return room.data();
    }
  }

  Executor& executor_;
  BufferOf<Executor, Vec3> positions_;
  BufferOf<Executor, Triangle> triangles_;
  std::unique_ptr<Surface<Executor>> surface_;
};

}  // namespace meshgauge
