#include "mesh/remap.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "mesh/used_vertices.h"

namespace meshgauge {
namespace {

// Remaps a channel's indices to the edited triangles. Interpolated values are appended.
template <class AnyChannel>
void remap_corners(const HalfedgeMesh& edited, std::span<const uint32_t> order, AnyChannel& channel) {
  auto& [values, indices] = channel;
  if (indices.empty()) return;
  std::vector<uint32_t> of_blends;
  const auto index_of = [&](uint32_t source) {
    return source < edited.first_blend ? channel.indices[source / 3][source % 3]
                                       : of_blends[source - edited.first_blend];
  };
  for (const Blend& blend : edited.blends) {
    const uint32_t from = index_of(blend.from);
    const uint32_t to = index_of(blend.to);
    const bool is_between = from != to && from != kNone && to != kNone;
    of_blends.push_back(is_between ? static_cast<uint32_t>(values.size()) : greater(from, to));
    if (is_between) values.push_back(interpolate(values[from], values[to], blend.share));
  }
  HostBuffer<Triangle> remapped;
  for (const uint32_t triangle : order) {
    const auto [a, b, c] = edited.provenances[triangle].corners;
    remapped.push_back({index_of(a), index_of(b), index_of(c)});
  }
  indices = std::move(remapped);
}

template <class T>
void remap_faces(std::span<const uint32_t> sources, HostBuffer<T>& values) {
  if (values.empty()) return;
  HostBuffer<T> remapped;
  for (const uint32_t source : sources) remapped.push_back(source < values.size() ? values[source] : T());
  values = std::move(remapped);
}

// A fill gets its own normal, and a back side or a flipped triangle none that points against it.
void correct_normals(const HalfedgeMesh& edited, std::span<const uint32_t> order, HostMesh& mesh) {
  const auto added = [&](Vec3 normal) {
    mesh.normals.values.push_back(normal);
    return static_cast<uint32_t>(mesh.normals.values.size() - 1);
  };
  std::unordered_map<uint32_t, uint32_t> opposites;
  for (size_t place = 0; place < mesh.normals.indices.size(); ++place) {
    const FaceProvenance& provenance = edited.provenances[order[place]];
    Triangle& indices = mesh.normals.indices[place];
    if ((!provenance.is_new && !provenance.is_reversed) || !indices.complete()) continue;
    const Vec3 own = normalized(edited.facet(order[place]).scaled_normal());
    if (!provenance.is_reversed) {
      indices.a = indices.b = indices.c = added(own);
      continue;
    }
    for (uint32_t* index : {&indices.a, &indices.b, &indices.c}) {
      if (dot(mesh.normals.values[*index], own) >= 0) continue;
      const auto [entry, is_new] = opposites.try_emplace(*index);
      if (is_new) entry->second = added(mesh.normals.values[*index] * -1);
      *index = entry->second;
    }
  }
}

void remap_labels(const HalfedgeMesh& edited, std::span<const uint32_t> order, Labels& labels) {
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

void remap_instances(const HalfedgeMesh& edited, std::span<const uint32_t> order,
                     std::vector<InstanceStart>& instances) {
  std::vector<InstanceStart> carried;
  auto next = instances.begin();
  for (uint32_t place = 0; place < order.size() && next != instances.end(); ++place) {
    const auto last = next;
    while (next != instances.end() && next->first_triangle <= edited.provenances[order[place]].triangle)
      ++next;
    if (next != last) carried.push_back({place, std::prev(next)->geometry});
  }
  instances = std::move(carried);
}

void remap_negative_volumes(const HalfedgeMesh& edited, std::span<const uint32_t> order,
                            std::span<NegativeVolume> volumes) {
  const auto place_of = [&](size_t source) -> size_t {
    const auto is_earlier = [&](uint32_t triangle) { return edited.provenances[triangle].triangle < source; };
    return std::ranges::partition_point(order, is_earlier) - order.begin();
  };
  for (NegativeVolume& volume : volumes) {
    volume.first_triangle = place_of(volume.first_triangle);
    volume.end_triangle = place_of(volume.end_triangle);
  }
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
  std::vector<uint32_t> sources;  // For each face, the input's that it comes from.
};

FaceList join_faces(const HalfedgeMesh& edited, std::span<const uint32_t> order, const Polygons& polygons) {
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
      if (!continues) faces.sources.push_back(polygons.face_of(order[first]));
    }
  }
  return faces;
}

}  // namespace

HostMesh with_attributes(HalfedgeMesh edited, HostMesh original) {
  const Polygons polygons(edited, original);
  std::vector<uint32_t> order(edited.triangles.size());
  std::iota(order.begin(), order.end(), 0);
  const auto key_of = [&](uint32_t triangle) {
    return std::tuple(polygons.face_of(triangle), edited.provenances[triangle].is_new,
                      edited.provenances[triangle].triangle);
  };
  // Most are still in order, and the new ones follow them.
  const auto unsorted = std::ranges::is_sorted_until(order, {}, key_of);
  std::ranges::stable_sort(unsorted, order.end(), {}, key_of);
  std::ranges::inplace_merge(order, unsorted, {}, key_of);
  FaceList faces = join_faces(edited, order, polygons);

  HostMesh mesh = std::move(original);
  MeshInfo& info = mesh.info;
  for_each_channel(
      [&]<class Own>(std::string_view /*name*/, Own& channel) {
        if constexpr (Own::kDomain == Domain::kFace) {
          remap_faces(faces.sources, channel.values);
        } else {
          remap_corners(edited, order, channel);
        }
      },
      mesh);
  correct_normals(edited, order, mesh);
  for (Labels* labels : {&info.objects, &info.groups, &info.materials}) remap_labels(edited, order, *labels);
  remap_instances(edited, order, info.instances);
  const bool has_polygons = faces.sources.size() < order.size();
  remap_negative_volumes(edited, order, info.negative_volumes);
  info.faces = faces.sources.size();
  info.face_corners = has_polygons ? std::move(faces.corner_numbers) : std::vector<Triangle>();
  mesh.continues_face = has_polygons ? std::move(faces.continues_face) : HostBuffer<uint8_t>();
  mesh.positions = std::move(edited.positions);
  mesh.triangles.clear();
  for (const uint32_t triangle : order) mesh.triangles.push_back(edited.triangles[triangle]);
  return mesh;
}

void drop_vertices(HostMesh& mesh, const std::vector<bool>& is_kept) {
  const auto compact = [&](auto& values) {
    if (values.size() != is_kept.size()) return;
    size_t kept = 0;
    for (size_t vertex = 0; vertex < is_kept.size(); ++vertex) {
      if (is_kept[vertex]) values[kept++] = values[vertex];
    }
    values.resize(kept);
  };
  compact(mesh.positions);
  for_each_channel(
      [&]<class Own>(std::string_view /*name*/, Own& channel) {
        if (Own::kDomain != Domain::kFace && channel.indices.empty()) compact(channel.values);
      },
      mesh);
  std::vector<uint32_t> numbers(is_kept.size());
  std::exclusive_scan(is_kept.begin(), is_kept.end(), numbers.begin(), 0U);
  for (Triangle& triangle : mesh.triangles)
    triangle = {numbers[triangle.a], numbers[triangle.b], numbers[triangle.c]};
}

void drop_unused_vertices(HostMesh& mesh) {
  const std::vector<uint8_t> is_used = mark_used(mesh.triangles, mesh.positions.size());
  if (std::ranges::count(is_used, 0) > 0) drop_vertices(mesh, {is_used.begin(), is_used.end()});
  mesh.info.welded_numbers.clear();
}

}  // namespace meshgauge
