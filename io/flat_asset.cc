#include "io/flat_asset.h"

#include <set>

#include "io/images/image_library.h"
#include "io/write/original.h"

namespace meshgauge {
namespace {

// Several would need each face's `texnumber`, which isn't read.
void read_texture_of_ply(const Input& input, const ReadOptions& options, MeshInfo& info) {
  const std::vector<std::string> names = textures_of_ply(input);
  ImageLibrary images(input, options, info);
  for (const std::string& name : names) {
    info.materials_by_name[""].maps.push_back(
        {names.size() == 1 ? MapKind::kBaseColour : MapKind::kOther, images.named(name)});
  }
}

size_t count_primitives(const MeshInfo& info) {
  std::set<uint32_t> starts{0};
  for (const Labels* labels : {&info.objects, &info.groups, &info.materials}) {
    for (const Labels::Run& run : labels->runs()) starts.insert(run.first_triangle);
  }
  std::set<std::array<uint32_t, 3>> primitives;
  for (const uint32_t start : starts) {
    primitives.insert(
        {info.objects.name_of(start), info.groups.name_of(start), info.materials.name_of(start)});
  }
  return primitives.size();
}

}  // namespace

void complete_asset(const Input& input, const ReadOptions& options, size_t stored_vertices, MeshInfo& info) {
  // An STL's name and normals say nothing beyond its triangles.
  if (info.asset || input.format == &kStlFormat) return;
  if (input.format == &kPlyFormat && info.texcoords > 0) read_texture_of_ply(input, options, info);
  const size_t objects = info.objects.names().size();
  if (objects + info.groups.names().size() + info.materials.names().size() + info.texcoords + info.normals ==
      0)
    return;
  info.asset = {.nodes = greater<size_t>(objects, 1),
                .instances = greater<size_t>(objects, 1),
                .primitives = info.faces == 0 ? 0 : count_primitives(info),
                .stored_vertices = stored_vertices};
}

}  // namespace meshgauge
