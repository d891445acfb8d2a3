// Values for each triangle or vertex: what `normals` and `export` ask for and get.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "mesh/mesh.h"
#include "mesh/shape_options.h"

namespace meshgauge {

enum class NormalWeight : uint8_t { kArea, kAngle, kUniform };
inline constexpr std::array<std::string_view, 3> kNormalWeightNames = {"area", "angle", "uniform"};

enum class SampleWeight : uint8_t { kArea, kEmission };
inline constexpr std::array<std::string_view, 2> kSampleWeightNames = {"area", "emission"};

enum class ArrayField : uint8_t {
  kTriangleArea,
  kTriangleNormal,
  kTriangleIndices,
  kTriangleFace,
  kTriangleAspectRatio,
  kTriangleComponent,
  kTriangleDefects,
  kTriangleProbability,
  kTriangleThickness,
  kTriangleOverhang,
  kVertexPosition,
  kVertexNormal,
  kVertexArea,
  kVertexCurvature,
  kVertexDefects,
};

inline constexpr auto kArrayFieldNames = std::to_array<std::string_view>(
    {"triangle.area", "triangle.normal", "triangle.indices", "triangle.face", "triangle.aspect_ratio",
     "triangle.component", "triangle.defects", "triangle.probability", "triangle.thickness",
     "triangle.overhang", "vertex.position", "vertex.normal", "vertex.area", "vertex.curvature",
     "vertex.defects"});

// The bits of triangle.defects and vertex.defects. Users' scripts depend on the values.
enum Defect : uint32_t {  // NOLINT(performance-enum-size): they are combined in 32-bit words.
  kOnBoundaryEdge = 1,
  kOnNonmanifoldEdge = 2,
  kOnMisorientedEdge = 4,
  kDuplicate = 8,
  kUndefinedNormal = 16,
  kCollapsedTriangle = 32,
  kNonmanifoldVertex = 64,
  kUnreferencedVertex = 128,
  kFlippedUv = 256,
  kUnmappedUv = 512,
  kOpposedNormal = 1024,
  kInIntersectingPair = 2048,
};

enum class RowKind : uint8_t { kVertex, kTriangle };

inline RowKind row_kind_of(ArrayField field) {
  return field < ArrayField::kVertexPosition ? RowKind::kTriangle : RowKind::kVertex;
}

struct Column {
  std::string_view name;
  bool is_integer = false;
};

// As NumPy names them. Reals may have the first two.
enum class NumberType : uint8_t { kFloat64, kFloat32, kInt32, kBool };
inline constexpr auto kNumberTypeNames =
    std::to_array<std::string_view>({"float64", "float32", "int32", "bool"});

MG_HD size_t size_of(NumberType type) {
  if (type == NumberType::kFloat64) return 8;
  return type == NumberType::kBool ? 1 : 4;
}

std::vector<Column> columns_of(ArrayField field);

struct TableRequest {
  std::vector<ArrayField> fields;  // At least one, and all of one kind.
  NormalWeight normal_weight = NormalWeight::kArea;
  SampleWeight sample_weight = SampleWeight::kArea;
  bool with_mesh = false;
  ShapeOptions shape;

  // One row for each vertex or face as the file has them, whatever welding and triangulation did.
  bool in_file_order = false;

  RowKind kind() const { return row_kind_of(fields.at(0)); }
  std::vector<Column> columns() const;
};

// Takes a table in pieces, so that a huge one is never in memory whole.
class TableSink {
 public:
  virtual ~TableSink() = default;

  // Called again if another back end takes over. `mesh` is empty unless it was asked for.
  virtual void begin(uint64_t rows, HostMesh mesh) = 0;

  // Whole rows, one after another. Integers are exact in doubles.
  virtual void add(std::span<const double> values) = 0;
};

}  // namespace meshgauge
