#include "algorithms/solid/unite/union_boundary.h"

#include <algorithm>
#include <map>

#include "algorithms/solid/mend/on_host.h"
#include "algorithms/solid/negative_volumes.h"
#include "algorithms/solid/unite/arrangement.h"
#include "core/exec/select.h"
#include "mesh/weld.h"

namespace meshgauge {
namespace {

struct StaysAfterWelding {
  static constexpr const char* kName = "select_after_welding";
  PackedView mesh;
  bool drops_collinear;

  bool operator()(size_t triangle) const {
    return !mesh.triangle(triangle).collapsed() &&
           !(drops_collinear && is_collinear(facet_of(mesh, triangle)));
  }
};

// How a triangle lies to a ray along an axis.
struct RayMeeting {
  int turn = 0;  // 1 if it faces the way of the ray, -1 if it faces against it, and 0 if the ray misses it.
  bool holds_start = false;
};

// A ray through an edge counts as moved aside, the same way for both triangles there.
RayMeeting meet_exactly(const ExactPoint& start, int axis, const Facet& facet, const Facet& own) {
  const auto seen = [&](uint32_t side) { return project_along_axis(axis, facet.corner(side % 3)); };
  const int turn = orient2d(seen(0), seen(1), seen(2));
  for (uint32_t side = 0; side < 3 && turn != 0; ++side) {
    const Vec2 along = seen(side + 1) - seen(side);
    int found =
        orient2d(axis, ExactPoint(facet.corner(side)), ExactPoint(facet.corner((side + 1) % 3)), start);
    if (found == 0) found = sign_of(along.y != 0 ? -along.y : along.x);
    if (found != turn) return {};
  }
  if (turn == 0) return {};
  const ExactPlane plane(facet);
  const bool is_coplanar =
      plane.orient3d(own.a) == 0 && plane.orient3d(own.b) == 0 && plane.orient3d(own.c) == 0;
  if (is_coplanar) return {turn, true};
  return {RationalPlane(facet).side_of(start) * turn < 0 ? turn : 0};
}

enum class PatchFate : uint8_t { kDropped, kKept, kReversed, kFin };

class PatchClassifier {
 public:
  PatchClassifier(const UnionInput& input, const Arrangement& arrangement, FillRule rule)
      : input_(input), arrangement_(arrangement), rule_(rule) {}

  WindingRay ray_from(uint32_t piece) const {
    const auto [a, b, c] = arrangement_.pieces[piece];
    const Facet facet{point_at(a).rounded(), point_at(b).rounded(), point_at(c).rounded()};
    const double size =
        max_component(abs_components(facet.a) + abs_components(facet.b) + abs_components(facet.c));
    const uint32_t source = arrangement_.sources[piece];
    return {facet.center(), 0x1p-49 * size, source, ProjectionAxis::of(facet_at(source)).axis};
  }

  PatchFate fate_of(uint32_t piece, const WindingRay& ray, int certain,
                    std::span<const uint32_t> doubtful) const {
    const Facet own = facet_at(ray.triangle);
    const int own_turn = ProjectionAxis::of(own).turn;
    Windings beyond{{0, certain}};
    std::vector<std::pair<uint32_t, int>> at_start;  // Triangles, and their turns.
    if (operand_of(ray.triangle) != kSheetOperand) at_start.emplace_back(ray.triangle, own_turn);
    const auto [a, b, c] = arrangement_.pieces[piece];
    const ExactPoint start =
        doubtful.empty() ? ExactPoint() : centroid_of(point_at(a), point_at(b), point_at(c));
    for (const uint32_t triangle : doubtful) {
      const RayMeeting meeting = meet_exactly(start, ray.axis, facet_at(triangle), own);
      if (meeting.holds_start) at_start.emplace_back(triangle, meeting.turn);
      if (!meeting.holds_start) beyond[operand_of(triangle)] += meeting.turn;
    }
    const bool is_solid_beyond = is_solid(beyond);
    Windings before = beyond;
    for (const auto& [triangle, turn] : at_start) before[operand_of(triangle)] += turn;
    const bool is_solid_before = is_solid(before);
    if (operand_of(ray.triangle) == kSheetOperand)
      return is_solid_before || is_solid_beyond ? PatchFate::kDropped : PatchFate::kKept;
    if (is_solid_before == is_solid_beyond) {
      const bool is_fin = operand_of(ray.triangle) % 2 == 0 && is_empty(before) && is_empty(beyond);
      return is_fin && std::ranges::min(at_start).first == ray.triangle ? PatchFate::kFin
                                                                        : PatchFate::kDropped;
    }

    // Of triangles that lie on each other, the first that faces outward stays.
    const int outward = is_solid_before ? 1 : -1;
    const auto rank = [&](const auto& entry) { return std::pair(entry.second != outward, entry.first); };
    if (std::ranges::min(at_start, {}, rank).first != ray.triangle) return PatchFate::kDropped;
    return own_turn == outward ? PatchFate::kKept : PatchFate::kReversed;
  }

 private:
  using Windings = std::map<uint32_t, int>;  // By operand.

  Facet facet_at(size_t triangle) const { return facet_of(input_.view(), triangle); }
  uint32_t operand_of(uint32_t triangle) const {
    return input_.operands.empty() ? 0 : input_.operands[triangle];
  }

  ExactPoint point_at(uint32_t vertex) const {
    const size_t count = input_.positions.size();
    return vertex < count ? ExactPoint(input_.positions[vertex]) : arrangement_.new_points[vertex - count];
  }

  static bool is_empty(const Windings& windings) {
    return std::ranges::all_of(windings, [](const auto& entry) { return entry.second == 0; });
  }

  bool is_solid(const Windings& windings) const {
    return std::ranges::any_of(windings, [&](const auto& entry) {
      const auto [operand, winding] = entry;
      const auto cut = windings.find(operand + 1);
      return operand % 2 == 0 && (rule_ == FillRule::kNonZero ? winding != 0 : winding > 0) &&
             (cut == windings.end() || cut->second == 0);
    });
  }

  const UnionInput& input_;
  const Arrangement& arrangement_;
  FillRule rule_;
};

// By piece, but only for the first of each patch.
std::vector<PatchFate> classify_patches(const PatchClassifier& classifier, std::span<const uint32_t> patches,
                                        std::span<const uint32_t> operands, UnionSearches& searches,
                                        Workers& workers) {
  std::vector<uint32_t> firsts;
  std::vector<WindingRay> rays;
  for (uint32_t piece = 0; piece < patches.size(); ++piece) {
    if (patches[piece] == piece) rays.push_back(classifier.ray_from(firsts.emplace_back(piece)));
  }
  const RayTallies tallies = searches.cast(rays, operands);
  std::vector<size_t> starts{0};
  for (const RayTally& tally : tallies.by_ray) starts.push_back(starts.back() + tally.doubtful);
  std::vector<PatchFate> fates(patches.size());
  workers.run_ranges(rays.size(), 64, [&](size_t begin, size_t end) {
    for (size_t ray = begin; ray < end; ++ray) {
      const auto [winding, doubtful] = tallies.by_ray[ray];
      fates[firsts[ray]] = classifier.fate_of(firsts[ray], rays[ray], winding,
                                              std::span(tallies.doubtful).subspan(starts[ray], doubtful));
    }
  });
  return fates;
}

}  // namespace

void UnionInput::add_negative_volumes(std::span<const NegativeVolume> volumes,
                                      std::span<const uint32_t> owners) {
  if (volumes.empty()) return;
  operands.resize(triangles.size());
  for (size_t triangle = 0; triangle < triangles.size(); ++triangle) {
    if (operands[triangle] == kSheetOperand) continue;
    if (const size_t volume = negative_volume_for(owners[triangle], volumes); volume < volumes.size())
      operands[triangle] = static_cast<uint32_t>(2 * volume + 2);
  }
  for (uint32_t number = 0; number < volumes.size(); ++number) {
    for (const auto& [a, b, c] : closed_and_outward(volumes[number].facets)) {
      const auto first = static_cast<uint32_t>(positions.size());
      positions.append(std::array{a, c, b});
      triangles.push_back({first, first + 1, first + 2});
      operands.push_back(2 * number + 3);
    }
  }
}

void UnionInput::join_equal_positions(Workers& workers) {
  cpu::Executor executor(workers);
  HostBuffer<uint32_t> firsts;
  if (count_duplicates(executor, positions.size(), SamePosition<PackedView>{view()}, &firsts) > 0)
    executor.for_each(triangles.size(), RenumberTriangles{firsts.data(), triangles.data()});
}

HostBuffer<uint32_t> UnionInput::weld(bool drops_collinear, Workers& workers) {
  join_equal_positions(workers);
  cpu::Executor executor(workers);
  HostBuffer<uint32_t> kept =
      select_items(executor, triangles.size(), StaysAfterWelding{view(), drops_collinear});
  if (kept.size() == triangles.size()) return kept;
  for (size_t place = 0; place < kept.size(); ++place) {
    triangles[place] = triangles[kept[place]];
    if (!operands.empty()) operands[place] = operands[kept[place]];
  }
  triangles.resize(kept.size());
  if (!operands.empty()) operands.resize(kept.size());
  return kept;
}

UnionBoundary union_boundary(const UnionInput& input, std::span<const uint64_t> pairs, FillRule rule,
                             UnionSearches& searches, Workers& workers) {
  Arrangement arrangement = arrange(input.view(), pairs, workers);
  const HostBuffer<uint32_t> patches =
      searches.patches_of(arrangement.pieces, input.positions.size() + arrangement.new_points.size());
  const std::vector<PatchFate> fates =
      classify_patches({input, arrangement, rule}, patches, input.operands, searches, workers);

  UnionBoundary boundary{{}, std::move(arrangement.pieces), std::move(arrangement.sources)};
  for (const ExactPoint& point : arrangement.new_points) boundary.new_positions.push_back(point.rounded());
  boundary.is_reversed.resize(patches.size());
  size_t count = 0;
  for (size_t piece = 0; piece < patches.size(); ++piece) {
    const PatchFate fate = fates[patches[piece]];
    boundary.is_whole = boundary.is_whole && fate == PatchFate::kKept;
    const Triangle own = boundary.triangles[piece];
    if (fate == PatchFate::kFin) boundary.fins.push_back({own, boundary.sources[piece]});
    if (fate == PatchFate::kDropped || fate == PatchFate::kFin) continue;
    if (fate == PatchFate::kReversed) boundary.is_reversed[count] = true;
    boundary.triangles[count] = fate == PatchFate::kReversed ? own.reversed() : own;
    boundary.sources[count++] = boundary.sources[piece];
  }
  boundary.triangles.resize(count);
  boundary.sources.resize(count);
  boundary.is_reversed.resize(count);
  return boundary;
}

}  // namespace meshgauge
