// Which half-edge collapses of a vertex are allowed. It may only move to a neighbour, so the result has no
// new vertices.
//
//   The vertex                    It may move
//   within a smooth fan           to any neighbour
//   on a border, or on one seam   along that, if each side has two faces or more
//   anything else                 nowhere
#pragma once

#include "algorithms/simplify/working_mesh.h"

namespace meshgauge {

// The faces that are left when the vertex moves along one spoke. Face k is the ring's `first` + k, and lies
// between the diagonals k - 1 and k.
struct Fan {
  uint32_t spoke;
  uint32_t first;
  uint32_t size;
  uint32_t dropped_before;  // The ring's faces that vanish. On a border, one of them is kNone.
  uint32_t dropped_after;
};

class Neighbourhood {
 public:
  MG_HD Neighbourhood(const WorkingMesh& own_mesh, uint32_t vertex)
      : working(own_mesh), ring(own_mesh, vertex), center(own_mesh.mesh.position(vertex)) {
    if (ring.size == 0) return;
    for (uint32_t spoke = 0; spoke <= ring.size; ++spoke)
      around[spoke] = working.mesh.position(ring.vertices[spoke]);
    uint64_t wedge = working.wedge_of(ring.corners[ring.is_open ? 0 : ring.size - 1]);
    for (uint32_t face = 0; face < ring.size; ++face) {
      const Facet facet{center, around[face], around[face + 1]};
      const Vec3 normal = facet.scaled_normal();
      const double size = length(normal);
      const double thickness = size / facet.squared_longest_edge();
      normals_[face] = thickness > kNoThickness ? normal * (1 / size) : Vec3{};
      mean_normal_ += normal;
      thinnest_ = lesser(thinnest_, thickness);
      const uint64_t own = working.wedge_of(ring.corners[face]);
      seams_ |= own != wedge ? 1U << face : 0;
      wedge = own;
    }
    mean_normal_ = normalized(mean_normal_);
    if (ring.is_open) seams_ |= 1U | 1U << ring.size;
    if (working.has_welded_vertices) keep_ends_of_cracks();
  }

  // As bits.
  MG_HD uint32_t free_spokes() const {
    if (seams_ == 0) return ((1U << ring.size) - 1) & ~barred_;
    if (count_ones(seams_) != 2) return 0;
    // A lone face between the two could be the last of its UV chart or material.
    const uint32_t span = other_seam(trailing_zeros(seams_)) - trailing_zeros(seams_);
    const bool has_lone_face = span == 1 || (!ring.is_open && span + 1 == ring.size);
    return has_lone_face ? 0 : seams_ & ~barred_;
  }

  // Where the border or seam goes on, when the vertex moves along it. kNone if it is on neither.
  MG_HD uint32_t other_seam(uint32_t spoke) const {
    return seams_ == 0 ? kNone : trailing_zeros(seams_ & ~(1U << spoke));
  }

  MG_HD Fan fan_for(uint32_t spoke) const {
    if (!ring.is_open)
      return {spoke, ring.wrapped(spoke + 1), ring.size - 2, spoke, ring.wrapped(spoke + ring.size - 1)};
    return spoke == 0 ? Fan{0, 1, ring.size - 1, 0, kNone}
                      : Fan{spoke, 0, ring.size - 1, kNone, ring.size - 1};
  }

  MG_HD Facet facet_of(const Fan& fan, uint32_t number) const {
    const uint32_t face = ring.wrapped(fan.first + number);
    return {around[fan.spoke], around[face], around[face + 1]};
  }

  // A guess at its error, by how far it leaves the planes of the faces. Where they are flat, short edges go
  // first.
  MG_HD double guess_for(uint32_t spoke) const {
    const Vec3 step = around[spoke] - center;
    double square = 1e-7 * squared_length(step);
    for (uint32_t face = 0; face < ring.size; ++face)
      square += dot(step, normals_[face]) * dot(step, normals_[face]);
    return square;
  }

  // No face may flip, fold onto the next, or become much thinner than any was.
  MG_HD bool keeps_shape(const Fan& fan) const {
    constexpr double kCosineOfMaxTurn = 0.15;
    constexpr double kCosineOfFold = -0.9;
    const double min_thickness =
        greater(lesser(0.003, thinnest_ / 16), lesser(1e-6, greater(thinnest_, 16 * kNoThickness)));
    Vec3 last{};
    Vec3 last_before{};
    for (uint32_t number = 0; number < fan.size; ++number) {
      const Facet facet = facet_of(fan, number);
      const double size = length(facet.scaled_normal());
      if (!(size > min_thickness * facet.squared_longest_edge())) return false;
      const Vec3 normal = facet.scaled_normal() * (1 / size);
      const Vec3 before = normals_[ring.wrapped(fan.first + number)];
      if (dot(normal, is_zero(before) ? mean_normal_ : before) < kCosineOfMaxTurn) return false;
      if (dot(normal, mean_normal_) < lesser(0.0, dot(before, mean_normal_) - 0.1)) return false;
      if (dot(normal, last) < lesser(kCosineOfFold, dot(before, last_before) - 0.01)) return false;
      last = normal;
      last_before = before;
    }
    return true;
  }

  // The link condition of Dey and others (1999): none of its new edges or faces may be there already. And a
  // seam that ends at the vertex must not be closed.
  MG_HD bool keeps_topology(const Fan& fan) const {
    const uint32_t target = ring.vertices[fan.spoke];
    if (!ring.is_open && seams_ == 0 &&
        working.wedge_of(next_corner(ring.corners[fan.dropped_before])) !=
            working.wedge_of(previous_corner(ring.corners[fan.dropped_after])))
      return false;
    if (!ring.is_open && ring.size == 3)
      return !working.has_face_with(ring.vertices[0], ring.vertices[1], ring.vertices[2]);
    uint32_t ends[Ring::kCapacity];
    const uint32_t count = fan.size - (ring.is_open ? 0 : 1);
    for (uint32_t number = 0; number < count; ++number) ends[number] = end_of_new_edge(fan, number);
    uint32_t corner = working.stars.heads[target];
    for (uint32_t step = 0; corner != kNone && step < Ring::kCapacity;
         corner = working.stars.links[corner], ++step) {
      const Triangle own = working.mesh.triangle(corner / 3);
      for (uint32_t number = 0; number < count; ++number) {
        if (own.a == ends[number] || own.b == ends[number] || own.c == ends[number]) return false;
      }
    }
    // The star of a hub could take any time.
    for (uint32_t number = 0; corner != kNone && number < count; ++number) {
      if (working.has_face_with(target, ends[number])) return false;
    }
    return true;
  }

  // Each face has a new edge of its own, but for the last of a closed ring.
  MG_HD uint32_t end_of_new_edge(const Fan& fan, uint32_t number) const {
    const uint32_t face = ring.wrapped(fan.first + number);
    if (fan.dropped_before == kNone) return ring.vertices[face];
    return !ring.is_open && number + 1 == fan.size ? kNone : ring.vertices[face + 1];
  }

  MG_HD const FaceState& state_of(uint32_t face) const { return working.faces[ring.corners[face] / 3]; }

  const WorkingMesh& working;
  const Ring ring;
  const Vec3 center;
  Vec3 around[Ring::kCapacity + 1];

 private:
  // Of a face's height over its longest edge. Below it, its normal is rounding noise.
  static constexpr double kNoThickness = 1e-12;

  // A crack runs between vertices that the input keeps apart, though they lie in one place. If its end moved,
  // it could run into another.
  MG_HD void keep_ends_of_cracks() {
    for (uint32_t spoke = ring.is_open ? 1 : 0; spoke < ring.size; ++spoke) {
      const uint32_t after = ring.corners[spoke];
      const uint32_t before = ring.corners[ring.wrapped(spoke + ring.size - 1)];
      const bool is_split_here = working.input_vertex_of(after) != working.input_vertex_of(before);
      const bool is_split_there =
          working.input_vertex_of(next_corner(after)) != working.input_vertex_of(previous_corner(before));
      if (is_split_here != is_split_there) barred_ |= is_split_here ? 1U << spoke : ~0U;
    }
  }

  Vec3 normals_[Ring::kCapacity];
  Vec3 mean_normal_{};
  double thinnest_ = 1;
  uint32_t seams_ = 0;  // By spoke. Borders count too.
  uint32_t barred_ = 0;
};

}  // namespace meshgauge
