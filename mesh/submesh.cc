#include "mesh/submesh.h"

namespace meshgauge {
namespace {

template <class T>
HostBuffer<T> gathered(const HostBuffer<T>& values, std::span<const uint32_t> chosen) {
  HostBuffer<T> own(values.empty() ? 0 : chosen.size());
  for (size_t place = 0; place < own.size(); ++place)
    own[place] = chosen[place] < values.size() ? values[chosen[place]] : T();
  return own;
}

Labels labels_of(const Labels& all, std::span<const uint32_t> triangles) {
  Labels own;
  uint32_t last = kNone;
  for (size_t place = 0; place < triangles.size(); ++place) {
    const uint32_t name = all.name_of(triangles[place]);
    if (std::exchange(last, name) != name) own.begin(name == kNone ? "" : all.names()[name], place);
  }
  own.end(triangles.size());
  return own;
}

}  // namespace

SubmeshMaker::SubmeshMaker(const HostMesh& mesh) : mesh_(mesh), common_(mesh_.info) {
  common_.objects = common_.groups = common_.materials = {};
  common_.materials_by_name.clear();
  common_.asset.reset();
  common_.negative_volumes.clear();
  common_.instances.clear();
  common_.placements.clear();
  common_.face_corners.clear();
  common_.welded_numbers.clear();
  for (size_t triangle = 0, faces = 0; triangle < mesh_.continues_face.size(); ++triangle) {
    if (mesh_.continues_face[triangle] == 0) ++faces;
    faces_.push_back(static_cast<uint32_t>(faces - 1));
  }
}

std::vector<uint32_t> SubmeshMaker::renumber(const HostBuffer<Triangle>& indices,
                                             std::span<const Triangle> corners,
                                             HostBuffer<Triangle>& renumbered) {
  std::vector<uint32_t> used;
  const auto number_of = [&](uint32_t corner) {
    const uint32_t index = indices[corner / 3][corner % 3];
    if (index == kNone) return kNone;
    if (index >= numbers_.size()) numbers_.resize(size_t{index} + 1, kNone);
    if (numbers_[index] == kNone) {
      numbers_[index] = static_cast<uint32_t>(used.size());
      used.push_back(index);
    }
    return numbers_[index];
  };
  for (const auto [a, b, c] : corners) renumbered.push_back({number_of(a), number_of(b), number_of(c)});
  for (const uint32_t index : used) numbers_[index] = kNone;
  return used;
}

HostMesh SubmeshMaker::make(std::span<const uint32_t> triangles) {
  Corners corners;
  std::vector<uint32_t> faces;
  for (const uint32_t triangle : triangles) {
    corners.of_most.push_back({corner_of(triangle, 0), corner_of(triangle, 1), corner_of(triangle, 2)});
    if (faces.empty() || faces.back() != face_of(triangle)) faces.push_back(face_of(triangle));
  }
  corners.of_normals = corners.of_most;
  HostMesh part = make(triangles, corners, faces);
  part.continues_face = gathered(mesh_.continues_face, triangles);
  for (const uint32_t triangle : triangles) {
    if (!mesh_.info.face_corners.empty()) part.info.face_corners.push_back(mesh_.info.face_corners[triangle]);
  }
  return part;
}

HostMesh SubmeshMaker::make(std::span<const uint32_t> triangles, const Corners& corners) {
  std::vector<uint32_t> faces(triangles.size());
  std::ranges::transform(triangles, faces.begin(), [this](uint32_t triangle) { return face_of(triangle); });
  return make(triangles, corners, faces);
}

HostMesh SubmeshMaker::make(std::span<const uint32_t> triangles, const Corners& corners,
                            std::span<const uint32_t> faces) {
  HostMesh part{.info = common_};
  const std::vector<uint32_t> vertices = renumber(mesh_.triangles, corners.of_most, part.triangles);
  part.positions = gathered(mesh_.positions, vertices);
  for_each_channel(
      [&]<class Own>(std::string_view /*name*/, const Own& all, Own& own) {
        if (all.empty()) return;
        if (Own::kDomain == Domain::kFace || all.indices.empty()) {
          own.values = gathered(all.values, Own::kDomain == Domain::kFace ? faces : std::span(vertices));
          return;
        }
        const bool is_normals = std::is_same_v<Own, decltype(HostMesh::normals)>;
        own.values =
            gathered(all.values,
                     renumber(all.indices, is_normals ? corners.of_normals : corners.of_most, own.indices));
        if (own.empty()) own = {};
      },
      mesh_, part);

  MeshInfo& info = part.info;
  info.faces = faces.size();
  for (Labels MeshInfo::* labels : {&MeshInfo::objects, &MeshInfo::groups, &MeshInfo::materials})
    info.*labels = labels_of(mesh_.info.*labels, triangles);
  const auto keep_material = [&](const std::string& name) {
    if (const auto found = mesh_.info.materials_by_name.find(name);
        found != mesh_.info.materials_by_name.end())
      info.materials_by_name.insert(*found);
  };
  keep_material("");
  std::ranges::for_each(info.materials.names(), keep_material);
  return part;
}

}  // namespace meshgauge
