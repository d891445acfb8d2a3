#include "algorithms/repair/wall_core.h"

#include <array>
#include <memory>
#include <ranges>

#include "algorithms/repair/closed_shells.h"
#include "algorithms/repair/visible_loss.h"
#include "algorithms/simplify/simplify.h"
#include "algorithms/solid/items.h"
#include "algorithms/solid/remesh/placement.h"
#include "mesh/remap.h"
#include "mesh/surface/normals.h"

namespace meshgauge {
namespace {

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
    draw();
  }

  const HostMesh& core() const { return core_; }

  // The gap between the core and the walls doesn't count, since their own bodies fill it.
  double missed_volume() const {
    double filled = 0;
    for (const Triangle own : core_.triangles) {
      const Facet facet = facet_of(view_of(core_), own);
      filled += facet.scaled_volume(core_.positions[0]) / 6 + inset_ * facet.area();
    }
    return greater(marked_ - filled, 0.0);
  }

  // As where the solid is thinner than a cell.
  bool is_too_coarse() const { return missed_volume() > 0.04 * solid_volume_; }

  // Takes the cells out that the lines pass through, and those within `reach` cells of them.
  void carve(std::span<const LineOfSight> lines, uint32_t reach) {
    const Vec3 last{lattice_.size.x - 1.0, lattice_.size.y - 1.0, lattice_.size.z - 1.0};
    const Box points{{}, last};
    for (const auto& [from, direction] : lines) {
      const Vec3 start = (frame_.local(from) - lattice_.origin) / lattice_.cell;
      const double to_centre = dot(points.center() - start, direction);
      const double first = greater(to_centre - points.diagonal() / 2, 0.0);
      for (int step = 0; step < 2 * points.diagonal(); ++step) {
        const Vec3 point = start + direction * (first + step / 2.0);
        if (points.overlaps({point, point})) clear_around(point, reach);
      }
    }
    draw();
  }

  void remove() { core_ = {}; }

  HostMesh simplified() const {
    if (core_.triangles.empty()) return {};
    Surface<cpu::Executor> surface(executor_, view_of(core_));
    Timeline unshown;
    const SimplifyProblem problem{.goal = {0.8 * inset_}, .is_preview = true};
    HostMesh result{HostBuffer<Vec3>(std::span(core_.positions))};
    for (const KeptFace& face : Simplifier(surface, problem, unshown).run().faces) {
      const auto [a, b, c] = face.corners;
      result.triangles.push_back(
          {surface.view().vertex_at(a), surface.view().vertex_at(b), surface.view().vertex_at(c)});
    }
    drop_unused_vertices(result);
    return result;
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
    solid_volume_ = volume_of(words_);
    const bool matters = volume_of(enclosed) > kNegligibleShare * solid_volume_;
    const MarkedLattice own{lattice_, enclosed.data()};
    for (size_t word = 0; word < words_.size(); ++word)
      words_[word] &= matters ? own.word_with_neighbours(lattice_.first_of(word)) : 0;
    marked_ = volume_of(words_);
  }

  // `point` is in cells from the lattice's origin.
  void clear_around(Vec3 point, uint32_t reach) {
    const auto near = [&](double place, uint32_t size) {
      return std::views::iota(static_cast<uint32_t>(greater(floor(place) - reach, 0.0)),
                              lesser(static_cast<uint32_t>(ceil(place)) + reach + 1, size));
    };
    for (const uint32_t x : near(point.x, lattice_.size.x)) {
      for (const uint32_t y : near(point.y, lattice_.size.y)) {
        for (const uint32_t z : near(point.z, lattice_.size.z))
          words_[lattice_.word_of({x, y, z})] &= ~bit_of(z);
      }
    }
  }

  void draw() {
    Contour<cpu::Executor> contour = find_contour(executor_, marks());
    core_ = placed(contour.edges, std::move(contour.triangles));
    if (!core_.triangles.empty()) sink_behind_walls(core_);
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

  cpu::Executor& executor_;
  const ClosedShells& solid_;
  UnitFrame frame_;
  Lattice lattice_;  // In the frame.
  double inset_;
  HostBuffer<uint64_t> words_;
  double solid_volume_ = 0;
  double marked_ = 0;  // The volume that the core is meant to have.
  HostMesh core_;
};

// A box, and how many cells its lattice has along the longest side.
struct CoreGrid {
  Box box;
  uint32_t cells;
};

// One for each group of walls that lie near each other. Together their contours have about the same number of
// triangles, whatever the walls' shape.
std::vector<CoreGrid> grids_for_walls(std::span<const Shell> shells) {
  constexpr double kCellsOnSurface = 6000;
  std::vector<Shell> walls;
  std::ranges::copy_if(shells, std::back_inserter(walls),
                       [](const Shell& shell) { return shell.role == ShellRole::kWall && shell.area > 0; });
  std::vector<Box> reaches;
  reaches.reserve(walls.size());
  for (const Shell& wall : walls) reaches.push_back(wall.box.grown(0.1 * wall.box.diagonal()));
  const std::vector<uint32_t> numbers = items_of_boxes(reaches);
  std::vector<SurfaceTotal> groups(walls.empty() ? 0 : std::ranges::max(numbers) + 1);
  for (size_t wall = 0; wall < walls.size(); ++wall) groups[numbers[wall]].merge(walls[wall]);
  const auto outer_area = [](const SurfaceTotal& group) {
    const Vec3 size = group.box.size();
    return lesser(group.area, 2 * (size.x * size.y + size.y * size.z + size.z * size.x));
  };
  double area = 0;
  for (const SurfaceTotal& group : groups) area += outer_area(group);
  std::vector<CoreGrid> grids;
  for (const SurfaceTotal& group : groups) {
    const double cells = max_component(group.box.size()) / sqrt(area / kCellsOnSurface);
    grids.push_back({group.box, static_cast<uint32_t>(clamped(cells, 12.0, 160.0))});
  }
  return grids;
}

void append_triangles(const HostMesh& more, HostMesh& mesh) {
  const auto first = static_cast<uint32_t>(mesh.positions.size());
  mesh.positions.append(more.positions);
  for (const auto [a, b, c] : more.triangles) mesh.triangles.push_back({first + a, first + b, first + c});
}

using CoreBuilders = std::vector<std::unique_ptr<CoreBuilder>>;

// Each on the coarsest lattice that holds its solid, as far as a limit on the work allows.
CoreBuilders draw_cores(const ClosedShells& solid, const ClosedShells& bodies, std::span<const Shell> shells,
                        double thickness, cpu::Executor& executor) {
  constexpr uint32_t kMaxRefinement = 4;
  double steps_left = 4e8;
  CoreBuilders builders;
  for (const auto& [box, cells] : grids_for_walls(shells)) {
    auto best =
        std::make_unique<CoreBuilder>(solid, bodies, Lattice::around(box, cells), thickness, executor);
    for (uint32_t refinement = 2; refinement <= kMaxRefinement && best->is_too_coarse(); refinement *= 2) {
      const Lattice lattice = Lattice::around(box, refinement * cells);
      steps_left -= solid.steps_for(lattice);
      if (steps_left < 0) break;
      auto finer = std::make_unique<CoreBuilder>(solid, bodies, lattice, thickness, executor);
      // Where the solid has no clear boundary, a finer lattice only adds triangles.
      if (finer->missed_volume() > 0.8 * best->missed_volume()) break;
      best = std::move(finer);
    }
    builders.push_back(std::move(best));
  }
  return builders;
}

// A cover may have contents that can be seen through its openings. The cores keep out of their way, or go if
// they can't, since what could be seen comes before the volume.
void uncover_visible_fronts(CoreBuilders& builders, const ClosedShells& solid, unsigned threads) {
  constexpr double kMaxCoveredShare = 0.015;
  // Where little of the surface can be seen, few samples find what is covered, so each must clear more.
  constexpr std::array<uint32_t, 7> kReachByRound{0, 0, 0, 0, 1, 2, 4};
  const PackedView all = solid.rays().caster.surface.mesh;
  const HostMesh uncapped{HostBuffer<Vec3>(std::span(all.positions, all.vertex_count)),
                          HostBuffer<Triangle>(std::span(all.triangles, solid.first_cap()))};
  for (uint64_t round = 0; round <= kReachByRound.size(); ++round) {
    HostMesh cored = copy_of(uncapped);
    for (const auto& builder : builders) append_triangles(builder->core(), cored);
    if (cored.triangles.size() == uncapped.triangles.size()) return;
    const LostSight lost = find_lost_sight(uncapped, cored, threads, round);
    if (lost.share_of_visible <= kMaxCoveredShare) return;
    for (const auto& builder : builders)
      round < kReachByRound.size() ? builder->carve(lost.lines, kReachByRound.at(round)) : builder->remove();
  }
}

}  // namespace

WallCore core_of_walls(std::span<const Vec3> positions, const Mending& mending, double thickness,
                       cpu::Executor& executor) {
  Box box;
  for (const Shell& shell : mending.plan.shells) box.merge(shell.box);
  box = {mending.frame.original(box.min), mending.frame.original(box.max)};
  const ClosedShells solid(positions, mending, {ShellRole::kBody, ShellRole::kWall}, box, executor);
  const ClosedShells bodies(positions, mending, {ShellRole::kBody}, box, executor);
  CoreBuilders builders = draw_cores(solid, bodies, mending.plan.shells, thickness, executor);
  uncover_visible_fronts(builders, solid, executor.workers().size());
  WallCore all;
  for (const auto& builder : builders) {
    append_triangles(builder->simplified(), all.mesh);
    all.missed_volume += builder->missed_volume();
  }
  // It may bulge through a crack, but must not make the mesh any larger.
  for (Vec3& position : all.mesh.positions) {
    const auto within = [&](int axis) {
      // Mirrored, since vertices that all went to the side would give triangles without area.
      return 2 * clamped(position[axis], box.min[axis], box.max[axis]) - position[axis];
    };
    position = {within(0), within(1), within(2)};
  }
  return all;
}

}  // namespace meshgauge
