// What is asked of a mesh, and the answers. docs/report.md defines each field.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/timeline.h"
#include "core/warnings.h"
#include "geometry/box.h"

namespace meshgauge {

enum class PartKind : uint8_t { kObject, kGroup, kMaterial, kComponent };

struct Sections {
  bool counts = true;
  bool bounds = true;
  bool area = true;
  bool volume = true;
  bool normals = true;
  bool topology = true;
  bool quality = true;
  bool uv = true;
  bool fingerprint = true;

  static Sections none() { return {false, false, false, false, false, false, false, false, false}; }
  bool need_adjacency() const { return normals || volume || topology || quality; }
  bool need_attributes() const { return normals || uv; }
};

struct Request {
  Sections sections;
  bool percentiles = false;
  std::optional<PartKind> parts;
};

inline constexpr std::array<unsigned, 5> kPercentileRanks = {25, 50, 75, 90, 95};
using Percentiles = std::array<double, kPercentileRanks.size()>;

// With a count of 0 the rest is undefined.
struct Summary {
  uint64_t count = 0;
  double min = 0;
  double max = 0;
  double mean = 0;
  Percentiles percentiles{};
};

struct FileReport {
  std::string path;
  std::string format;
  uint64_t bytes = 0;
  bool welded = false;
  bool by_tinyobjloader = false;
};

struct CountsReport {
  uint64_t vertices = 0;
  uint64_t faces = 0;
  uint64_t triangles = 0;
  uint64_t texcoords = 0;
  uint64_t normals = 0;
  uint64_t lines = 0;
  uint64_t points = 0;
  uint64_t objects = 0;
  uint64_t groups = 0;
  uint64_t materials = 0;
};

struct BoundsReport {
  Box box;
  double radius = 0;
  Box surface;  // Empty without triangles.
};

struct AreaReport {
  double total = 0;
  Summary per_triangle;
  std::optional<Vec3> centroid;
};

// Why the volume is missing, or may not be that of the solid. The first that applies is reported.
enum class VolumeCaveat : uint8_t { kOpen, kNonmanifold, kMisoriented, kSeveralShells, kInsideOut };

struct VolumeReport {
  double signed_volume = 0;
  std::optional<double> enclosed;
  std::optional<Vec3> centroid;
  std::optional<std::array<Vec3, 3>> inertia;
  std::optional<VolumeCaveat> caveat;
};

struct StoredNormalsReport {
  uint64_t invalid = 0;
  uint64_t not_unit = 0;
  uint64_t opposed_corners = 0;
};

struct NormalsReport {
  std::optional<Vec3> mean;
  uint64_t undefined_triangles = 0;
  uint64_t undefined_vertices = 0;
  std::optional<double> max_deviation;
  std::optional<StoredNormalsReport> stored;
};

struct TopologyReport {
  uint64_t edges = 0;
  uint64_t boundary_edges = 0;
  uint64_t nonmanifold_edges = 0;
  uint64_t misoriented_edges = 0;
  uint64_t boundary_loops = 0;
  uint64_t nonmanifold_vertices = 0;
  uint64_t components = 0;
  uint64_t unreferenced_vertices = 0;
  uint64_t collapsed_triangles = 0;
  uint64_t duplicate_vertices = 0;
  uint64_t duplicate_triangles = 0;
  int64_t euler = 0;
  bool watertight = false;
  bool manifold = false;
  bool oriented = false;
  std::optional<int64_t> genus;
};

struct QualityReport {
  uint64_t degenerate_triangles = 0;
  Summary edge_length;
  Summary angle;
  Summary aspect_ratio;
  Summary dihedral_angle;
  Summary valence;
};

struct UvReport {
  std::optional<Vec2> min;
  std::optional<Vec2> max;
  double area = 0;
  std::optional<double> density;
  uint64_t flipped_triangles = 0;
  uint64_t unmapped_triangles = 0;
};

struct Fingerprint {
  uint64_t high = 0;
  uint64_t low = 0;

  MG_HD void merge(const Fingerprint& other) {
    high += other.high;
    low += other.low;
  }
  bool operator==(const Fingerprint&) const = default;
};

struct PartReport {
  std::optional<std::string> name;
  uint64_t triangles = 0;
  double area = 0;
  double signed_volume = 0;
  Box bounds;
  std::optional<Vec3> emission;
  double power = 0;
};

// Only the sections that `request` names hold answers.
struct Report {
  Request request;
  FileReport file;
  CountsReport counts;
  BoundsReport bounds;
  AreaReport area;
  VolumeReport volume;
  NormalsReport normals;
  TopologyReport topology;
  QualityReport quality;
  std::optional<UvReport> uv;
  Fingerprint fingerprint;
  std::vector<PartReport> parts;
  std::vector<Warning> warnings;
  std::optional<Timeline> run;
};

}  // namespace meshgauge
