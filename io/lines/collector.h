// The sink that gathers one chunk's arrays. It doesn't yet know what comes before the chunk.
#pragma once

#include "io/lines/counts.h"
#include "mesh/mesh.h"

namespace meshgauge::lines {

// The indices of one kind in a chunk.
class IndexLayer {
 public:
  void clear() {
    triangles.clear();
    needed = 0;
    has_relative_ = false;
  }

  // A negative index is tagged, and resolved by settle(). Zero, which is nothing, asks for an audit.
  MG_HD uint32_t encode(Index index, size_t so_far) {
    if (index > 0) [[likely]] {
      needed = greater(needed, static_cast<uint32_t>(index));
      return index - 1;
    }
    if (index == kAbsent) return kNone;
    if (index == 0 || index < -static_cast<int64_t>(limits::kVertices)) {
      needed = kNone;
      return kNone;
    }
    has_relative_ = true;
    return static_cast<uint32_t>(kRelativeZero + static_cast<int64_t>(so_far) + index);
  }

  // `before` is the number of elements that precede the chunk.
  void settle(uint32_t& index, uint64_t before) {
    if (index < kTag || index == kNone) return;
    const int64_t place = index - kRelativeZero + static_cast<int64_t>(before);
    if (place < 0) needed = kNone;
    index = place < 0 ? kNone : static_cast<uint32_t>(place);
  }

  void settle_triangles(uint64_t before) {
    if (!has_relative_) return;
    for (Triangle& triangle : triangles) {
      for (uint32_t* index : {&triangle.a, &triangle.b, &triangle.c}) settle(*index, before);
    }
  }

  HostBuffer<Triangle> triangles;
  uint32_t needed = 0;  // The file must hold this many elements for all indices to be valid.

 private:
  static constexpr uint32_t kTag = 0x80000000;
  static constexpr int64_t kRelativeZero = kTag + limits::kVertices;
  static_assert(kRelativeZero + 2 * limits::kLineBytes < kNone);

  bool has_relative_ = false;
};

class Collector {
 public:
  static constexpr bool kReadsValues = true;

  void clear() {
    positions.clear();
    texcoords.clear();
    normals.clear();
    continues_face.clear();
    element_corners.clear();
    records.clear();
    names.clear();
    for (IndexLayer* layer : {&position_layer, &texcoord_layer, &normal_layer}) layer->clear();
    counts_ = {};
    continued_ = 0;
    notes = 0;
  }

  // Call after the last line. Brings the arrays that exist to the chunk's number of triangles.
  Counts finish() {
    const size_t triangles = position_layer.triangles.size();
    if (!continues_face.empty()) continues_face.resize(triangles, 0);
    for (IndexLayer* layer : {&texcoord_layer, &normal_layer}) {
      if (!layer->triangles.empty()) layer->triangles.resize(triangles, kNoIndices);
    }
    counts_.merge({positions.size(), texcoords.size(), normals.size(), triangles, triangles - continued_, 0,
                   0, records.size(), names.size(), 0});
    return counts_;
  }

  MG_HD void end_line() { ++counts_.lines; }
  MG_HD void position(Vec3 value, const char* /*begin*/, const char* /*end*/) { positions.push_back(value); }
  MG_HD void texcoord(Vec2 value) { texcoords.push_back(value); }
  MG_HD void normal(Vec3 value) { normals.push_back(value); }

  MG_HD Corner resolve(Indices indices, const char* /*at*/) {
    return {position_layer.encode(indices.position, positions.size()),
            indices.texcoord == kAbsent ? kNone : texcoord_layer.encode(indices.texcoord, texcoords.size()),
            indices.normal == kAbsent ? kNone : normal_layer.encode(indices.normal, normals.size())};
  }

  MG_HD void triangle(Corner a, Corner b, Corner c, bool continues) {
    const size_t index = position_layer.triangles.size();
    position_layer.triangles.push_back({a.position, b.position, c.position});
    if (continues) {
      ++continued_;
      put(continues_face, index, uint8_t{1}, uint8_t{0});
    }
    if ((a.texcoord & b.texcoord & c.texcoord) != kNone) {
      put(texcoord_layer.triangles, index, {a.texcoord, b.texcoord, c.texcoord}, kNoIndices);
    }
    if ((a.normal & b.normal & c.normal) != kNone) {
      put(normal_layer.triangles, index, {a.normal, b.normal, c.normal}, kNoIndices);
    }
  }

  // For positive indices of positions alone.
  MG_HD void plain_triangle(Index a, Index b, Index c, bool continues) {
    position_layer.needed = greater<uint32_t>(position_layer.needed, greater(a, greater(b, c)));
    triangle({a - 1U, kNone, kNone}, {b - 1U, kNone, kNone}, {c - 1U, kNone, kNone}, continues);
  }

  void element(Corner corner, ElementKind kind) {
    counts_.add_element(kind);
    element_corners.push_back(corner);
  }

  void name(NameKind kind, const char* begin, const char* end) {
    records.push_back(
        {position_layer.triangles.size(), counts_.lines + 1, static_cast<uint32_t>(end - begin), kind});
    names.append({begin, end});
  }

  MG_HD void note(Note what, const char* /*at*/) {
    if (what == Note::kContinuation) {
      ++counts_.lines;
    } else {
      notes |= 1U << static_cast<unsigned>(what);
    }
  }

  HostBuffer<Vec3> positions;
  HostBuffer<Vec2> texcoords;
  HostBuffer<Vec3> normals;
  HostBuffer<uint8_t> continues_face;
  HostBuffer<Corner> element_corners;  // Of points and lines, kept only to be checked.
  HostBuffer<NameRecord> records;
  HostBuffer<char> names;
  IndexLayer position_layer;
  IndexLayer texcoord_layer;
  IndexLayer normal_layer;
  uint32_t notes = 0;  // One bit for each Note.

 private:
  // An optional array exists only from its first value on.
  template <class T>
  static MG_HD void put(HostBuffer<T>& values, size_t index, T value, T filler) {
    while (values.size() < index) values.push_back(filler);
    values.push_back(value);
  }

  Counts counts_;
  size_t continued_ = 0;
};

}  // namespace meshgauge::lines
