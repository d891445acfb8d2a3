// The largest inputs that are measured. docs/formats.md lists them for users.
#pragma once

#include <cstdint>

#include "core/geometry/vector.h"

namespace meshgauge {
namespace limits {

// Indices fit 31 bits, so an edge and its direction fit one 64-bit sort key.
inline constexpr uint64_t kVertices = 2'000'000'000;
// Corners are numbered in 32 bits.
inline constexpr uint64_t kTriangles = 1'400'000'000;
inline constexpr uint64_t kFaceCorners = 1'000'000;
inline constexpr uint64_t kLineBytes = uint64_t{64} << 20;

// Inertia is a fifth power of length, and must neither overflow nor underflow.
inline constexpr double kCoordinate = 1e50;
inline constexpr double kSmallestDiagonal = 1e-50;

inline constexpr uint64_t kStreamBytes = uint64_t{16} << 30;
inline constexpr uint64_t kMaterialFileBytes = uint64_t{256} << 20;
inline constexpr uint64_t kImageBytes = uint64_t{256} << 20;
// Of all the images that are decoded for one mesh. A pixel takes up to 6 bytes.
inline constexpr uint64_t kDecodedPixels = uint64_t{1} << 28;
inline constexpr uint64_t kJsonBytes = uint64_t{1} << 30;
// A parsed value takes up to about 130 bytes.
inline constexpr uint64_t kJsonValues = 25'000'000;
inline constexpr int kJsonDepth = 128;
inline constexpr int kNodeDepth = 10'000;
inline constexpr uint64_t kInstancedElements = 500'000'000;
// Of 3MF, COLLADA and FBX. A placed node takes about as long as ten triangles.
inline constexpr uint64_t kInstancedNodes = 20'000'000;
// An XML element or an FBX record takes about 150 bytes, apart from its numbers.
inline constexpr uint64_t kDocumentRecords = 10'000'000;

// Data in an archive or a model may expand to this many bytes, or else to this many times its size. Meshes
// reach about 30 times.
inline constexpr uint64_t kFreeExpansionBytes = uint64_t{256} << 20;
// The same for a compressed file. It is more, since a tar counts as a whole.
inline constexpr uint64_t kFreeStreamBytes = uint64_t{1} << 30;
inline constexpr uint64_t kExpansion = 200;
inline constexpr uint64_t kArchiveMembers = 20'000'000;
// What is held of a compressed or piped tar: so much of its side files, and so much of the meshes before one.
inline constexpr uint64_t kHeldTarBytes = uint64_t{128} << 20;
// Of all compressed tars together, so that they needn't be inflated a second time.
inline constexpr uint64_t kHeldListedBytes = uint64_t{2} << 30;

// For OpenCASCADE on a STEP or IGES file of so many bytes. Real files take about a fiftieth of each.
inline double cad_seconds(uint64_t bytes) { return 120 + 30e-6 * static_cast<double>(bytes); }
inline uint64_t cad_memory(uint64_t bytes) { return (uint64_t{4} << 30) + 200 * bytes; }

// For all the searches of one task through a BVH, where crowded triangles could make them quadratic. A step
// takes a core about ten nanoseconds.
inline double search_steps(uint64_t items) { return 1e9 + 2000 * static_cast<double>(items); }

// For a union: the pairs of triangles that intersect, and the points where the cuts in a triangle cross.
inline uint64_t cuts(uint64_t triangles) { return 2'000'000 + triangles; }

// For the volume of a solid at the default accuracy. A finer one gets up to 32 times as many.
inline constexpr double kVolumeSamples = 8e6;
// A sample that takes more steps than this counts for several.
inline constexpr double kStepsPerVolumeSample = 100;

}  // namespace limits

// False for NaN too.
MG_HD bool is_in_range(double coordinate) { return fabs(coordinate) <= limits::kCoordinate; }
MG_HD bool is_in_range(Vec2 v) { return is_in_range(v.x) && is_in_range(v.y); }
MG_HD bool is_in_range(Vec3 v) { return is_in_range(v.x) && is_in_range(v.y) && is_in_range(v.z); }

}  // namespace meshgauge
