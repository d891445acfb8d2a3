// What `sample`, `query` and `grid` ask of a surface, and how they get it.
#pragma once

#include "mesh/caller_buffers.h"
#include "mesh/table.h"

namespace meshgauge {

enum class PointField : uint8_t {
  kDistance,
  kSdf,
  kInside,
  kWinding,
  kClosest,
  kTriangle,
  kColor,
  kSurface,  // Only on a grid.
  // Samples have these without being asked.
  kPoints,
  kNormals,
  kPdf,
};
inline constexpr auto kPointFieldNames =
    std::to_array<std::string_view>({"distance", "sdf", "inside", "winding", "closest", "triangle", "color",
                                     "surface", "points", "normals", "pdf"});
inline constexpr auto kAskedFieldNames = std::span(kPointFieldNames).first<8>();

// The first five are the spaces of `sample`.
enum class PointSource : uint8_t { kSurface, kNear, kBox, kInside, kEdges, kGrid, kGiven };
inline constexpr auto kSampleSpaceNames =
    std::to_array<std::string_view>({"surface", "near", "box", "inside", "edges"});

enum class SampleMethod : uint8_t { kRandom, kFarthest };
inline constexpr auto kSampleMethodNames = std::to_array<std::string_view>({"random", "farthest"});

enum class Normalizing : uint8_t { kBox, kSphere };
inline constexpr auto kNormalizingNames = std::to_array<std::string_view>({"box", "sphere"});

// One array of the result. Each row has the columns of its fields.
struct PointArray {
  std::vector<PointField> fields;
  NumberType type;

  std::string_view name() const { return kPointFieldNames.at(static_cast<size_t>(fields[0])); }
  std::vector<Column> columns() const;
  size_t row_bytes() const { return columns().size() * size_of(type); }
};

// All lengths and given points are in the output's coordinates, so after any normalising.
struct PointRequest {
  static constexpr uint64_t kMaxSamples = 1'000'000'000'000;
  static constexpr uint64_t kMaxFarthest = 4'000'000;
  static constexpr uint64_t kMaxGridCells = 4096;

  PointSource source = PointSource::kSurface;
  uint64_t count = 0;              // For a grid, along each side.
  std::vector<PointField> fields;  // Those that were asked for.
  uint64_t seed = 0;
  SampleWeight weight = SampleWeight::kArea;
  SampleMethod method = SampleMethod::kRandom;
  Length sigma{1, true};
  double sharp_degrees = 30;
  bool is_outer_only = false;
  std::optional<Length> padding;
  std::optional<Normalizing> normalizing;
  std::optional<Length> gap;

  std::optional<NumberType> reals;  // By default float64.
  bool is_one_matrix = true;        // Or else an array for each field.

  StridedRows given{};
  bool given_is_resident = false;  // In the back end's memory, and not the host's.

  // If there are any: where each array goes, in the back end's memory. The sink then gets nothing.
  std::vector<char*> destinations;

  uint64_t rows() const { return source == PointSource::kGrid ? count * count * count : count; }
  bool has(PointField field) const;
  bool needs_solid() const;
  bool is_on_surface() const { return source == PointSource::kSurface || source == PointSource::kEdges; }
  bool starts_on_surface() const { return is_on_surface() || source == PointSource::kNear; }
  bool starts_on_boundary() const {
    return source == PointSource::kNear && weight == SampleWeight::kArea && !is_outer_only;
  }

  std::vector<PointArray> arrays() const;
  std::vector<Column> columns() const;

  // As NumPy has it.
  std::vector<uint64_t> shape_of(const PointArray& array) const;

  // Roughly, for the choice of a back end.
  double seconds_of_one_core() const;
};

// Takes the arrays in pieces, so that huge ones are never in memory whole.
class PointSink {
 public:
  virtual ~PointSink() = default;

  // Called again if another back end takes over.
  virtual void begin() = 0;

  // The next rows of each array. Calls come in turn, but not all on one thread.
  virtual void add(std::span<const std::string_view> arrays) = 0;
};

// For a piece of an array of float64.
inline std::span<const double> doubles_in(std::string_view bytes) {
  return {reinterpret_cast<const double*>(bytes.data()), bytes.size() / sizeof(double)};
}

struct PointResult {
  struct Transform {
    Vec3 center;
    double scale;  // An output point is (point - center) * scale.
  };

  struct Grid {
    Vec3 origin;  // The centre of cell [0, 0, 0].
    double spacing;
  };

  std::optional<Transform> transform;
  std::optional<Grid> grid;
  std::optional<bool> is_closed;  // If the solid was used.
  Warnings warnings;
};

}  // namespace meshgauge
