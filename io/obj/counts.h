#pragma once

#include "geometry/triangle.h"
#include "io/obj/grammar.h"

namespace meshgauge::obj {

// How much of each thing a stretch of OBJ text holds.
struct Counts {
  uint64_t positions = 0;
  uint64_t texcoords = 0;
  uint64_t normals = 0;
  uint64_t triangles = 0;
  uint64_t faces = 0;
  uint64_t polylines = 0;
  uint64_t points = 0;
  uint64_t names = 0;
  uint64_t name_bytes = 0;
  uint64_t lines = 0;

  MG_HD void merge(const Counts& other) {
    positions += other.positions;
    texcoords += other.texcoords;
    normals += other.normals;
    triangles += other.triangles;
    faces += other.faces;
    polylines += other.polylines;
    points += other.points;
    names += other.names;
    name_bytes += other.name_bytes;
    lines += other.lines;
  }

  MG_HD void add_element(ElementKind kind) {
    points += kind == ElementKind::kPoint ? 1 : 0;
    polylines += kind == ElementKind::kLineStart ? 1 : 0;
  }
};

// An o, g, usemtl or mtllib line. The texts of all of them lie end to end in one array.
struct NameRecord {
  uint64_t first_triangle;
  uint64_t line;
  uint32_t length;
  NameKind kind;
};

// Where `index` points, when `so_far` of the file's `total` elements come before it. kNone if nowhere.
MG_HD uint32_t resolve_index(Index index, uint64_t so_far, uint64_t total) {
  const uint64_t place = index > 0 ? index - 1 : so_far + static_cast<int64_t>(index);
  return index != 0 && index != kAbsent && place < total ? static_cast<uint32_t>(place) : kNone;
}

}  // namespace meshgauge::obj
