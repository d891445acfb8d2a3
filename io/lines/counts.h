#pragma once

#include "core/geometry/triangle.h"
#include "io/lines/sink.h"

namespace meshgauge::lines {

// How much of each thing a stretch of text holds.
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

// A sink for the grammar that only counts. Others build on it.
class CountingSink {
 public:
  static constexpr bool kReadsValues = false;

  MG_HD explicit CountingSink(const Counts& start) : counts(start) {}

  MG_HD void position(Vec3 /*value*/, const char* /*begin*/, const char* /*end*/) { ++counts.positions; }
  MG_HD void texcoord(Vec2 /*value*/) { ++counts.texcoords; }
  MG_HD void normal(Vec3 /*value*/) { ++counts.normals; }
  static MG_HD Corner resolve(Indices /*indices*/, const char* /*at*/) { return {}; }
  MG_HD void triangle(Corner /*a*/, Corner /*b*/, Corner /*c*/, bool continues) {
    ++counts.triangles;
    counts.faces += continues ? 0 : 1;
  }
  MG_HD void element(Corner /*corner*/, ElementKind kind) { counts.add_element(kind); }
  MG_HD void name(NameKind /*kind*/, const char* begin, const char* end) {
    ++counts.names;
    counts.name_bytes += end - begin;
  }
  static MG_HD void end_line() {}
  static MG_HD void note(Note /*what*/, const char* /*at*/) {}

  Counts counts;
};

// A line that names an object, a group, a material or a library. The texts of all of them lie end to end in
// one array.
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

}  // namespace meshgauge::lines
