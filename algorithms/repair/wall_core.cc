#include "algorithms/repair/wall_core.h"

#include "algorithms/repair/visible_loss.h"
#include "algorithms/simplify/simplify.h"
#include "algorithms/solid/items.h"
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

// The core within one lattice.
class CoreBuilder {
 public:
  CoreBuilder(const ClosedShells& solid, const ClosedShells& bodies, const Lattice& lattice, double thickness,
              cpu::Executor& executor)
      : executor_(executor),
        solid_(solid),
        frame_(solid.rays().caster.surface.frame),
        lattice_(lattice),
        inset_(lesser(thickness, 0.25 * cell()) / 2) {
    mark(bodies);
  }

  // What only the walls account for.
  double enclosed_volume() const { return enclosed_; }

  WallCore build() {
    Contour<cpu::Executor> contour = find_contour(executor_, marks());
    if (contour.triangles.empty()) return {};
    HostMesh core = placed(contour.edges, std::move(contour.triangles));
    sink_behind_walls(core);
    core = simplified(core);
    double volume = 0;
    for (const Triangle own : core.triangles)
      volume += facet_of(view_of(core), own).scaled_volume(core.positions[0]) / 6;
    return {std::move(core), greater(marked_ - volume, 0.0)};
  }

 private:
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
    for (size_t word = 0; word < words_.size(); ++word) {
      words_[word] &=
          enclosed_ > kNegligibleShare * all ? own.word_with_neighbours(lattice_.first_of(word)) : 0;
    }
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
  const ClosedShells& solid_;
  UnitFrame frame_;
  Lattice lattice_;  // In the frame.
  double inset_;
  HostBuffer<uint64_t> words_;
  double enclosed_ = 0;
  double marked_ = 0;
};

// One for each group of walls that lie near each other. Together their contours have about the same number of
// triangles, whatever the walls' shape.
std::vector<Lattice> lattices_for_walls(std::span<const Shell> shells) {
  constexpr double kCellsOnSurface = 6000;
  std::vector<Shell> walls;
  std::ranges::copy_if(shells, std::back_inserter(walls),
                       [](const Shell& shell) { return shell.role == ShellRole::kWall && shell.area > 0; });
  std::vector<Shell> reaching = walls;
  for (Shell& wall : reaching) wall.box = wall.box.grown(0.1 * wall.box.diagonal());
  const std::vector<uint32_t> numbers = items_of_shells(reaching);
  std::vector<SurfaceTotal> groups(walls.empty() ? 0 : std::ranges::max(numbers) + 1);
  for (size_t wall = 0; wall < walls.size(); ++wall) groups[numbers[wall]].merge(walls[wall]);
  const auto outer_area = [](const SurfaceTotal& group) {
    const Vec3 size = group.box.size();
    return lesser(group.area, 2 * (size.x * size.y + size.y * size.z + size.z * size.x));
  };
  double area = 0;
  for (const SurfaceTotal& group : groups) area += outer_area(group);
  std::vector<Lattice> lattices;
  for (const SurfaceTotal& group : groups) {
    const double cells = max_component(group.box.size()) / sqrt(area / kCellsOnSurface);
    lattices.push_back(Lattice::around(group.box, static_cast<uint32_t>(clamped(cells, 12.0, 160.0))));
  }
  return lattices;
}

void append_triangles(const HostMesh& more, HostMesh& mesh) {
  const auto first = static_cast<uint32_t>(mesh.positions.size());
  mesh.positions.append(more.positions);
  for (const auto [a, b, c] : more.triangles) mesh.triangles.push_back({first + a, first + b, first + c});
}

double share_covered_by(const HostMesh& core, const ClosedShells& solid, unsigned threads) {
  const PackedView all = solid.rays().caster.surface.mesh;
  const HostMesh uncapped{HostBuffer<Vec3>(std::span(all.positions, all.vertex_count)),
                          HostBuffer<Triangle>(std::span(all.triangles, solid.first_cap()))};
  HostMesh cored = copy_of(uncapped);
  append_triangles(core, cored);
  return visible_area_lost(uncapped, cored, threads);
}

}  // namespace

WallCore core_of_walls(std::span<const Vec3> positions, const Mending& mending, double thickness,
                       cpu::Executor& executor) {
  constexpr double kMaxCoveredShare = 0.02;
  Box box;
  for (const Shell& shell : mending.plan.shells) box.merge(shell.box);
  box = {mending.frame.original(box.min), mending.frame.original(box.max)};
  const ClosedShells solid(positions, mending, {ShellRole::kBody, ShellRole::kWall}, box, executor);
  const ClosedShells bodies(positions, mending, {ShellRole::kBody}, box, executor);
  WallCore all;
  double enclosed = 0;
  for (const Lattice& lattice : lattices_for_walls(mending.plan.shells)) {
    CoreBuilder builder(solid, bodies, lattice, thickness, executor);
    const WallCore own = builder.build();
    append_triangles(own.mesh, all.mesh);
    all.missed_volume += own.missed_volume;
    enclosed += builder.enclosed_volume();
  }
  // It may bulge through a crack, but must not make the mesh any larger.
  for (Vec3& position : all.mesh.positions) {
    const auto within = [&](int axis) {
      // Mirrored, since vertices that all went to the side would give triangles without area.
      return 2 * clamped(position[axis], box.min[axis], box.max[axis]) - position[axis];
    };
    position = {within(0), within(1), within(2)};
  }
  if (all.mesh.triangles.empty() ||
      share_covered_by(all.mesh, solid, executor.workers().size()) <= kMaxCoveredShare)
    return all;
  return {.missed_volume = enclosed, .would_cover = true};
}

}  // namespace meshgauge
