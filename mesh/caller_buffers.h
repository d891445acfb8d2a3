// Views of arrays that a caller of the library owns, and the kernels that only those need.
#pragma once

#include <string>

#include "core/error.h"
#include "core/geometry/hash.h"
#include "core/geometry/summary.h"
#include "core/limits.h"
#include "mesh/view.h"

namespace meshgauge {

// Rows of 32-bit or 64-bit numbers. The choice is the same for every thread, so it costs little.
struct StridedRows {
  char* data;
  size_t stride;
  bool is_wide;

  template <class T>
  MG_HD T* row(size_t index) const {
    return reinterpret_cast<T*>(data + index * stride);
  }
  MG_HD Vec3 point(size_t index) const {
    return is_wide ? vector_from(row<double>(index)) : vector_from(row<float>(index));
  }
  bool is_packed_narrow(size_t width) const { return !is_wide && stride == 4 * width; }
  bool is_packed_wide(size_t width) const { return is_wide && stride == 8 * width; }
};

MG_HD void store(const StridedRows& out, size_t row, double value, int column = 0) {
  if (out.is_wide) {
    out.row<double>(row)[column] = without_negative_zero(value);
  } else {
    out.row<float>(row)[column] = static_cast<float>(without_negative_zero(value));
  }
}

MG_HD void store(const StridedRows& out, size_t row, Vec3 value) {
  for (int axis = 0; axis < 3; ++axis) store(out, row, value[axis], axis);
}

// One view for every layout, so that each kernel is compiled once for all of them.
struct StridedView {
  StridedRows positions;
  StridedRows triangles;
  size_t vertex_count;
  size_t triangle_count;

  MG_HD Vec3 position(size_t vertex) const {
    MG_ASSERT(vertex < vertex_count);
    return positions.point(vertex);
  }
  MG_HD uint64_t index(size_t triangle, uint32_t side) const {
    MG_ASSERT(triangle < triangle_count && side < 3);
    return triangles.is_wide ? triangles.row<uint64_t>(triangle)[side]
                             : triangles.row<uint32_t>(triangle)[side];
  }
  MG_HD Triangle triangle(size_t row) const {
    return {static_cast<uint32_t>(index(row, 0)), static_cast<uint32_t>(index(row, 1)),
            static_cast<uint32_t>(index(row, 2))};
  }
  MG_HD uint32_t vertex_at(uint32_t corner) const {
    return static_cast<uint32_t>(index(corner / 3, corner % 3));
  }
};

// A renderer's usual layout. Areas are so cheap that knowing it pays.
struct FloatView {
  const float* positions;
  const Triangle* triangles;

  MG_HD Vec3 position(size_t vertex) const { return vector_from(positions + 3 * vertex); }
  MG_HD Triangle triangle(size_t index) const { return triangles[index]; }
};

MG_HD void store(float* out, size_t row, double value) { out[row] = static_cast<float>(value); }

template <class View, class Out>
struct WriteAreas {
  static constexpr const char* kName = "triangle_areas";
  View mesh;
  Out out;

  MG_HD Facet fetch(size_t triangle) const { return facet_of(mesh, triangle); }
  MG_HD void operator()(size_t triangle) const { (*this)(triangle, fetch(triangle)); }
  MG_HD void operator()(size_t triangle, const Facet& facet) const { store(out, triangle, facet.area()); }
};

template <class Executor>
void write_triangle_areas(Executor& executor, const StridedView& mesh, const StridedRows& out) {
  if (mesh.positions.is_packed_narrow(3) && mesh.triangles.is_packed_narrow(3) && out.is_packed_narrow(1)) {
    const FloatView floats{mesh.positions.row<float>(0), mesh.triangles.row<Triangle>(0)};
    executor.for_each(mesh.triangle_count, WriteAreas<FloatView, float*>{floats, out.row<float>(0)});
  } else {
    executor.for_each(mesh.triangle_count, WriteAreas<StridedView, StridedRows>{mesh, out});
  }
}

struct WriteTriangleNormals {
  static constexpr const char* kName = "triangle_normals";
  StridedView mesh;
  StridedRows out;

  MG_HD void operator()(size_t triangle) const {
    store(out, triangle, normalized(facet_of(mesh, triangle).scaled_normal()));
  }
};

// Item i is vertex i, and also triangle i.
struct PackArrays {
  static constexpr const char* kName = "pack_arrays";
  StridedView mesh;
  Vec3* positions;  // Either may be null.
  Triangle* triangles;

  MG_HD void operator()(size_t item) const {
    if (positions != nullptr && item < mesh.vertex_count) positions[item] = mesh.position(item);
    if (triangles != nullptr && item < mesh.triangle_count) triangles[item] = mesh.triangle(item);
  }
};

// With kShare, arrays that are laid out as a Mesh's are used where they lie, and must outlive it unchanged.
enum class ArrayUse : uint8_t { kCopy, kShare };

// Of arrays that the executor can read.
template <class Executor>
MeshOf<Executor> packed_mesh(Executor& executor, const StridedView& arrays, ArrayUse use = ArrayUse::kCopy) {
  // Returns where the rows are still to be written, if anywhere.
  const auto provide = [&]<class T>(BufferOf<Executor, T>& buffer, T* given, bool fits, size_t count) -> T* {
    if constexpr (requires { buffer.over(given, count); }) {
      if (use == ArrayUse::kShare && fits && count > 0) {
        buffer = BufferOf<Executor, T>::over(given, count);
        return nullptr;
      }
    }
    buffer = executor.template allocate<T>(count);
    return buffer.data();
  };
  MeshOf<Executor> mesh;
  const auto& [positions, triangles, vertex_count, triangle_count] = arrays;
  executor.for_each(
      greater(vertex_count, triangle_count),
      PackArrays{arrays,
                 provide(mesh.positions, positions.row<Vec3>(0), positions.is_packed_wide(3), vertex_count),
                 provide(mesh.triangles, triangles.row<Triangle>(0), triangles.is_packed_narrow(3),
                         triangle_count)});
  mesh.info.faces = triangle_count;
  mesh.info.end_labels(triangle_count);
  return mesh;
}

// Tells whether a caller has changed its arrays. Item i is vertex i, and also triangle i.
struct HashArrays {
  using Total = Count;
  static constexpr const char* kName = "hash_arrays";
  StridedView mesh;

  MG_HD void operator()(size_t item, Count& sum) const {
    const uint64_t of_vertex = item < mesh.vertex_count ? hash_position(mesh.position(item)) : 0;
    const uint64_t of_triangle =
        item < mesh.triangle_count
            ? hash_in_order(mesh.index(item, 0), mesh.index(item, 1), mesh.index(item, 2))
            : 0;
    sum.value += hash_in_order(item, of_vertex, of_triangle);
  }
};

// Item i is vertex i, or with `triangles` triangle i.
struct FindFaults {
  using Total = FirstFault;
  static constexpr const char* kName = "validate";
  StridedView mesh;
  bool triangles;

  MG_HD void operator()(size_t item, FirstFault& fault) const {
    // A negative index is huge as an unsigned one.
    const bool is_sound = triangles
                              ? greater(mesh.index(item, 0),
                                        greater(mesh.index(item, 1), mesh.index(item, 2))) < mesh.vertex_count
                              : is_in_range(mesh.position(item));
    if (!is_sound) fault.merge({item});
  }
};

template <class Executor>
void validate(Executor& executor, const StridedView& mesh) {
  if (const FirstFault fault = executor.reduce(mesh.triangle_count, FindFaults{mesh, true}); fault.found()) {
    throw Error(ErrorCode::kBadIndex,
                "triangle " + std::to_string(fault.record) + " has a vertex index that is out of range");
  }
  if (const FirstFault fault = executor.reduce(mesh.vertex_count, FindFaults{mesh, false}); fault.found()) {
    throw Error(ErrorCode::kBadNumber,
                "vertex " + std::to_string(fault.record) + " is NaN, infinite or over the limit of 1e50");
  }
}

}  // namespace meshgauge
