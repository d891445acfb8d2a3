#include "algorithms/repair/thicken.h"

#include <algorithm>
#include <cfloat>
#include <ranges>

#include "algorithms/solid/mend/on_host.h"
#include "mesh/duplicates.h"

namespace meshgauge {
namespace {

// The copy of a sheet's vertex.
struct BackVertex {
  uint32_t front;
  Vec3 direction;
  double depth;
};

class Thickener {
 public:
  Thickener(HalfedgeMesh& mesh, std::span<const SheetFace> faces, const Thickening& how,
            cpu::Executor& executor)
      : mesh_(mesh),
        faces_(faces),
        how_(how),
        executor_(executor),
        first_vertex_(static_cast<uint32_t>(mesh.positions.size())),
        first_triangle_(static_cast<uint32_t>(mesh.triangles.size())) {}

  void run() {
    add_vertices();
    add_triangles();
    unfold();
    if (how_.avoids_crossings) uncross();
    separate_equal_positions();
  }

 private:
  // Away from all the fronts around it, if there is such a direction.
  Vec3 direction_behind(std::span<const uint32_t> fan) const {
    std::vector<Vec3> normals;
    Vec3 sum{};
    for (const uint32_t corner : fan) {
      const Facet facet = mesh_.facet(corner / 3);
      normals.push_back(facet.normal());
      sum += normals.back() * facet.corner_degrees(corner % 3);
    }
    Vec3 mean = normalized(sum);
    for (int step = 1; step <= 16; ++step) {
      const Vec3 worst = std::ranges::min(normals, {}, [&](Vec3 normal) { return dot(normal, mean); });
      if (dot(worst, mean) > 0.3) break;
      mean = normalized(mean + worst / (1 + step));
    }
    return is_zero(mean) ? Vec3{0, 0, 1} : mean * -1;
  }

  // It must still be apart from its front once it is rounded.
  double least_depth(const BackVertex& vertex) const {
    const double farthest = max_component(abs_components(mesh_.positions[vertex.front]));
    return greater(lesser(how_.thickness, kRoundingShare / 2 * how_.diagonal),
                   3 * (mesh_.keeps_to_floats ? FLT_EPSILON : DBL_EPSILON) * farthest);
  }

  void place(size_t number, double depth) {
    BackVertex& vertex = vertices_[number];
    vertex.depth = greater(depth, least_depth(vertex));
    mesh_.positions[first_vertex_ + number] =
        mesh_.rounded(mesh_.positions[vertex.front] + vertex.direction * vertex.depth);
  }

  void add_vertices() {
    back_vertices_.assign(mesh_.corner_count(), kNone);
    std::vector<double> depths;
    for (const SheetFace& face : faces_) {
      for (uint32_t corner = 3 * face.triangle; corner < 3 * face.triangle + 3; ++corner) {
        if (back_vertices_[corner] == kNone) {
          const std::vector<uint32_t> fan = mesh_.fan_of(corner);
          const uint32_t added = mesh_.add_vertex({});
          for (const uint32_t each : fan) back_vertices_[each] = added;
          vertices_.push_back({mesh_.from(corner), direction_behind(fan)});
          depths.push_back(how_.thickness);
        }
        // It must not come out through the front of a sheet that stands back to back with it.
        double& depth = depths[back_vertices_[corner] - first_vertex_];
        depth = lesser(depth, 0.4 * face.clearance);
      }
    }
    for (size_t number = 0; number < vertices_.size(); ++number) place(number, depths[number]);
  }

  // The backs come first, in the order of the faces, and then the rims.
  void add_triangles() {
    for (const SheetFace& face : faces_) {
      const uint32_t* own = back_vertices_.data() + corner_of(face.triangle, 0);
      mesh_.add_triangle({own[0], own[2], own[1]}, face.back);
    }
    for (const SheetFace& face : faces_) {
      for (uint32_t corner = 3 * face.triangle; corner < 3 * face.triangle + 3; ++corner) {
        if (mesh_.twins[corner] != kNone) continue;
        const uint32_t next = next_corner(corner);
        const uint32_t source = mesh_.provenances[face.triangle].triangle;
        const uint32_t from = mesh_.source_of(corner);
        const uint32_t to = mesh_.source_of(next);
        mesh_.add_triangle({mesh_.from(next), mesh_.from(corner), back_vertices_[corner]},
                           {source, {to, from, from}, false, true});
        mesh_.add_triangle({mesh_.from(next), back_vertices_[corner], back_vertices_[next]},
                           {source, {to, from, to}, false, true});
      }
    }
  }

  // Returns whether any had room to.
  bool make_thinner(std::vector<uint32_t> vertices, double share) {
    std::ranges::sort(vertices);
    vertices.erase(std::ranges::unique(vertices).begin(), vertices.end());
    bool has_changed = false;
    for (const uint32_t vertex : vertices) {
      const size_t number = vertex - first_vertex_;
      const double before = vertices_[number].depth;
      place(number, before * share);
      has_changed = has_changed || vertices_[number].depth < before;
    }
    return has_changed;
  }

  // Where a sheet curves more tightly than it is thick, its back would turn over.
  void unfold() {
    for (int round = 0; round < 8; ++round) {
      std::vector<uint32_t> folded;
      for (size_t place = 0; place < faces_.size(); ++place) {
        const Facet front = mesh_.facet(faces_[place].triangle);
        const auto [a, b, c] = mesh_.triangles[first_triangle_ + place];
        const Facet back = facet_of(mesh_.view(), Triangle{a, c, b});
        const bool is_reversed = dot(front.b - front.a, back.b - back.a) <= 0 ||
                                 dot(front.c - front.b, back.c - back.b) <= 0 ||
                                 dot(front.a - front.c, back.a - back.c) <= 0;
        if (is_reversed || dot(front.scaled_normal(), back.scaled_normal()) <= 0)
          folded.insert(folded.end(), {a, b, c});
      }
      if (!make_thinner(std::move(folded), 0.4)) return;
    }
  }

  // The old triangles near the sheets, and all the new ones.
  std::vector<uint32_t> triangles_nearby() const {
    Box reach;
    for (const SheetFace& face : faces_) reach.merge(mesh_.facet(face.triangle).bounds());
    reach = reach.grown(how_.thickness);
    std::vector<uint32_t> nearby;
    for (uint32_t triangle = 0; triangle < mesh_.triangles.size(); ++triangle) {
      if (!mesh_.is_dropped(triangle) && reach.overlaps(mesh_.facet(triangle).bounds()))
        nearby.push_back(triangle);
    }
    return nearby;
  }

  std::vector<uint32_t> crossing_among(std::span<const uint32_t> triangles) const {
    HostBuffer<Triangle> chosen;
    for (const uint32_t triangle : triangles) chosen.push_back(mesh_.triangles[triangle]);
    const auto marks = intersection_marks_on_host(
        executor_, {mesh_.positions.data(), chosen.data(), mesh_.positions.size(), chosen.size()});
    std::vector<uint32_t> crossing;
    for (size_t place = 0; place < triangles.size(); ++place) {
      if ((marks[place] & kCrossesAnother) != 0) crossing.push_back(triangles[place]);
    }
    return crossing;
  }

  // A back that crosses something along with its rim may well be free once that rim is.
  std::vector<uint32_t> vertices_to_blame(std::span<const uint32_t> crossing) const {
    std::vector<uint32_t> blamed;
    std::vector<bool> is_on_rim(vertices_.size());
    for (const uint32_t triangle : crossing | std::views::reverse) {
      if (triangle < first_triangle_) break;
      const auto [a, b, c] = mesh_.triangles[triangle];
      const bool is_rim = a < first_vertex_;
      if (!is_rim &&
          (is_on_rim[a - first_vertex_] || is_on_rim[b - first_vertex_] || is_on_rim[c - first_vertex_]))
        continue;
      for (const uint32_t vertex : {a, b, c}) {
        if (vertex < first_vertex_ ||
            vertices_[vertex - first_vertex_].depth <= least_depth(vertices_[vertex - first_vertex_]))
          continue;
        blamed.push_back(vertex);
        if (is_rim) is_on_rim[vertex - first_vertex_] = true;
      }
    }
    return blamed;
  }

  // Only the triangles that crossed are tried again, and then all once more, since their neighbours have
  // moved.
  void uncross() {
    constexpr int kMaxRounds = 6;
    constexpr int kMaxSteps = 16;
    const std::vector<uint32_t> nearby = triangles_nearby();
    for (int round = 0; round < kMaxRounds; ++round) {
      std::vector<uint32_t> crossing = crossing_among(nearby);
      int steps = 0;
      for (; steps < kMaxSteps && make_thinner(vertices_to_blame(crossing), steps + round < 2 ? 0.3 : 0.05);
           ++steps)
        crossing = crossing_among(crossing);
      if (steps == 0) return;
    }
  }

  // Readers weld them.
  void separate_equal_positions() {
    for (int round = 0; round < 4; ++round) {
      HostBuffer<uint32_t> firsts;
      count_duplicates(executor_, mesh_.positions.size(), SamePosition<PackedView>{mesh_.view()}, &firsts);
      bool has_moved = false;
      for (size_t number = 0; number < vertices_.size(); ++number) {
        if (firsts[first_vertex_ + number] == first_vertex_ + number) continue;
        place(number, vertices_[number].depth * (1.1 + 0.4 * random_fraction(round, number)));
        has_moved = true;
      }
      if (!has_moved) return;
    }
  }

  HalfedgeMesh& mesh_;
  std::span<const SheetFace> faces_;
  const Thickening& how_;
  cpu::Executor& executor_;
  uint32_t first_vertex_;
  uint32_t first_triangle_;
  std::vector<uint32_t> back_vertices_;  // By corner of a front.
  std::vector<BackVertex> vertices_;
};

}  // namespace

void thicken(HalfedgeMesh& mesh, std::span<const SheetFace> faces, const Thickening& how,
             cpu::Executor& executor) {
  if (!faces.empty()) Thickener(mesh, faces, how, executor).run();
}

}  // namespace meshgauge
