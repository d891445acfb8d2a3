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

SubmeshMaker::SubmeshMaker(HostMesh mesh) : mesh_(std::move(mesh)), common_(mesh_.info) {
  common_.objects = common_.groups = common_.materials = {};
  common_.materials_by_name.clear();
  common_.asset.reset();
  common_.negative_volumes.clear();
  common_.instances.clear();
  common_.face_corners.clear();
  common_.welded_numbers.clear();
  for (size_t triangle = 0, faces = 0; triangle < mesh_.triangles.size(); ++triangle) {
    if (mesh_.continues_face.empty() || mesh_.continues_face[triangle] == 0) ++faces;
    faces_.push_back(static_cast<uint32_t>(faces - 1));
  }
}

std::vector<uint32_t> SubmeshMaker::renumber(const HostBuffer<Triangle>& indices,
                                             std::span<const uint32_t> triangles,
                                             HostBuffer<Triangle>& renumbered) {
  std::vector<uint32_t> used;
  const auto number_of = [&](uint32_t index) {
    if (index == kNone) return kNone;
    if (index >= numbers_.size()) numbers_.resize(size_t{index} + 1, kNone);
    if (numbers_[index] == kNone) {
      numbers_[index] = static_cast<uint32_t>(used.size());
      used.push_back(index);
    }
    return numbers_[index];
  };
  for (const uint32_t triangle : triangles)
    renumbered.push_back(
        {number_of(indices[triangle].a), number_of(indices[triangle].b), number_of(indices[triangle].c)});
  for (const uint32_t index : used) numbers_[index] = kNone;
  return used;
}

HostMesh SubmeshMaker::make(std::span<const uint32_t> triangles) {
  HostMesh part{.continues_face = gathered(mesh_.continues_face, triangles), .info = common_};
  const std::vector<uint32_t> vertices = renumber(mesh_.triangles, triangles, part.triangles);
  part.positions = gathered(mesh_.positions, vertices);
  std::vector<uint32_t> faces;
  for (const uint32_t triangle : triangles) {
    if (faces.empty() || faces.back() != faces_[triangle]) faces.push_back(faces_[triangle]);
    if (!mesh_.info.face_corners.empty()) part.info.face_corners.push_back(mesh_.info.face_corners[triangle]);
  }
  for_each_channel(
      [&]<class Own>(std::string_view /*name*/, const Own& all, Own& own) {
        if (all.empty()) return;
        if (Own::kDomain == Domain::kFace || all.indices.empty()) {
          own.values = gathered(all.values, Own::kDomain == Domain::kFace ? faces : vertices);
          return;
        }
        own.values = gathered(all.values, renumber(all.indices, triangles, own.indices));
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
