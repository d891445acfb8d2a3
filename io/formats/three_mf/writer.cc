// A build item for each object, with a component for each of its groups and instances. Meshes of a 3MF share
// no vertices, so where names would cut through a surface, they go instead.
#include "io/write/writer.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "io/bytes/archive/zip_writer.h"
#include "io/formats/three_mf/model.h"
#include "io/text.h"
#include "io/wording.h"
#include "io/write/instances.h"
#include "mesh/units.h"

namespace meshgauge {
namespace {

constexpr std::string_view kDeclaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
constexpr std::string_view kContentTypes =
    R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>
)";
constexpr std::string_view kRelationships =
    R"(<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Target="/3D/3dmodel.model" Id="rel0" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>
)";

constexpr uint32_t kMaterialsId = 1;
constexpr uint32_t kColoursId = 2;

std::string without_controls(std::string_view name) {
  std::string text = as_utf8(name);
  std::ranges::replace_if(text, [](char letter) { return static_cast<uint8_t>(letter) < ' '; }, '_');
  return text;
}

std::string name_attribute(std::string_view name) {
  return name.empty() ? "" : fmt::format(R"( name="{}")", xml_text(without_controls(name)));
}

std::string colour_text(std::array<uint8_t, 4> levels) {
  return fmt::format("#{:02X}", fmt::join(std::span(levels).first(levels[3] == UINT8_MAX ? 3 : 4), ""));
}

struct MeshKey {
  uint32_t group;
  uint32_t instance;

  auto operator<=>(const MeshKey&) const = default;
};

// The triangles of each mesh, by object.
using Layout = std::map<uint32_t, std::map<MeshKey, std::vector<uint32_t>>>;

// Nothing if two meshes would share a vertex.
std::optional<Layout> lay_out(const OutgoingMesh& mesh, const Instances& instances, Contents names) {
  Layout layout;
  std::vector<const void*> owners(names == 0 ? 0 : mesh.mesh.positions.size());
  for (const auto& [run, instance] : instances.runs()) {
    std::vector<uint32_t>* own = nullptr;
    for (auto index = static_cast<uint32_t>(run.first); index < run.end; ++index) {
      const Triangle triangle = mesh.mesh.triangles[index];
      if (triangle.collapsed()) continue;  // The standard forbids it.
      if (own == nullptr) {
        own = &layout[(names & content::kObjectNames) != 0 ? run.naming.object : kNone]
                     [{(names & content::kGroupNames) != 0 ? run.naming.group : kNone, instance}];
      }
      own->push_back(index);
      for (uint32_t side = 0; side < 3 && names != 0; ++side) {
        const void* earlier = std::exchange(owners[triangle[side]], own);
        if (earlier != nullptr && earlier != own) return std::nullopt;
      }
    }
  }
  return layout;
}

class ModelWriter {
 public:
  ModelWriter(const OutgoingMesh& mesh, PieceWriter& out)
      : mesh_(mesh), instances_(mesh, false), out_(out), numbers_(mesh.mesh.positions.size(), kNone) {}

  Contents write() {
    const Layout layout = choose_layout();
    if (layout.empty()) throw Error(ErrorCode::kEmpty, "every triangle is collapsed, so a 3MF can hold none");
    choose_unit();
    out_.write(fmt::format(R"({}<model unit="{}" xml:lang="en-US" )"
                           R"(xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" )"
                           R"(xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02">)"
                           "\n<resources>\n",
                           kDeclaration, three_mf::kUnitWords.at(static_cast<size_t>(unit_))));
    write_colours();
    write_materials();
    for (const auto& [object, meshes] : layout) {
      for (const auto& [key, triangles] : meshes) originals_[key] = &triangles;
    }
    std::string build;
    for (const auto& [object, groups] : layout) {
      build += fmt::format("<item objectid=\"{}\"{}/>\n", write_object(object, groups), transform_);
    }
    out_.write("</resources>\n<build>\n" + build + "</build>\n</model>\n");
    return lost_ | instances_.lost();
  }

 private:
  Layout choose_layout() {
    using namespace content;
    for (const Labels* labels : {&mesh_.info.objects, &mesh_.info.groups, &mesh_.info.materials}) {
      lost_ |= respelling(*labels, without_controls);
    }
    if (std::ranges::any_of(mesh_.mesh.triangles, &Triangle::collapsed)) lost_ |= kCollapsedTriangles;
    if (auto layout = lay_out(mesh_, instances_, kObjectNames | kGroupNames)) return std::move(*layout);
    instances_ = Instances(mesh_);
    if (auto layout = lay_out(mesh_, instances_, kObjectNames | kGroupNames)) return std::move(*layout);
    lost_ |= kGroupNames;
    if (auto layout = lay_out(mesh_, instances_, kObjectNames)) return std::move(*layout);
    lost_ |= kObjectNames;
    return *lay_out(mesh_, instances_, 0);
  }

  // One that isn't known counts as mm, as in a slicer. One that has no word becomes a scale.
  void choose_unit() {
    const double metres = mesh_.info.unit.value_or(metres_in(unit_));
    unit_ = unit_of(metres).value_or(unit_);
    if (metres == metres_in(unit_)) return;
    transform_ = fmt::format(R"( transform="{0} 0 0 0 {0} 0 0 0 {0} 0 0 0")", metres / metres_in(unit_));
  }

  uint32_t colour_key(uint32_t corner) const { return bits_as<uint32_t>(mesh_.colour_at(corner).levels()); }

  void write_colours() {
    std::string text;
    for (size_t triangle = 0; triangle < mesh_.mesh.triangles.size(); ++triangle) {
      if (!mesh_.is_painted(triangle)) continue;
      if (mesh_.run_of(triangle).naming.material != kNone) lost_ |= content::kMaterialNames;
      for (uint32_t side = 0; side < 3; ++side) {
        const uint32_t corner = corner_of(triangle, side);
        if (!colour_numbers_.try_emplace(colour_key(corner), colour_numbers_.size()).second) continue;
        text += fmt::format("<m:color color=\"{}\"/>\n", colour_text(mesh_.colour_at(corner).levels()));
      }
    }
    if (!text.empty())
      out_.write(fmt::format("<m:colorgroup id=\"{}\">\n{}</m:colorgroup>\n", kColoursId, text));
  }

  // An object with any property needs one for all its triangles, so the last material is for those without.
  void write_materials() {
    const auto count = static_cast<uint32_t>(mesh_.info.materials.names().size());
    has_properties_ = count > 0 || !colour_numbers_.empty();
    if (!has_properties_) return;
    const bool needs_plain =
        std::ranges::any_of(mesh_.runs(), [](const NamedRun& run) { return run.naming.material == kNone; });
    std::string text = fmt::format("<basematerials id=\"{}\">\n", kMaterialsId);
    for (uint32_t number = 0; number < count + (needs_plain ? 1 : 0); ++number) {
      const Rgba colour = mesh_.material(number < count ? number : kNone).colour.value_or(Rgba());
      text += fmt::format("<base{} displaycolor=\"{}\"/>\n",
                          name_attribute(number < count ? name_in(mesh_.info.materials, number) : "default"),
                          colour_text(colour.levels()));
    }
    out_.write(text + "</basematerials>\n");
  }

  size_t material_of(size_t triangle) const {
    return lesser<size_t>(mesh_.run_of(triangle).naming.material, mesh_.info.materials.names().size());
  }

  // Returns its id.
  uint32_t write_object(uint32_t object, const Layout::mapped_type& groups) {
    const std::string_view name = name_in(mesh_.info.objects, object);
    const auto& [first_group, first_triangles] = *groups.begin();
    const std::string_view first_name = name_in(mesh_.info.groups, first_group.group);
    if (groups.size() == 1 && first_group.instance == kNone &&
        (name.empty() || first_name.empty() || name == first_name)) {
      return write_mesh(name.empty() ? first_name : name, first_triangles);
    }
    std::string components;
    for (const auto& [key, triangles] : groups) components += write_component(key, triangles);
    out_.write(fmt::format("<object id=\"{}\" type=\"model\"{}>\n<components>\n{}</components>\n</object>\n",
                           ++last_id_, name_attribute(name), components));
    return last_id_;
  }

  // Writes its mesh, unless that is written already, and returns the element that places it.
  std::string write_component(MeshKey key, std::span<const uint32_t> triangles) {
    const std::string_view name = name_in(mesh_.info.groups, key.group);
    if (key.instance == kNone)
      return fmt::format("<component objectid=\"{}\"/>\n", write_mesh(name, triangles));
    const Instances::Copy* copy = instances_.copy(key.instance);
    if (copy != nullptr) key.instance = copy->original;
    const auto [id, is_new] = ids_of_originals_.try_emplace(key);
    if (is_new) id->second = write_mesh(name, *originals_.at(key));
    const auto [x, y, z, origin] = copy == nullptr ? Transform() : copy->transform;
    std::vector<double> numbers;
    for (const Vec3 row : {x, y, z, origin}) numbers.insert(numbers.end(), {row.x, row.y, row.z});
    return fmt::format("<component objectid=\"{}\" transform=\"{}\"/>\n", id->second,
                       fmt::join(numbers, " "));
  }

  // A large mesh mostly uses a whole range of vertices, and then they need no sorting.
  static void put_in_order(std::vector<uint32_t>& vertices) {
    const auto [least, greatest] = std::ranges::minmax(vertices);
    if (greatest - least + 1 == vertices.size()) {
      std::iota(vertices.begin(), vertices.end(), least);
    } else {
      std::ranges::sort(vertices);
    }
  }

  uint32_t write_mesh(std::string_view name, std::span<const uint32_t> triangles) {
    std::vector<uint32_t> vertices;
    for (const uint32_t triangle : triangles) {
      for (uint32_t side = 0; side < 3; ++side) {
        const uint32_t vertex = mesh_.vertex_at(corner_of(triangle, side));
        if (std::exchange(numbers_[vertex], 0) == kNone) vertices.push_back(vertex);
      }
    }
    put_in_order(vertices);
    for (uint32_t number = 0; number < vertices.size(); ++number) numbers_[vertices[number]] = number;

    const size_t usual = material_of(triangles[0]);
    const std::string property = fmt::format(R"( pid="{}" pindex="{}")", kMaterialsId, usual);
    out_.write(fmt::format("<object id=\"{}\" type=\"model\"{}{}>\n<mesh>\n<vertices>\n", ++last_id_,
                           name_attribute(name), has_properties_ ? property : ""));
    out_.write_rows(vertices.size(), [&](std::string& text, size_t number) {
      const Vec3 position = mesh_.mesh.positions[vertices[number]];
      append_number(text += "<vertex x=\"", position.x);
      append_number(text += "\" y=\"", position.y);
      append_number(text += "\" z=\"", position.z);
      text += "\"/>\n";
    });
    out_.write("</vertices>\n<triangles>\n");
    out_.write_rows(triangles.size(),
                    [&](std::string& text, size_t number) { add_triangle(text, triangles[number], usual); });
    out_.write("</triangles>\n</mesh>\n</object>\n");
    return last_id_;
  }

  void add_triangle(std::string& text, uint32_t triangle, size_t usual_material) const {
    const auto [a, b, c] = mesh_.mesh.triangles[triangle];
    append_integer(text += "<triangle v1=\"", numbers_[a]);
    append_integer(text += "\" v2=\"", numbers_[b]);
    append_integer(text += "\" v3=\"", numbers_[c]);
    if (mesh_.is_painted(triangle)) {
      const auto colour = [&](uint32_t side) {
        return colour_numbers_.at(colour_key(corner_of(triangle, side)));
      };
      text +=
          fmt::format(R"(" pid="{}" p1="{}" p2="{}" p3="{})", kColoursId, colour(0), colour(1), colour(2));
    } else if (has_properties_ && material_of(triangle) != usual_material) {
      text += fmt::format(R"(" pid="{}" p1="{})", kMaterialsId, material_of(triangle));
    }
    text += "\"/>\n";
  }

  const OutgoingMesh& mesh_;
  Instances instances_;
  PieceWriter& out_;
  std::map<MeshKey, const std::vector<uint32_t>*> originals_;
  std::map<MeshKey, uint32_t> ids_of_originals_;
  std::vector<uint32_t> numbers_;  // Of each vertex, within the one mesh that has it.
  std::unordered_map<uint32_t, size_t> colour_numbers_;
  bool has_properties_ = false;
  Unit unit_ = Unit::kMillimetre;
  std::string transform_;
  uint32_t last_id_ = kColoursId;
  Contents lost_ =
      content::kUvs | content::kNormals | content::kEmission | content::kTextures | content::kUnusedVertices;
};

}  // namespace

Contents write_three_mf(const OutgoingMesh& mesh, const WriteOptions& /*options*/, PieceWriter& out) {
  ZipWriter zip(out);
  const auto add_xml = [&](std::string_view name, std::string_view text) {
    zip.add(name, [&](PieceWriter& part) { part.write(std::string(kDeclaration).append(text)); });
  };
  add_xml("[Content_Types].xml", kContentTypes);
  add_xml("_rels/.rels", kRelationships);
  Contents lost = 0;
  zip.add("3D/3dmodel.model", [&](PieceWriter& part) { lost = ModelWriter(mesh, part).write(); });
  zip.finish();
  return lost;
}

}  // namespace meshgauge
