// The mesh between two rounds of collapses, as kernels see it.
#pragma once

#include "algorithms/simplify/request.h"
#include "mesh/surface/stars.h"

namespace meshgauge {

// A piece of an edge of a finer mesh, which strays from the input by at most `slack`.
struct Segment {
  Vec3 from, to;
  double slack;
};

// A face answers for the part of the input that it has replaced. It holds the edges of that part as segments:
// the distance to a triangle is convex, so it is greatest at an end of one. A face without segments stands
// for itself, with its error as their slack. That is quick, but its errors then add up, so it is kept for
// small ones.
struct FaceState {
  KeptFace kept;
  uint32_t is_changed = 0;
  uint32_t first_segment = 0;
  uint32_t segment_count = 0;
  double error = 0;
  double drift = 0;  // Of a border or seam along one of its edges.
  double attribute_error = 0;
};

struct LayerView {
  AttributeLayer::Kind kind;
  const AttributeLayer::Value* values;

  MG_HD Vec3 at(uint32_t corner) const { return {values[corner].x, values[corner].y, values[corner].z}; }
};

struct WorkingMesh {
  PackedView mesh;  // Equal positions are one vertex.
  StarLinks stars;
  const FaceState* faces;
  const Segment* segments;

  PackedView input;
  bool has_welded_vertices;
  bool is_welded_in_output;
  const uint32_t* wedges;  // May be null.
  LayerView layers[SimplifyProblem::kMaxLayers];
  uint32_t layer_count;

  MG_HD uint32_t source_of(uint32_t corner) const { return faces[corner / 3].kept.corners[corner % 3]; }
  MG_HD uint32_t normal_source_of(uint32_t corner) const {
    return faces[corner / 3].kept.normal_corners[corner % 3];
  }

  MG_HD uint32_t input_vertex_of(uint32_t corner) const { return input.vertex_at(source_of(corner)); }

  // Before any collapse: whether the face has an edge without length between two of the input's vertices.
  // Without the face, the output would have a crack there.
  MG_HD bool joins_split_vertices(size_t face) const {
    return !is_welded_in_output && mesh.triangle(face).collapsed() && !input.triangle(face).collapsed();
  }

  // Vertices that the input keeps apart, though they lie in one place, make a seam too.
  MG_HD uint64_t wedge_of(uint32_t corner) const {
    if (wedges == nullptr && !has_welded_vertices) return 0;
    const uint32_t source = source_of(corner);
    return uint64_t{input.vertex_at(source)} << 32 | (wedges == nullptr ? 0 : wedges[source]);
  }

  // Whether a triangle has both vertices and, unless it is kNone, the third. It takes as long as the smaller
  // star.
  MG_HD bool has_face_with(uint32_t one, uint32_t other, uint32_t third = kNone) const {
    const auto has = [&](uint32_t corner, uint32_t vertex) {
      const Triangle own = mesh.triangle(corner / 3);
      return (own.a == vertex || own.b == vertex || own.c == vertex) &&
             (third == kNone || own.a == third || own.b == third || own.c == third);
    };
    uint32_t at_one = stars.heads[one];
    uint32_t at_other = stars.heads[other];
    for (; at_one != kNone && at_other != kNone;
         at_one = stars.links[at_one], at_other = stars.links[at_other]) {
      if (has(at_one, other) || has(at_other, one)) return true;
    }
    return false;
  }
};

// The faces around a vertex, in order. Face i has the vertex, vertices[i] and vertices[i + 1].
struct Ring {
  static constexpr uint32_t kCapacity = 24;
  uint32_t size = 0;  // 0 unless they form one consistently wound fan, and no more than fit.
  bool is_open = false;
  uint32_t corners[kCapacity];
  uint32_t vertices[kCapacity + 1];

  MG_HD Ring(const WorkingMesh& working, uint32_t vertex) {
    uint32_t behind[kCapacity];
    uint32_t count = 0;
    for (uint32_t corner = working.stars.heads[vertex]; corner != kNone;
         corner = working.stars.links[corner], ++count) {
      if (count == kCapacity) return;
      const Triangle turned = triangle_from(working.mesh, corner);
      corners[count] = corner;
      vertices[count] = turned.b;
      behind[count] = turned.c;
    }
    const uint32_t start = count < 2 ? kNone : find_start(behind, count);
    if (start == kNone || !put_in_order(behind, count, start)) return;
    vertices[count] = behind[count - 1];
    size = is_open || count > 2 ? count : 0;
  }

  MG_HD uint32_t spokes() const { return size + (is_open ? 1 : 0); }
  MG_HD uint32_t spoke_to(uint32_t neighbour) const {
    uint32_t spoke = 0;
    while (spoke < size && vertices[spoke] != neighbour) ++spoke;
    return spoke;
  }
  MG_HD uint32_t wrapped(uint32_t face) const { return face >= size ? face - size : face; }

 private:
  // The list's order is arbitrary, so the start must not depend on it. kNone if they are no single fan.
  MG_HD uint32_t find_start(const uint32_t* behind, uint32_t count) {
    uint32_t start = 0;
    for (uint32_t face = 0; face < count; ++face) {
      uint32_t before = 0;
      for (uint32_t other = 0; other < count; ++other) before += behind[other] == vertices[face] ? 1 : 0;
      if (before > 1 || (before == 0 && is_open)) return kNone;
      if (before == 0 || (!is_open && corners[face] < corners[start])) start = face;
      is_open = is_open || before == 0;
    }
    return start;
  }

  // Returns whether each face leads to exactly one next.
  MG_HD bool put_in_order(uint32_t* behind, uint32_t count, uint32_t start) {
    const auto bring = [&](uint32_t from, uint32_t to) {
      swap(corners[from], corners[to]);
      swap(vertices[from], vertices[to]);
      swap(behind[from], behind[to]);
    };
    bring(start, 0);
    for (uint32_t face = 0; face < count; ++face) {
      uint32_t matches = 0;
      uint32_t next = 0;
      for (uint32_t other = 0; other < count; ++other) {
        matches += vertices[other] == behind[face] ? 1 : 0;
        next = vertices[other] == behind[face] ? other : next;
      }
      const bool is_last = face + 1 == count;
      if (matches != (is_last && is_open ? 0 : 1) || (is_last ? next != 0 : next <= face)) return false;
      if (!is_last) bring(next, face + 1);
    }
    return true;
  }

  static MG_HD void swap(uint32_t& one, uint32_t& other) {
    const uint32_t first = one;
    one = other;
    other = first;
  }
};

}  // namespace meshgauge
