#include "io/obj/describe.h"

#include <vector>

namespace meshgauge::obj {

void check_limits(const Counts& counts) {
  check_limit(counts.positions, limits::kVertices, "vertices");
  check_limit(counts.texcoords, limits::kVertices, "texture coordinates");
  check_limit(counts.normals, limits::kVertices, "normals");
  check_limit(counts.triangles, limits::kTriangles, "triangles");
}

void describe(const Counts& counts, std::span<const NameRecord> records, std::string_view names,
              const Input& input, const ReadOptions& options, MeshInfo& info) {
  info.faces = counts.faces;
  info.texcoords = counts.texcoords;
  info.normals = counts.normals;
  info.lines = counts.polylines;
  info.points = counts.points;
  std::vector<LibraryLine> libraries;
  for (const NameRecord& record : records) {
    const std::string_view name = names.substr(0, record.length);
    names.remove_prefix(record.length);
    switch (record.kind) {
      case NameKind::kObject:
        info.objects.begin(name, record.first_triangle);
        break;
      case NameKind::kGroup:
        info.groups.begin(name, record.first_triangle);
        break;
      case NameKind::kMaterial:
        info.materials.begin(name, record.first_triangle);
        break;
      case NameKind::kLibrary:
        libraries.push_back({name, record.line});
        break;
    }
  }
  info.end_labels(counts.triangles);
  read_material_libraries(libraries, input, options, info);
}

}  // namespace meshgauge::obj
