// Fills a table with fields of the triangles or the vertices.
#pragma once

#include "algorithms/solid/overhang.h"
#include "algorithms/solid/shape.h"
#include "algorithms/solid/thickness.h"
#include "algorithms/tables/defects.h"
#include "mesh/surface/sampling.h"

namespace meshgauge {

// Where a field goes in each row.
struct TableCells {
  double* first;
  size_t row_width;

  MG_HD void put(size_t row, double value) const { first[row * row_width] = value; }
  MG_HD void put(size_t row, Vec3 value) const {
    for (int axis = 0; axis < 3; ++axis) first[row * row_width + axis] = without_negative_zero(value[axis]);
  }
};

// The fields that need nothing but the triangle itself.
struct WriteTriangleField {
  static constexpr const char* kName = "triangle_field";
  ArrayField field;
  SumWeights weights;
  double total_weight;
  TableCells cells;

  MG_HD void operator()(size_t triangle) const {
    const Facet facet = facet_of(weights.mesh, triangle);
    const Triangle indices = weights.mesh.triangle(triangle);
    switch (field) {
      case ArrayField::kTriangleNormal:
        return cells.put(triangle, normalized(facet.scaled_normal()));
      case ArrayField::kTriangleIndices:
        return cells.put(triangle, Vec3{1.0 * indices.a, 1.0 * indices.b, 1.0 * indices.c});
      case ArrayField::kTriangleAspectRatio:
        return cells.put(triangle, facet.area() > 0 ? facet.aspect_ratio() : quiet_nan());
      case ArrayField::kTriangleProbability:
        return cells.put(triangle, weights.weight(triangle) / total_weight);
      default:
        return cells.put(triangle, facet.area());
    }
  }
};

template <class T>
struct CopyField {
  static constexpr const char* kName = "copy_field";
  const T* values;
  const uint32_t* sources;  // For each row; null for the row's own number.
  TableCells cells;

  MG_HD void operator()(size_t row) const { cells.put(row, values[sources == nullptr ? row : sources[row]]); }
};

// Numbers the faces. With `normals`, it instead gives each face its Newell normal.
struct VisitFaces {
  using Total = Count;
  static constexpr const char* kName = "faces";
  PackedView mesh;
  const uint8_t* continues_face;  // May be null.
  bool normals;
  TableCells cells;

  MG_HD bool continues(size_t triangle) const {
    return continues_face != nullptr && triangle < mesh.triangle_count && continues_face[triangle] != 0;
  }
  MG_HD void operator()(size_t triangle, Count& faces) const { faces.value += continues(triangle) ? 0 : 1; }
  MG_HD void emit(size_t triangle, Count before) const {
    if (!normals) {
      return cells.put(triangle, static_cast<double>(before.value - (continues(triangle) ? 1 : 0)));
    }
    if (continues(triangle)) return;
    Vec3 sum = facet_of(mesh, triangle).scaled_normal();
    while (continues(++triangle)) sum += facet_of(mesh, triangle).scaled_normal();
    cells.put(before.value, normalized(sum));
  }
};

// Shells are numbered in order of their first triangle, as the report's parts are.
struct NumberComponents {
  using Total = Count;
  static constexpr const char* kName = "number_components";
  const uint64_t* keys;
  uint32_t* firsts;   // By key.
  uint32_t* numbers;  // By key.

  MG_HD bool is_first(size_t triangle) const {
    return keys[triangle] != 0 && firsts[keys[triangle]] == triangle;
  }
  MG_HD void operator()(size_t triangle) const {
    atomic_min(firsts + keys[triangle], static_cast<uint32_t>(triangle));
  }
  MG_HD void operator()(size_t triangle, Count& count) const { count.value += is_first(triangle) ? 1 : 0; }
  MG_HD void emit(size_t triangle, Count before) const {
    if (is_first(triangle)) numbers[keys[triangle]] = static_cast<uint32_t>(before.value);
  }
};

struct WriteComponents {
  static constexpr const char* kName = "write_components";
  const uint64_t* keys;
  const uint32_t* numbers;
  TableCells cells;

  MG_HD void operator()(size_t triangle) const {
    cells.put(triangle, keys[triangle] == 0 ? -1.0 : numbers[keys[triangle]]);
  }
};

// A third of each triangle's area, or with `defects` the angle defect.
struct VertexScalarRule {
  using Total = Series;
  static constexpr const char* kName = "vertex_sums";
  PackedView mesh;
  const uint32_t* defects;
  double* values;

  MG_HD Series term(const Facet& facet, uint32_t side) const {
    Series own;
    own.add(defects == nullptr ? facet.area() / 3 : facet.corner_degrees(side));
    return own;
  }

  MG_HD bool finish(size_t vertex, const Series& total, bool used) const {
    values[vertex] = total.sum;
    // A straight border has half a turn, so the defects add up to 2 pi times the Euler characteristic.
    if (defects != nullptr && used) {
      values[vertex] =
          (((defects[vertex] & kOnBoundaryEdge) != 0 ? 180 : 360) - total.sum) / kDegreesPerRadian;
    }
    return false;
  }
};

template <class Executor>
class FieldWriter {
 public:
  // `welded_numbers` gives the vertex of each row; null for one row to a vertex.
  FieldWriter(Surface<Executor>& surface, const TableRequest& request, size_t rows,
              const uint32_t* welded_numbers)
      : surface_(surface),
        executor_(surface.executor()),
        mesh_(surface.mesh()),
        view_(surface.view()),
        request_(request),
        rows_(rows),
        sources_(welded_numbers) {}

  BufferOf<Executor, double> write() {
    const size_t width = request_.columns().size();
    auto table = executor_.template allocate<double>(rows_ * width);
    size_t column = 0;
    for (const ArrayField field : request_.fields) {
      if (rows_ > 0) write(field, {table.data() + column, width});
      column += columns_of(field).size();
    }
    return table;
  }

  const Warnings& warnings() const { return warnings_; }

 private:
  void write(ArrayField field, TableCells cells) {
    using enum ArrayField;
    if (field == kTriangleFace || (field == kTriangleNormal && request_.in_file_order)) {
      const VisitFaces faces{view_, mesh_.continues_face.data(), field == kTriangleNormal, cells};
      return executor_.emit(executor_.scan(view_.triangle_count, faces), faces);
    }
    switch (field) {
      case kTriangleComponent:
        return write_components(cells);
      case kTriangleDefects: {
        const Intersections<Executor>& intersections = Shape<Executor>::of(surface_).intersections();
        if (!intersections.total) warnings_.add(too_crowded("the defect bit for intersections"));
        return copy(triangle_defects(surface_, intersections.is_intersecting.data()), cells);
      }
      case kTriangleThickness:
        return copy_or_warn(measure_thickness(solid(), view_, nullptr, rows_), "thickness", cells);
      case kTriangleOverhang:
        return write_overhang(cells);
      case kTriangleProbability: {
        const TriangleWeights<Executor> weights(executor_, view_, mesh_.info, request_.sample_weight);
        return executor_.for_each(rows_,
                                  WriteTriangleField{field, weights.weights(), weights.total(), cells});
      }
      case kVertexPosition:
        return copy(mesh_.positions, cells);
      case kVertexNormal: {
        auto normals = executor_.template allocate<Vec3>(view_.vertex_count);
        write_vertex_normals(executor_, view_, surface_.stars(), normals.data(), request_.normal_weight);
        return copy(normals, cells);
      }
      case kVertexArea:
        return write_vertex_sums(nullptr, cells);
      case kVertexCurvature:
        return write_vertex_sums(vertex_defects(surface_).data(), cells);
      case kVertexDefects:
        return copy(vertex_defects(surface_), cells);
      default:
        return executor_.for_each(rows_, WriteTriangleField{field, {view_, {}}, 0, cells});
    }
  }

  template <template <class> class Buffer, class T>
  void copy(const Buffer<T>& values, TableCells cells) {
    executor_.for_each(rows_, CopyField<T>{values.data(), sources_, cells});
  }

  const Solid<Executor>& solid() { return Shape<Executor>::of(surface_).solid(request_.shape.solid); }

  void copy_or_warn(const std::optional<BufferOf<Executor, double>>& values, const char* name,
                    TableCells cells) {
    if (values) return copy(*values, cells);
    warnings_.add(too_crowded(name));
    copy(executor_.template filled<double>(rows_, 0xFF), cells);  // Those bytes make a NaN.
  }

  void write_overhang(TableCells cells) {
    PackedView mended = solid().mended().without_fills();
    mended.triangle_count = rows_;
    std::optional degrees = executor_.template allocate<double>(rows_);
    OverhangQuery query = overhang_query_for(surface_, request_.shape, surface_.mesh().info.unit);
    query.degrees = degrees->data();
    if (!measure_overhang(solid(), mended, query).total) degrees.reset();
    copy_or_warn(degrees, "overhang", cells);
  }

  void write_vertex_sums(const uint32_t* defects, TableCells cells) {
    auto values = executor_.template allocate<double>(view_.vertex_count);
    sum_at_vertices(executor_, view_, surface_.stars(), VertexScalarRule{view_, defects, values.data()});
    copy(values, cells);
  }

  void write_components(TableCells cells) {
    auto keys = executor_.template allocate<uint64_t>(rows_);
    auto firsts = executor_.template filled<uint32_t>(view_.vertex_count + 1, 0xFF);
    auto numbers = executor_.template allocate<uint32_t>(view_.vertex_count + 1);
    executor_.for_each(rows_, KeyByShell{view_, surface_.shells().sets(), keys.data()});
    const NumberComponents number{keys.data(), firsts.data(), numbers.data()};
    executor_.for_each(rows_, number);
    executor_.emit(executor_.scan(rows_, number), number);
    executor_.for_each(rows_, WriteComponents{keys.data(), numbers.data(), cells});
  }

  Surface<Executor>& surface_;
  Executor& executor_;
  const MeshOf<Executor>& mesh_;
  PackedView view_;
  const TableRequest& request_;
  size_t rows_;
  const uint32_t* sources_;
  Warnings warnings_;
};

}  // namespace meshgauge
