#include "algorithms/repair/attributes.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace meshgauge {
namespace {

Vec2 mixed(Vec2 from, Vec2 to, double share) {
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
}
Vec3 mixed(Vec3 from, Vec3 to, double share) {
  return from == to ? from : normalized(from + (to - from) * share);
}

Rgba mixed(const Rgba& from, const Rgba& to, double share) {
  const auto level = [&](float Rgba::* channel) {
    return std::lerp(from.*channel, to.*channel, static_cast<float>(share));
  };
  return {level(&Rgba::red), level(&Rgba::green), level(&Rgba::blue), level(&Rgba::alpha)};
}

// Remaps a layer of attribute indices to the edited triangles. Interpolated values are appended to `values`.
template <class Layer, class Values>
void carry_over(const HalfedgeMesh& edited, std::span<const uint32_t> order, Layer& layer, Values& values) {
  if (layer.empty()) return;
  std::vector<uint32_t> of_blends;
  const auto index_of = [&](uint32_t source) {
    return source < edited.first_blend ? layer[source / 3][source % 3]
                                       : of_blends[source - edited.first_blend];
  };
  for (const Blend& blend : edited.blends) {
    const uint32_t from = index_of(blend.from);
    const uint32_t to = index_of(blend.to);
    const bool is_between = from != to && from != kNone && to != kNone;
    of_blends.push_back(is_between ? static_cast<uint32_t>(values.size()) : greater(from, to));
    if (is_between) values.push_back(mixed(values[from], values[to], blend.share));
  }
  Layer carried;
  for (const uint32_t triangle : order) {
    const auto [a, b, c] = edited.provenances[triangle].corners;
    carried.push_back({index_of(a), index_of(b), index_of(c)});
  }
  layer = std::move(carried);
}

// A fill gets its own normal, and a triangle that was turned none that points against it.
void correct_normals(const HalfedgeMesh& edited, std::span<const uint32_t> order, HostMesh& mesh) {
  const auto added = [&](Vec3 normal) {
    mesh.normals.push_back(normal);
    return static_cast<uint32_t>(mesh.normals.size() - 1);
  };
  std::unordered_map<uint32_t, uint32_t> opposites;
  for (size_t place = 0; place < mesh.triangle_normals.size(); ++place) {
    const FaceProvenance& provenance = edited.provenances[order[place]];
    Triangle& indices = mesh.triangle_normals[place];
    if ((!provenance.is_new && !provenance.is_reversed) || !indices.complete()) continue;
    const Vec3 own = normalized(edited.facet(order[place]).scaled_normal());
    if (provenance.is_new) {
      indices.a = indices.b = indices.c = added(own);
      continue;
    }
    for (uint32_t* index : {&indices.a, &indices.b, &indices.c}) {
      if (dot(mesh.normals[*index], own) >= 0) continue;
      const auto [entry, is_new] = opposites.try_emplace(*index);
      if (is_new) entry->second = added(mesh.normals[*index] * -1);
      *index = entry->second;
    }
  }
}

void carry_over(const HalfedgeMesh& edited, std::span<const uint32_t> order, Labels& labels) {
  if (labels.names().empty()) return;
  const LabelRuns runs{labels.runs().data(), labels.runs().size()};
  Labels carried;
  uint32_t last = kNone;
  for (size_t place = 0; place < order.size(); ++place) {
    const uint32_t name = runs.name_of(edited.provenances[order[place]].triangle);
    if (std::exchange(last, name) != name) carried.begin(name == kNone ? "" : labels.names()[name], place);
  }
  carried.end(order.size());
  labels = std::move(carried);
}

// The input's faces, and which of them are still whole.
class Polygons {
 public:
  Polygons(const HalfedgeMesh& edited, const HostMesh& original) : edited_(edited), original_(original) {
    for (const uint8_t continues : original.continues_face) {
      if (continues == 0) sizes_.push_back(0);
      ++sizes_.back();
      faces_.push_back(static_cast<uint32_t>(sizes_.size() - 1));
    }
  }

  uint32_t face_of(uint32_t triangle) const {
    const uint32_t source = edited_.provenances[triangle].triangle;
    return faces_.empty() ? source : faces_[source];
  }

  // For all that is left of a face. Nothing unless they can be written as that polygon, and read back the
  // same.
  std::optional<std::vector<Triangle>> corner_numbers(std::span<const uint32_t> triangles) const {
    if (faces_.empty() || triangles.size() < 2 || triangles.size() != sizes_[face_of(triangles[0])])
      return std::nullopt;
    const auto count = static_cast<uint32_t>(triangles.size() + 2);
    const bool is_reversed = edited_.provenances[triangles[0]].is_reversed;
    std::vector<uint32_t> vertices(count, kNone);
    std::vector<Triangle> numbers;
    for (const uint32_t triangle : triangles) {
      const FaceProvenance& provenance = edited_.provenances[triangle];
      if (provenance.is_new || provenance.is_reversed != is_reversed) return std::nullopt;
      std::array<uint32_t, 3> own{};
      for (uint32_t side = 0; side < 3; ++side) {
        const uint32_t source = provenance.corners[side];
        if (source / 3 != provenance.triangle) return std::nullopt;
        const uint32_t number = original_.info.face_corners[source / 3][source % 3];
        own[side] = is_reversed ? (count - number) % count : number;
        const uint32_t earlier = std::exchange(vertices[own[side]], edited_.triangles[triangle][side]);
        if (earlier != kNone && earlier != vertices[own[side]]) return std::nullopt;
      }
      // Backwards, ear clipping would find other ears.
      if (is_reversed && count > 4 && std::ranges::count(own, 0U) == 0) return std::nullopt;
      numbers.push_back({own[0], own[1], own[2]});
    }
    return numbers;
  }

 private:
  const HalfedgeMesh& edited_;
  const HostMesh& original_;
  std::vector<uint32_t> faces_;  // By triangle of the input. Empty if it has no polygons.
  std::vector<uint32_t> sizes_;
};

struct FaceList {
  HostBuffer<uint8_t> continues_face;
  std::vector<Triangle> corner_numbers;
  std::vector<Rgba> colours;
  uint64_t count = 0;
};

FaceList join_faces(const HalfedgeMesh& edited, std::span<const uint32_t> order, const Polygons& polygons,
                    std::span<const Rgba> colours) {
  FaceList faces;
  const auto belongs_with = [&](uint32_t one, uint32_t other) {
    return polygons.face_of(one) == polygons.face_of(other) &&
           edited.provenances[one].is_new == edited.provenances[other].is_new;
  };
  for (size_t first = 0, end = 1; first < order.size(); first = end++) {
    while (end < order.size() && belongs_with(order[first], order[end])) ++end;
    const auto numbers = polygons.corner_numbers(order.subspan(first, end - first));
    for (size_t place = first; place < end; ++place) {
      const bool continues = numbers && place > first;
      faces.continues_face.push_back(continues ? 1 : 0);
      faces.corner_numbers.push_back(numbers ? (*numbers)[place - first] : Triangle{0, 1, 2});
      if (continues) continue;
      ++faces.count;
      const uint32_t source = polygons.face_of(order[first]);
      if (!colours.empty()) faces.colours.push_back(source < colours.size() ? colours[source] : Rgba());
    }
  }
  return faces;
}

}  // namespace

HostMesh with_attributes(HalfedgeMesh edited, HostMesh original) {
  const Polygons polygons(edited, original);
  std::vector<uint32_t> order(edited.triangles.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint32_t triangle) {
    return std::tuple(polygons.face_of(triangle), edited.provenances[triangle].is_new,
                      edited.provenances[triangle].triangle);
  });
  FaceList faces = join_faces(edited, order, polygons, original.info.colours.of_faces);

  HostMesh mesh = std::move(original);
  MeshInfo& info = mesh.info;
  carry_over(edited, order, mesh.triangle_texcoords, mesh.texcoords);
  carry_over(edited, order, mesh.triangle_normals, mesh.normals);
  carry_over(edited, order, info.colours.triangle_corners, info.colours.of_file_vertices);
  correct_normals(edited, order, mesh);
  for (Labels* labels : {&info.objects, &info.groups, &info.materials}) carry_over(edited, order, *labels);
  const bool has_polygons = faces.count < order.size();
  info.faces = faces.count;
  info.colours.of_faces = std::move(faces.colours);
  info.face_corners = has_polygons ? std::move(faces.corner_numbers) : std::vector<Triangle>();
  mesh.continues_face = has_polygons ? std::move(faces.continues_face) : HostBuffer<uint8_t>();
  mesh.positions = std::move(edited.positions);
  mesh.triangles.clear();
  for (const uint32_t triangle : order) mesh.triangles.push_back(edited.triangles[triangle]);
  return mesh;
}

}  // namespace meshgauge
