#include "io/formats/fbx/geometry.h"

#include <fmt/format.h>

#include "core/limits.h"
#include "io/faults.h"

namespace meshgauge::fbx {
namespace {

// Where a corner is in the mesh's lists.
struct Site {
  size_t corner = 0;
  size_t polygon = 0;
  size_t vertex = 0;
};

// One kind of value, given for each corner, polygon or vertex, or once; directly or through indices.
class Layer {
 public:
  Layer(const Document& document, const Record& element, const char* values_name, const char* indices_name,
        size_t width)
      : values_(document.numbers(element.child(values_name))), width_(width) {
    const std::string mapping = document.values(element.child("MappingInformationType"))[0].text;
    if (mapping == "ByPolygonVertex") key_ = &Site::corner;
    if (mapping == "ByPolygon") key_ = &Site::polygon;
    if (mapping.starts_with("ByVert") || mapping == "ByControlPoint") key_ = &Site::vertex;
    if (key_ == nullptr && mapping != "AllSame") values_.clear();
    if (document.values(element.child("ReferenceInformationType"))[0].text.starts_with("Index")) {
      indices_ = document.numbers(element.child(indices_name));
    }
  }

  size_t size() const { return values_.size() / width_; }
  const double* row(size_t number) const { return &values_[number * width_]; }

  // kNone if it has no value there.
  uint32_t row_at(const Site& site) {
    if (size() == 0) return kNone;
    const size_t key = key_ == nullptr ? 0 : site.*key_;
    double index = static_cast<double>(key);
    if (!indices_.empty()) index = key < indices_.size() ? indices_[key] : kInfinity;
    const uint32_t found = as_index(index, size());
    // -1 is the usual way to say that a corner has none.
    faults += found == kNone && index != -1 ? 1 : 0;
    return found;
  }

  uint64_t faults = 0;

 private:
  HostBuffer<double> values_;
  HostBuffer<double> indices_;
  size_t width_;
  size_t Site::* key_ = nullptr;
};

void read_positions(const Document& document, const Record& vertices, HostBuffer<Vec3>& positions) {
  const HostBuffer<double> numbers = document.numbers(vertices);
  if (numbers.size() % 3 != 0) {
    throw Error(ErrorCode::kCorrupt,
                fmt::format("a mesh has {} coordinates, which is not a multiple of 3{}", numbers.size(),
                            document.may_have_decimal_commas(vertices) ? kDecimalCommaHint : ""),
                document.line_of(vertices));
  }
  check_limit(numbers.size() / 3, limits::kInstancedElements, "vertices");
  for (size_t at = 0; at < numbers.size(); at += 3) {
    const Vec3 position = vector_from(&numbers[at]);
    if (!is_in_range(position)) {
      throw position_out_of_range(fmt::format("vertex {}", at / 3), position, document.line_of(vertices));
    }
    positions.push_back(position);
  }
}

// Decimal commas split each number in two. Where arrays have no count, that shows only in whole coordinates
// that go on after the last vertex that a face uses.
void check_for_decimal_commas(const Document& document, const Record& vertices, size_t held, size_t used) {
  if (used == 0 || used == held || !document.may_have_decimal_commas(vertices)) return;
  throw Error(ErrorCode::kBadNumber,
              fmt::format("a mesh has {} vertices in whole numbers, but its faces use only the first {}{}",
                          held, used, kDecimalCommaHint),
              document.line_of(vertices));
}

}  // namespace

scene::Geometry read_geometry(const Document& document, const Record& mesh, bool keep_colours,
                              Warnings& warnings) {
  scene::Geometry geometry;
  HostMesh& own = geometry.mesh;
  read_positions(document, mesh.child("Vertices"), own.positions);
  Layer normals(document, mesh.child("LayerElementNormal"), "Normals", "NormalsIndex", 3);
  Layer texcoords(document, mesh.child("LayerElementUV"), "UV", "UVIndex", 2);
  Layer colours(document, mesh.child(keep_colours ? "LayerElementColor" : "None"), "Colors", "ColorIndex", 4);
  Layer materials(document, mesh.child("LayerElementMaterial"), "Materials", "None", 1);
  for (size_t row = 0; row < normals.size(); ++row)
    own.normals.values.push_back(vector_from(normals.row(row)));
  for (size_t row = 0; row < texcoords.size(); ++row) {
    own.texcoords.values.push_back({texcoords.row(row)[0], texcoords.row(row)[1]});
  }

  const Record& list = mesh.child("PolygonVertexIndex");
  std::vector<scene::Corner> corners;
  Site site;
  size_t used = 0;
  std::optional<uint32_t> slot;
  // A polygon's last index has all its bits flipped.
  for (const double index : document.numbers(list)) {
    const double vertex = index < 0 ? -index - 1 : index;
    site.vertex = as_index(vertex, own.positions.size());
    if (site.vertex == kNone) throw index_out_of_range(vertex, own.positions.size(), document.line_of(list));
    used = greater(used, site.vertex + 1);
    corners.push_back({static_cast<uint32_t>(site.vertex), texcoords.row_at(site), normals.row_at(site)});
    if (const uint32_t row = colours.row_at(site); row != kNone) {
      // Only a material is transparent. The fourth number is often 0, or a mask for a game's shader.
      corners.back().colour = Rgba::from_levels(vector_from(colours.row(row)), 1);
    }
    if (index < 0) {
      const uint32_t row = materials.row_at(site);
      const uint32_t number = row == kNone ? 0 : as_index(*materials.row(row), kNone);
      if (std::exchange(slot, number) != number) {
        own.info.materials.begin(fmt::to_string(number), own.triangles.size());
      }
      geometry.add_face(corners);
      corners.clear();
      ++site.polygon;
    }
    ++site.corner;
  }
  if (!corners.empty()) {
    throw Error(ErrorCode::kCorrupt, "the last polygon of a mesh has no end", document.line_of(list));
  }
  check_for_decimal_commas(document, mesh.child("Vertices"), own.positions.size(), used);
  if (normals.faults > 0) {
    warnings.add(
        {"missing_normal", "a corner names a normal that the file doesn't hold", {}, normals.faults});
  }
  if (texcoords.faults > 0) {
    warnings.add({"missing_texcoord",
                  "a corner names a texture coordinate that the file doesn't hold",
                  {},
                  texcoords.faults});
  }
  geometry.finish();
  return geometry;
}

}  // namespace meshgauge::fbx
