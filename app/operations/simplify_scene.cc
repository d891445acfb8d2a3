#include "app/operations/simplify_scene.h"

#include "algorithms/simplify/attributes.h"
#include "core/geometry/floats.h"
#include "core/geometry/hash.h"
#include "mesh/submesh.h"

namespace meshgauge {
namespace {

Triangle with_sides_swapped(Triangle corners) {
  const auto swapped = [](uint32_t corner) { return corner - corner % 3 + (3 - corner % 3) % 3; };
  return {swapped(corners.a), swapped(corners.c), swapped(corners.b)};
}

// A run of triangles that is one placement of a primitive.
struct PlacedRun {
  uint32_t first;
  uint32_t count;
  uint32_t primitive;
  bool is_mirrored;
  double area = 0;

  // Between its corners, counted from its first, and the primitive's own. It goes both ways.
  uint32_t own(uint32_t corner) const {
    return is_mirrored ? with_sides_swapped({corner, corner, corner}).a : corner;
  }
  Triangle own(Triangle corners) const { return is_mirrored ? with_sides_swapped(corners) : corners; }
};

Triangle shifted(Triangle corners, uint32_t by) { return {corners.a + by, corners.b + by, corners.c + by}; }

class SceneSimplifier {
 public:
  SceneSimplifier(const HostMesh& original, const Input& input) : original_(original) {
    const std::vector<PrimitivePlacement>& placements = original.info.placements;
    for (size_t number = 0; number < placements.size(); ++number) {
      const auto [first, primitive, is_mirrored] = placements[number];
      const size_t end =
          number + 1 < placements.size() ? placements[number + 1].first_triangle : original.triangles.size();
      PlacedRun& span =
          spans_.emplace_back(first, static_cast<uint32_t>(end - first), primitive, is_mirrored);
      for (size_t triangle = first; triangle < end; ++triangle)
        span.area += facet_of(view_of(original), triangle).area();
      ++uses_[primitive];
      const auto [entry, is_new] = leaders_.try_emplace(primitive, span);
      if (span.area > 1.001 * entry->second.area) entry->second = span;
    }
    gather_leaders();
    add_attributes(leading_, problem_);
    mark_primitives(original.info.asset.value().morph_targets > 0 ? read_morph_offsets(input)
                                                                  : std::map<uint32_t, std::vector<Vec3>>());
    problem_.is_locked.resize(leading_.positions.size());
    if (has_copies()) lock_shared_vertices();
  }

  SimplifiedMesh run(SurfaceHandle& surface, const SimplifyGoal& goal, Timeline& timeline) {
    constexpr int kMaxAttempts = 8;
    constexpr int kMaxRecounts = 4;
    problem_.goal = {goal.max_distance,
                     share_of(goal.triangles, leading_.triangles.size(), original_.triangles.size())};
    for (int attempt = 1, recounts = 0; attempt <= kMaxAttempts;) {
      const Simplified simplified = surface.run(SimplifyTask{problem_, &leading_}, timeline);
      SimplifiedMesh result{.max_distance = simplified.max_distance, .edits = edits_of(simplified)};
      const std::vector<KeptFace> faces = place_everywhere(result.edits);
      result.mesh = simplified_mesh(original_, faces);
      if (!has_copies()) return result;
      // A triangle counts once for each placement, which the simplifier doesn't know.
      if (goal.triangles > 0 && faces.size() > goal.triangles &&
          simplified.faces.size() <= problem_.goal.triangles && ++recounts <= kMaxRecounts) {
        problem_.goal.triangles = share_of(simplified.faces.size(),
                                           goal.triangles * (100 - recounts * recounts), faces.size() * 100);
        continue;
      }
      const auto [bound, offenders] =
          surface.run(CheckSimplifiedTask{result.mesh, result.max_distance, goal.max_distance}, timeline);
      result.max_distance = bound;
      if (offenders.empty() && bound <= goal.max_distance.value_or(kInfinity)) return result;
      if (offenders.empty()) {
        problem_.goal.max_distance =
            problem_.goal.max_distance.value() * 0.9 * goal.max_distance.value() / bound;
      }
      lock_around(offenders, faces, result.mesh, attempt > kMaxAttempts / 2);
      ++attempt;
    }
    return {simplified_mesh(original_, place_everywhere({}))};
  }

 private:
  bool has_copies() const { return spans_.size() > leaders_.size(); }

  static uint64_t share_of(uint64_t count, uint64_t part, uint64_t whole) {
    return count == 0
               ? 0
               : greater<uint64_t>(static_cast<uint64_t>(static_cast<__uint128_t>(count) * part / whole), 1);
  }

  // Makes a mesh of them, in which they then lie.
  void gather_leaders() {
    std::vector<uint32_t> triangles;
    for (const PlacedRun& span : spans_) {
      if (leaders_.at(span.primitive).first != span.first) continue;
      in_leading_.emplace(span.primitive, span).first->second.first = static_cast<uint32_t>(triangles.size());
      for (uint32_t triangle = 0; triangle < span.count; ++triangle)
        triangles.push_back(span.first + triangle);
    }
    leading_ = SubmeshMaker(original_).make(triangles);
  }

  // No face may take a corner from another primitive.
  void mark_primitives(const std::map<uint32_t, std::vector<Vec3>>& morph_offsets) {
    problem_.wedges.resize(3 * leading_.triangles.size());
    if (!morph_offsets.empty())
      problem_.layers.emplace_back(AttributeLayer::Kind::kOffset).values.resize(problem_.wedges.size());
    for (const auto& [primitive, span] : in_leading_) {
      const auto offsets = morph_offsets.find(primitive);
      for (uint32_t corner = 0; corner < 3 * span.count; ++corner) {
        problem_.wedges[3 * span.first + corner] += primitive;
        if (offsets == morph_offsets.end()) continue;
        const Vec3 offset = offsets->second.at(span.own(corner)) * sqrt(span.area);
        const auto [x, y, z] = as_floats(manhattan_length(offset) < 1e30 ? offset : Vec3{});
        problem_.layers.back().values[3 * span.first + corner] = {x, y, z};
        problem_.wedges[3 * span.first + corner] ^= static_cast<uint32_t>(quick_hash_position(offset));
      }
    }
  }

  // Calls should_lock(vertex of the original) for each corner of the placement.
  template <class ShouldLock>
  void lock_in(const PlacedRun& span, const ShouldLock& should_lock) {
    const PlacedRun& leader = in_leading_.at(span.primitive);
    for (uint32_t corner = 0; corner < 3 * span.count; ++corner) {
      if (should_lock(view_of(original_).vertex_at(3 * span.first + corner)))
        problem_.is_locked[view_of(leading_).vertex_at(3 * leader.first + leader.own(span.own(corner)))] = 1;
    }
  }

  // Where a primitive that is placed several times is joined to anything, moving a vertex would open a crack.
  void lock_shared_vertices() {
    std::vector<const PlacedRun*> owners(original_.positions.size());
    std::vector<bool> is_joint(owners.size());
    for (const PlacedRun& span : spans_) {
      for (uint32_t corner = 3 * span.first; corner < 3 * (span.first + span.count); ++corner) {
        const uint32_t vertex = view_of(original_).vertex_at(corner);
        const PlacedRun* other = std::exchange(owners[vertex], &span);
        if (other != nullptr && other != &span && uses_.at(span.primitive) + uses_.at(other->primitive) > 2)
          is_joint[vertex] = true;
      }
    }
    for (const PlacedRun& span : spans_) lock_in(span, [&](uint32_t vertex) { return is_joint[vertex]; });
  }

  void lock_around(std::span<const uint32_t> offenders, std::span<const KeptFace> faces,
                   const HostMesh& coarse, bool locks_all) {
    std::map<const PlacedRun*, Box> boxes;
    for (const size_t triangle : offenders) {
      const PlacedRun& span =
          *std::prev(std::ranges::upper_bound(spans_, faces[triangle].triangle, {}, &PlacedRun::first));
      boxes[&span].merge(facet_of(view_of(coarse), triangle).bounds());
    }
    for (const auto& [span, box] : boxes) {
      const Box near = box.grown(locks_all ? kInfinity : box.diagonal() / 20);
      lock_in(*span, [&](uint32_t vertex) {
        return near.overlaps({original_.positions[vertex], original_.positions[vertex]});
      });
    }
  }

  // A primitive that has nothing left but collapsed triangles stays as it is.
  PrimitiveEdits edits_of(const Simplified& simplified) const {
    PrimitiveEdits edits;
    for (const auto& [primitive, span] : in_leading_) {
      const auto from = [&](uint32_t triangle) {
        return std::ranges::lower_bound(simplified.faces, triangle, {}, &KeptFace::triangle);
      };
      for (const KeptFace& face : std::span(from(span.first), from(span.first + span.count))) {
        const uint32_t back = 0 - 3 * span.first;
        edits[primitive].push_back(
            {span.own(shifted(face.corners, back)), span.own(shifted(face.normal_corners, back))});
      }
    }
    return edits;
  }

  // Each face names only its placement's first triangle, whose names it shares.
  std::vector<KeptFace> place_everywhere(const PrimitiveEdits& edits) const {
    std::vector<KeptFace> faces;
    for (const PlacedRun& span : spans_) {
      if (const auto found = edits.find(span.primitive); found != edits.end()) {
        for (const auto& [corners, normals] : found->second) {
          faces.push_back({span.first, shifted(span.own(corners), 3 * span.first),
                           shifted(span.own(normals), 3 * span.first)});
        }
        continue;
      }
      for (uint32_t triangle = span.first; triangle < span.first + span.count; ++triangle)
        faces.push_back({span.first, shifted({0, 1, 2}, 3 * triangle), shifted({0, 1, 2}, 3 * triangle)});
    }
    return faces;
  }

  const HostMesh& original_;
  std::vector<PlacedRun> spans_;

  // These three are by primitive.
  std::map<uint32_t, size_t> uses_;
  std::map<uint32_t, PlacedRun> leaders_;
  std::map<uint32_t, PlacedRun> in_leading_;

  HostMesh leading_;
  SimplifyProblem problem_;
};

}  // namespace

SimplifiedMesh simplify_scene(SurfaceHandle& surface, const HostMesh& original, const SimplifyGoal& goal,
                              const Input& input, Timeline& timeline) {
  return SceneSimplifier(original, input).run(surface, goal, timeline);
}

}  // namespace meshgauge
