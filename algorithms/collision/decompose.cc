#include "algorithms/collision/decompose.h"

#include <memory>
#include <set>

#include "algorithms/collision/cut_search.h"
#include "algorithms/collision/enclosing.h"
#include "core/geometry/hash.h"
#include "core/interruption.h"

namespace meshgauge {
namespace {

// Shares of the diagonal.
constexpr double kFinestDistance = 2e-3;  // A bound costs the inverse of its square.
constexpr double kLeastThickness = 1e-3;
constexpr double kCutClearance = 5e-5;

struct ConvexPart {
  ConvexHull hull;   // Of its share of the solid.
  ConvexHull shape;  // Which holds that.
  StandOut stand_out;
  double floor = 0;  // That it was measured with.
};

// The solid's share of one cell of a binary space partition.
struct SolidPiece {
  SimplePolytope cell;
  std::vector<Facet> facets;
  std::shared_ptr<const DistanceGrid> grid;
  ConvexPart part;
  bool is_final = false;
};

// Each corner above the plane gives way to where its edges cross that.
void add_clipped(const Facet& facet, const HalfSpace& space, std::vector<Facet>& kept) {
  const std::array corners{facet.a, facet.b, facet.c};
  const std::array heights{space.height_of(facet.a), space.height_of(facet.b), space.height_of(facet.c)};
  std::array<Vec3, 4> polygon{};
  size_t count = 0;
  for (size_t from = 0; from < 3; ++from) {
    const size_t to = (from + 1) % 3;
    if (heights[from] <= 0) polygon[count++] = corners[from];
    if ((heights[from] <= 0) == (heights[to] <= 0)) continue;
    // From the inner end, so that both triangles at an edge get the same point.
    const auto [inner, outer] = heights[from] <= 0 ? std::pair(from, to) : std::pair(to, from);
    polygon[count++] = corners[inner] + (corners[outer] - corners[inner]) *
                                            (heights[inner] / (heights[inner] - heights[outer]));
  }
  for (size_t last = 2; last < count; ++last) kept.push_back({polygon[0], polygon[last - 1], polygon[last]});
}

// Most corners belong to six triangles. This drops most repeats, and needs no sorting.
std::vector<Vec3> corners_of(std::span<const Facet> facets) {
  std::vector<Vec3> corners;
  std::vector<uint32_t> seen(std::bit_ceil(2 * facets.size() + 1), kNone);
  for (const Facet& facet : facets) {
    for (const Vec3 corner : {facet.a, facet.b, facet.c}) {
      uint32_t& slot =
          seen[mix(std::bit_cast<uint64_t>(dot(corner, {1, kPi, kPi * kPi}))) & (seen.size() - 1)];
      if (slot != kNone && corners[slot] == corner) continue;
      slot = static_cast<uint32_t>(corners.size());
      corners.push_back(corner);
    }
  }
  return corners;
}

double worst_of(std::span<const ConvexPart> parts) {
  double worst = 0;
  for (const ConvexPart& part : parts) worst = greater(worst, part.stand_out.at_most);
  return worst;
}

class Decomposer {
 public:
  Decomposer(std::vector<Facet> facets, const DistanceField& field, const CollisionGoal& goal,
             Workers& workers)
      : field_(field),
        goal_(goal),
        workers_(workers),
        hull_(hull_around(corners_of(facets))),
        box_(box_around(hull_.points)),
        limit_(clamped(goal.max_distance, kFinestDistance * box_.diagonal(), box_.diagonal())),
        thickness_(lesser(kLeastThickness * box_.diagonal(), limit_ / 4)),
        octree_(field, box_, limit_) {
    const Box around = box_.grown(0.01 * box_.diagonal());
    pieces_.push_back(
        {SimplePolytope({around.size(), around.center()}), std::move(facets), nullptr, {hull_}});
  }

  CollisionShapes run() {
    ConvexPart& whole = pieces_[0].part;
    whole.shape =
        goal_.shape == CollisionShape::kBox ? enclosing_box(hull_, thickness_) : shape_around(hull_);
    measure(whole, greater(limit_, 0.02 * box_.diagonal()));
    const bool is_cut = goal_.shape == CollisionShape::kParts && goal_.max_parts > 1;
    return finish(is_cut ? cut_and_merge() : std::vector{whole});
  }

 private:
  ConvexHull shape_around(const ConvexHull& hull) const {
    return enclosing_polytope(hull, goal_.max_vertices, thickness_);
  }

  void measure(ConvexPart& part, double floor) {
    part.floor = floor;
    part.stand_out = octree_.measure(part.shape, floor);
  }

  std::vector<ConvexPart> parts() const {
    std::vector<ConvexPart> all(pieces_.size());
    std::ranges::transform(pieces_, all.begin(), &SolidPiece::part);
    return all;
  }

  // Cuts go right through a piece, so some of their parts can be joined again. That leaves room for more
  // cuts.
  std::vector<ConvexPart> cut_and_merge() {
    cut_until(goal_.max_parts);
    std::vector<ConvexPart> unmerged = parts();
    cut_until(goal_.max_parts + goal_.max_parts / 2);
    std::vector<ConvexPart> merged = parts();
    for (double limit = greater(limit_, worst_of(merged));; limit *= 1.12) {
      merge(merged, limit, limit <= limit_ ? 1 : goal_.max_parts);
      if (merged.size() <= goal_.max_parts) return merged;
      if (limit > worst_of(unmerged)) return unmerged;
    }
  }

  // The worst piece first. One that was measured only coarsely may prove good enough.
  void cut_until(size_t count) {
    while (pieces_.size() < count) {
      InterruptionScope::stop_if_asked();
      const auto worst = std::ranges::max_element(pieces_, {}, [](const SolidPiece& piece) {
        return piece.is_final ? 0 : piece.part.stand_out.at_most;
      });
      ConvexPart& part = worst->part;
      if (worst->is_final || part.stand_out.at_most <= limit_) return;
      if (part.stand_out.at_most <= part.floor) {
        measure(part, greater(limit_, part.floor / 2));
      } else {
        cut(*worst);
      }
    }
  }

  void cut(SolidPiece& piece) {
    const StandOut stand_out = piece.part.stand_out;
    const double depth = greater(0.85 * limit_, lesser(0.3 * stand_out.at_most, 0.02 * box_.diagonal()));
    const Box box = box_around(piece.part.hull.points);
    const double spacing = DistanceGrid::spacing_for(box, depth);
    if (!piece.grid || piece.grid->spacing() > 1.5 * spacing)
      piece.grid = std::make_shared<DistanceGrid>(field_, box, spacing);
    if (!whole_grid_) whole_grid_ = piece.grid;
    const HalfSpace space = choose_cut(
        {piece.facets, piece.part.hull, *piece.grid, stand_out, depth, kCutClearance * box_.diagonal()},
        workers_);
    const std::array sides{space, space.opposite()};
    std::array halves{SolidPiece{piece.cell.within(sides[0]), {}, piece.grid},
                      SolidPiece{piece.cell.within(sides[1]), {}, piece.grid}};
    const std::array buried{corners_in_solid(halves[0].cell), corners_in_solid(halves[1].cell)};
    workers_.run(2, [&](size_t side, unsigned /*worker*/) {
      SolidPiece& half = halves.at(side);
      for (const Facet& facet : piece.facets) add_clipped(facet, sides.at(side), half.facets);
      std::vector<Vec3> points = corners_of(half.facets);
      points.insert(points.end(), buried.at(side).begin(), buried.at(side).end());
      if (points.empty()) return;
      half.part.hull = hull_around(points);
      half.part.shape = shape_around(half.part.hull);
    });
    piece.is_final = halves[0].part.shape.points.empty() || halves[1].part.shape.points.empty();
    if (piece.is_final) return;
    for (SolidPiece& half : halves) measure(half.part, greater(limit_, stand_out.at_least / 4));
    piece = std::move(halves[0]);
    pieces_.push_back(std::move(halves[1]));
  }

  // A piece's hull has its vertices on the surface, or at such a corner of its cell.
  std::vector<Vec3> corners_in_solid(const SimplePolytope& cell) const {
    std::vector<Vec3> corners = cell.positions();
    std::erase_if(corners, [&](Vec3 corner) { return !box_.overlaps({corner, corner}); });
    const std::vector<double> distances = corners.empty() ? std::vector<double>() : field_(corners);
    std::vector<Vec3> inside;
    for (size_t corner = 0; corner < corners.size(); ++corner) {
      if (distances[corner] <= 0) inside.push_back(corners[corner]);
    }
    return inside;
  }

  // A quick look that spares most pairs their hull.
  bool seems_too_far(const ConvexPart& one, const ConvexPart& other, double limit) const {
    constexpr size_t kTried = 12;
    const double depth = limit + whole_grid_->spacing() / 2;
    const std::vector<Vec3>& from = one.hull.points;
    const std::vector<Vec3>& to = other.hull.points;
    for (size_t pair = 0; pair < kTried * kTried; ++pair) {
      if (whole_grid_->strays(from[pair / kTried * from.size() / kTried],
                              to[pair % kTried * to.size() / kTried], depth))
        return true;
    }
    return false;
  }

  // The pairs that add the least volume go first.
  void merge(std::vector<ConvexPart>& parts, double limit, size_t enough) {
    if (parts.size() <= enough) return;
    const auto joint_hull = [&](size_t one, size_t other, ConvexHull ConvexPart::* which) {
      std::vector<Vec3> points = (parts[one].*which).points;
      std::ranges::copy((parts[other].*which).points, std::back_inserter(points));
      return hull_around(points);
    };
    std::set<std::tuple<double, size_t, size_t>> pairs;
    const auto add_pairs_of = [&](size_t one) {
      for (size_t other = 0; other < one; ++other) {
        if (parts[other].hull.points.empty() || seems_too_far(parts[one], parts[other], limit)) continue;
        const double volume = joint_hull(one, other, &ConvexPart::shape).volume();
        pairs.emplace(volume - parts[one].shape.volume() - parts[other].shape.volume(), one, other);
      }
    };
    for (size_t one = 0; one < parts.size(); ++one) add_pairs_of(one);
    for (size_t count = parts.size(); count > enough && !pairs.empty();) {
      InterruptionScope::stop_if_asked();
      const auto [added, one, other] = pairs.extract(pairs.begin()).value();
      if (parts[one].hull.points.empty() || parts[other].hull.points.empty()) continue;
      ConvexPart joint{.hull = joint_hull(one, other, &ConvexPart::hull), .floor = limit};
      joint.shape = shape_around(joint.hull);
      joint.stand_out = octree_.measure(joint.shape, limit, limit);
      if (joint.stand_out.at_most > limit) continue;
      parts[one] = parts[other] = {};
      parts.push_back(std::move(joint));
      add_pairs_of(parts.size() - 1);
      --count;
    }
    std::erase_if(parts, [](const ConvexPart& part) { return part.hull.points.empty(); });
  }

  // Tightens the bound of parts that are far better than was asked for, and puts the largest first.
  CollisionShapes finish(std::vector<ConvexPart> parts) {
    const double finest = greater(limit_ / 4, kFinestDistance * box_.diagonal());
    double at_least = 0;
    for (double floor = worst_of(parts); floor > finest && floor > 1.25 * at_least;) {
      for (const ConvexPart& part : parts) at_least = greater(at_least, part.stand_out.at_least);
      floor = std::max({finest, floor / 2, 1.2 * at_least});
      for (ConvexPart& part : parts) {
        const double known = part.stand_out.at_most;
        if (known > floor && part.floor > floor) measure(part, floor);
        part.stand_out.at_most = lesser(part.stand_out.at_most, known);
      }
    }
    CollisionShapes result{.max_distance = worst_of(parts)};
    for (ConvexPart& part : parts) result.parts.push_back(std::move(part.shape));
    std::ranges::stable_sort(result.parts, std::greater(), &ConvexHull::volume);
    return result;
  }

  const DistanceField& field_;
  const CollisionGoal& goal_;
  Workers& workers_;
  ConvexHull hull_;
  Box box_;
  double limit_;
  double thickness_;
  DistanceOctree octree_;
  std::shared_ptr<const DistanceGrid> whole_grid_;
  std::vector<SolidPiece> pieces_;
};

}  // namespace

CollisionShapes decompose(std::vector<Facet> facets, const DistanceField& field, const CollisionGoal& goal,
                          Workers& workers) {
  return Decomposer(std::move(facets), field, goal, workers).run();
}

}  // namespace meshgauge
