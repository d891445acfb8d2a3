#include "algorithms/repair/wall_core.h"

#include "algorithms/repair/visible_loss.h"
#include "algorithms/simplify/simplify.h"
#include "algorithms/solid/remesh/placement.h"
#include "mesh/remap.h"
#include "mesh/surface/normals.h"

namespace meshgauge {
namespace {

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

class CoreBuilder {
 public:
  CoreBuilder(std::span<const Vec3> positions, const Mending& mending, double thickness,
              cpu::Executor& executor)
      : executor_(executor),
        frame_(mending.frame),
        box_(box_of_shells(mending)),
        solid_(positions, mending, {ShellRole::kBody, ShellRole::kWall}, box_, executor),
        lattice_(lattice_for_walls(mending.plan.shells)),
        inset_(lesser(thickness, 0.25 * cell()) / 2) {
    mark(ClosedShells(positions, mending, {ShellRole::kBody}, box_, executor));
  }

  WallCore build() {
    Contour<cpu::Executor> contour = find_contour(executor_, marks());
    if (contour.triangles.empty()) return {};
    HostMesh core = placed(contour.edges, std::move(contour.triangles));
    sink_behind_walls(core);
    if (share_covered_by(core) > kMaxCoveredShare) return {.missed_volume = enclosed_, .would_cover = true};
    core = simplified(core);
    double volume = 0;
    for (const Triangle own : core.triangles)
      volume += facet_of(view_of(core), own).scaled_volume(box_.center()) / 6;
    return {std::move(core), greater(marked_ - volume, 0.0)};
  }

 private:
  static constexpr double kMaxCoveredShare = 0.02;

  static Box box_of_shells(const Mending& mending) {
    Box box;
    for (const Shell& shell : mending.plan.shells) box.merge(shell.box);
    return {mending.frame.original(box.min), mending.frame.original(box.max)};
  }

  // Its contour has about the same number of triangles whatever the walls' shape.
  static Lattice lattice_for_walls(std::span<const Shell> shells) {
    constexpr double kCellsOnSurface = 6000;
    SurfaceTotal walls;
    for (const Shell& shell : shells) {
      if (shell.role == ShellRole::kWall) walls.merge(shell);
    }
    const Vec3 size = walls.box.size();
    const double area = lesser(walls.area, 2 * (size.x * size.y + size.y * size.z + size.z * size.x));
    const double cells = max_component(size) / sqrt(area / kCellsOnSurface);
    return Lattice::around(walls.box, static_cast<uint32_t>(clamped(cells, 32.0, 160.0)));
  }

  double cell() const { return lattice_.cell / frame_.scale; }
  MarkedLattice marks() const { return {lattice_, words_.data()}; }

  // The points of the solid. Those in bodies are left out, apart from a layer that joins the core to them.
  void mark(const ClosedShells& bodies) {
    constexpr double kNegligibleShare = 0.005;
    words_ = solid_.points_inside(lattice_);
    HostBuffer<uint64_t> enclosed = bodies.points_inside(lattice_);
    for (size_t word = 0; word < words_.size(); ++word) enclosed[word] = words_[word] & ~enclosed[word];
    const double all = volume_of(words_);
    enclosed_ = volume_of(enclosed);
    const MarkedLattice own{lattice_, enclosed.data()};
    for (size_t word = 0; word < words_.size(); ++word)
      words_[word] &=
          enclosed_ > kNegligibleShare * all ? own.word_with_neighbours(lattice_.first_of(word)) : 0;
    marked_ = volume_of(words_);
  }

  double volume_of(std::span<const uint64_t> words) const {
    double points = 0;
    for (const uint64_t word : words) points += count_ones(word);
    return points * cell() * cell() * cell();
  }

  HostMesh placed(std::span<const LatticeEdge> edges, HostBuffer<Triangle> triangles) {
    constexpr double kMargin = 1.0 / 64;
    HostMesh core{HostBuffer<Vec3>(edges.size()), std::move(triangles)};
    executor_.for_each(edges.size(), PlaceContourVertices{solid_.rays(),
                                                          solid_.first_cap(),
                                                          solid_.size(),
                                                          {},
                                                          marks(),
                                                          kMargin,
                                                          edges.data(),
                                                          core.positions.data()});
    return core;
  }

  // Marching cubes cut across concave edges, where they would cover the walls. So after a first small step
  // for all vertices, the ends of each edge that still crosses a wall sink further, but not through a thin
  // solid.
  void sink_behind_walls(HostMesh& core) {
    constexpr int kMaxSteps = 5;
    const FramedMesh framed{view_of(core), frame_};
    HostBuffer<Vec3> normals(core.positions.size());
    Stars<cpu::Executor, PackedView> stars(executor_, framed.mesh);
    write_vertex_normals(executor_, framed.mesh, stars, normals.data());
    std::vector<uint32_t> sinks(core.positions.size(), 1);
    for (int step = 0;; ++step) {
      const double depth = step == 0 ? inset_ * frame_.scale : 0.04 * step * lattice_.cell;
      executor_.for_each(sinks.size(), [&](size_t vertex) {
        if (sinks[vertex] == 0) return;
        const Vec3 inward = normals[vertex] * -1;
        const double room = solid_.free_path(framed.position(vertex), inward, 3 * depth, false);
        core.positions[vertex] += inward * (room / 3 / frame_.scale);
      });
      if (step == kMaxSteps) return;
      sinks = ends_of_crossing_edges(framed, sinks);
    }
  }

  // Only edges at a vertex that has moved are tried.
  std::vector<uint32_t> ends_of_crossing_edges(const FramedMesh& core, std::span<const uint32_t> has_moved) {
    std::vector<uint32_t> is_end(has_moved.size());
    executor_.for_each(3 * core.mesh.triangle_count, [&](size_t corner) {
      const Triangle own = triangle_from(core.mesh, static_cast<uint32_t>(corner));
      if (own.a > own.b || (has_moved[own.a] | has_moved[own.b]) == 0) return;
      const Vec3 along = core.position(own.b) - core.position(own.a);
      if (solid_.free_path(core.position(own.a), normalized(along), length(along), true) == length(along))
        return;
      shared_store(&is_end[own.a], 1);
      shared_store(&is_end[own.b], 1);
    });
    return is_end;
  }

  double share_covered_by(const HostMesh& core) const {
    const PackedView all = solid_.rays().caster.surface.mesh;
    const auto uncapped = [&] {
      return HostMesh{HostBuffer<Vec3>(std::span(all.positions, all.vertex_count)),
                      HostBuffer<Triangle>(std::span(all.triangles, solid_.first_cap()))};
    };
    HostMesh cored = uncapped();
    const auto first = static_cast<uint32_t>(all.vertex_count);
    cored.positions.append(core.positions);
    for (const auto [a, b, c] : core.triangles) cored.triangles.push_back({first + a, first + b, first + c});
    return visible_area_lost(uncapped(), cored, executor_.workers().size());
  }

  HostMesh simplified(const HostMesh& core) {
    Surface<cpu::Executor> surface(executor_, view_of(core));
    Timeline unshown;
    const SimplifyProblem problem{.goal = {0.8 * inset_}, .is_preview = true};
    HostMesh result{HostBuffer<Vec3>(std::span(core.positions))};
    for (const KeptFace& face : Simplifier(surface, problem, unshown).run().faces) {
      const auto [a, b, c] = face.corners;
      result.triangles.push_back(
          {surface.view().vertex_at(a), surface.view().vertex_at(b), surface.view().vertex_at(c)});
    }
    drop_unused_vertices(result);
    return result;
  }

  cpu::Executor& executor_;
  UnitFrame frame_;
  Box box_;
  ClosedShells solid_;
  Lattice lattice_;  // In the frame.
  double inset_;
  HostBuffer<uint64_t> words_;
  double enclosed_ = 0;  // The volume that only the walls account for.
  double marked_ = 0;
};

}  // namespace

WallCore core_of_walls(std::span<const Vec3> positions, const Mending& mending, double thickness,
                       cpu::Executor& executor) {
  return CoreBuilder(positions, mending, thickness, executor).build();
}

}  // namespace meshgauge
