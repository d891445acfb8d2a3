// Turns what an OBJ reader counted into a MeshInfo.
#include <vector>

#include "io/formats/obj/materials.h"
#include "io/lines/read.h"

namespace meshgauge {

bool lines::describe(const ObjLayout& /*layout*/, const Tally& tally, const Input& input,
                     const ReadOptions& options, MeshInfo& info) {
  std::string_view names = tally.names;
  std::vector<obj::LibraryLine> libraries;
  for (const NameRecord& record : tally.records) {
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
  describe_counts(tally.counts, info);
  obj::read_material_libraries(libraries, input, options, info);
  return true;
}

}  // namespace meshgauge
