// Readers write every polygon as a fan. This splits anew those that a fan doesn't fit.
#pragma once

#include <span>
#include <utility>

#include "core/exec/select.h"
#include "core/workers.h"
#include "mesh/ear_clipping.h"
#include "mesh/view.h"

namespace meshgauge {

// The index arrays of a mesh, while each polygon is still a fan.
struct PolygonFans {
  const Vec3* positions;
  const uint8_t* continues_face;
  size_t triangle_count;

  // The indices of the positions, and then those of the channels and the corners' numbers. The rest are null.
  Triangle* layers[kIndexedChannels + 2];

  // 0 unless a face starts at `triangle`.
  MG_HD size_t triangles_in(size_t triangle) const {
    if (continues_face[triangle] != 0) return 0;
    size_t end = triangle + 1;
    while (end < triangle_count && continues_face[end] != 0) ++end;
    return end - triangle;
  }

  static MG_HD uint32_t corner(const Triangle* fan, size_t number) {
    return number < 2 ? fan[0][static_cast<uint32_t>(number)] : fan[number - 2].c;
  }

  MG_HD Vec3 normal_of(size_t index) const {
    const Triangle triangle = layers[0][index];
    return Facet{positions[triangle.a], positions[triangle.b], positions[triangle.c]}.scaled_normal();
  }

  // The sum over a fan is Newell's normal, taken about the first corner.
  MG_HD Vec3 newell_normal(size_t first, size_t count) const {
    Vec3 sum{};
    for (size_t index = first; index < first + count; ++index) sum += normal_of(index);
    return sum;
  }

  MG_HD bool fits(size_t first, size_t count) const {
    const Vec3 normal = newell_normal(first, count);
    for (size_t index = first; index < first + count; ++index) {
      if (dot(normal_of(index), normal) <= 0) return false;
    }
    return true;
  }

  // Whether some triangles face against the others by more than rounding explains.
  MG_HD bool is_tangled(size_t first, size_t count) const {
    const Vec3 normal = normalized(newell_normal(first, count));
    double forwards = 0;
    double backwards = 0;
    for (size_t index = first; index < first + count; ++index) {
      const Vec3 own = normal_of(index);
      const double along = is_zero(normal) ? -length(own) : dot(own, normal);
      (along < 0 ? backwards : forwards) += fabs(along);
    }
    return backwards > 1e-6 * forwards;
  }
};

struct PolygonCounts {
  uint64_t tangled = 0;
  uint64_t concave_faces = 0;

  MG_HD void merge(const PolygonCounts& other) {
    tangled += other.tangled;
    concave_faces += other.concave_faces;
  }
};

// Gives a quad its other diagonal where need be, and counts the larger faces that need ear clipping.
struct SplitQuads {
  using Total = PolygonCounts;
  static constexpr const char* kName = "split_quads";
  PolygonFans fans;

  MG_HD void operator()(size_t first, PolygonCounts& counts) const {
    const size_t count = fans.triangles_in(first);
    if (count < 2 || fans.fits(first, count)) return;
    if (count > 2) {
      ++counts.concave_faces;
      return;
    }
    for (Triangle* layer : fans.layers) {
      if (layer == nullptr) break;
      const auto [a, b, c] = layer[first];
      const uint32_t d = layer[first + 1].c;
      layer[first] = {b, c, d};
      layer[first + 1] = {b, d, a};
    }
    if (fans.is_tangled(first, count)) ++counts.tangled;
  }
};

// A face of five or more corners that a fan doesn't fit.
struct ConcaveFace {
  Vec3 normal;
  size_t first_triangle;
  size_t triangles;
  size_t first_corner;  // Among the corners of all such faces.
};

struct ConcaveFaceCounts {
  uint64_t faces = 0;
  uint64_t corners = 0;

  MG_HD void merge(const ConcaveFaceCounts& other) {
    faces += other.faces;
    corners += other.corners;
  }
};

struct ListConcaveFaces {
  using Total = ConcaveFaceCounts;
  static constexpr const char* kName = "list_concave_faces";
  PolygonFans fans;
  ConcaveFace* concave_faces = nullptr;
  Vec3* corners = nullptr;

  MG_HD size_t triangles_if_concave(size_t first) const {
    const size_t count = fans.triangles_in(first);
    return count > 2 && !fans.fits(first, count) ? count : 0;
  }
  MG_HD void operator()(size_t first, ConcaveFaceCounts& counts) const {
    if (const size_t count = triangles_if_concave(first); count > 0) counts.merge({1, count + 2});
  }
  MG_HD void emit(size_t first, ConcaveFaceCounts before) const {
    const size_t count = triangles_if_concave(first);
    if (count == 0) return;
    const Vec3 normal = fans.newell_normal(first, count);
    // A face whose halves cancel has no plane of its own, and any will do.
    concave_faces[before.faces] = {is_zero(normal) ? Vec3{0, 0, 1} : normal, first, count, before.corners};
    for (size_t number = 0; number < count + 2; ++number) {
      corners[before.corners + number] = fans.positions[PolygonFans::corner(fans.layers[0] + first, number)];
    }
  }
};

struct ApplyEars {
  using Total = Count;  // Of tangled faces.
  static constexpr const char* kName = "apply_ears";
  PolygonFans fans;
  const ConcaveFace* concave_faces;
  const Triangle* ears;  // These two are indexed like the concave faces' corners.
  uint32_t* scratch;

  MG_HD void operator()(size_t face, Count& tangled) const {
    const ConcaveFace concave = concave_faces[face];
    uint32_t* indices = scratch + concave.first_corner;
    for (Triangle* layer : fans.layers) {
      if (layer == nullptr) break;
      Triangle* triangles = layer + concave.first_triangle;
      for (size_t number = 0; number < concave.triangles + 2; ++number) {
        indices[number] = PolygonFans::corner(triangles, number);
      }
      for (size_t index = 0; index < concave.triangles; ++index) {
        const Triangle ear = ears[concave.first_corner + index];
        triangles[index] = {indices[ear.a], indices[ear.b], indices[ear.c]};
      }
    }
    if (fans.is_tangled(concave.first_triangle, concave.triangles)) ++tangled.value;
  }
};

// Ear clipping is serial within a face, so the host does it. Only the concave faces' corners travel.
template <class Executor>
uint64_t clip_concave_faces(Executor& executor, const PolygonFans& fans) {
  const auto scan = executor.scan(fans.triangle_count, ListConcaveFaces{fans});
  auto concave_faces = executor.template allocate<ConcaveFace>(scan.total.faces);
  auto corners = executor.template allocate<Vec3>(scan.total.corners);
  executor.emit(scan, ListConcaveFaces{fans, concave_faces.data(), corners.data()});

  const auto host_faces = executor.download(concave_faces.data(), concave_faces.size());
  const auto host_corners = executor.download(corners.data(), corners.size());
  HostBuffer<Triangle> host_ears;
  host_ears.resize(corners.size(), {});
  constexpr size_t kFacesPerTask = 64;
  executor.workers().run_ranges(concave_faces.size(), kFacesPerTask, [&](size_t begin, size_t end) {
    for (const ConcaveFace& concave : std::span(host_faces).subspan(begin, end - begin)) {
      clip_ears(std::span(host_corners).subspan(concave.first_corner, concave.triangles + 2), concave.normal,
                std::span(host_ears).subspan(concave.first_corner, concave.triangles));
    }
  });

  const auto ears = executor.adopt(std::move(host_ears));
  auto scratch = executor.template allocate<uint32_t>(corners.size());
  return executor
      .reduce(concave_faces.size(), ApplyEars{fans, concave_faces.data(), ears.data(), scratch.data()})
      .value;
}

// For each triangle of the fans, the numbers of its corners within its face.
inline HostBuffer<Triangle> number_fan_corners(std::span<const uint8_t> continues_face) {
  HostBuffer<Triangle> numbers(continues_face.size());
  uint32_t last = 2;
  for (size_t index = 0; index < numbers.size(); ++index) {
    last = continues_face[index] != 0 ? last + 1 : 2;
    numbers[index] = {0, last - 1, last};
  }
  return numbers;
}

template <class Executor, template <class> class Buffer>
void triangulate(Executor& executor, Mesh<Buffer>& mesh, bool notes_face_corners = false) {
  if (mesh.continues_face.empty()) return;
  Buffer<Triangle> face_corners;
  if (notes_face_corners) {
    face_corners = executor.adopt(
        number_fan_corners(executor.download(mesh.continues_face.data(), mesh.continues_face.size())));
  }
  PolygonFans fans{mesh.positions.data(), mesh.continues_face.data(), mesh.triangles.size(), {}};
  size_t layers = 0;
  const auto add_layer = [&](Buffer<Triangle>& indices) {
    if (!indices.empty()) fans.layers[layers++] = indices.data();
  };
  add_layer(mesh.triangles);
  for_each_channel([&](std::string_view /*name*/, auto& channel) { add_layer(channel.indices); }, mesh);
  add_layer(face_corners);
  PolygonCounts counts = executor.reduce(fans.triangle_count, SplitQuads{fans});
  if (counts.concave_faces > 0) counts.tangled += clip_concave_faces(executor, fans);
  if (notes_face_corners) mesh.info.face_corners = download_vector(executor, face_corners);
  if (counts.tangled > 0) {
    mesh.info.warnings.add({"tangled_face",
                            "a polygon crosses itself, so its area depends on how it is split", std::nullopt,
                            counts.tangled});
  }
}

}  // namespace meshgauge
