#include "io/formats/gltf/primitive.h"

#include <draco/compression/decode.h>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <ranges>

#include "io/faults.h"
#include "io/formats/gltf/accessor.h"
#include "io/readers.h"
#include "io/text.h"

namespace meshgauge::gltf {
namespace {

constexpr const char* kRestartExtension = "KHR_mesh_primitive_restart";

const Json& draco_of(const Json& primitive) { return extension(primitive, "KHR_draco_mesh_compression"); }

// Such an accessor stands for zeros, but only an extension that supplies the data has a use for that.
void require_data(const Document& document, const Json& index, const char* what) {
  const Json& accessor = document.item("accessors", index);
  if (accessor.contains("bufferView") || accessor.contains("sparse")) return;
  throw Error(ErrorCode::kUnsupported,
              std::string("the ") + what + " of a primitive are in no buffer; they may need an extension");
}

}  // namespace

std::vector<const Json*> all_primitives(const Document& document) {
  std::vector<const Json*> all;
  for (const Json& mesh : document.list("meshes")) {
    for (const Json& primitive : member(mesh, "primitives")) all.push_back(&primitive);
  }
  return all;
}

bool is_compressed(const Json& primitive) { return !draco_of(primitive).is_null(); }

PrimitiveSize size_of_primitive(Document& document, const Json& primitive, bool shares_vertices) {
  const Json& positions = attribute_of(primitive, "POSITION");
  if (positions.is_null()) return {};
  const auto count = [&](const Json& accessor) {
    if (!is_compressed(primitive)) return checked_count(document, accessor);
    return whole_number(member(document.item("accessors", accessor), "count"), "an accessor's count");
  };
  uint64_t vertices = count(positions);
  const uint64_t indices = primitive.contains("indices") ? count(primitive["indices"]) : vertices;
  if (shares_vertices) vertices = std::min(vertices, indices);
  const uint64_t mode = whole_member(primitive, "mode", kTriangles);
  if (mode < kTriangles) return {vertices, 0};
  return {vertices, mode == kTriangles ? indices / 3 : indices};
}

Primitive::Primitive(Document& document, const Json& description, bool shares_vertices)
    : document_(document), description_(description) {
  const Json& positions = attribute_of(description, "POSITION");
  if (positions.is_null()) return;
  if (!member(draco_of(description), "attributes").contains("POSITION")) {
    require_data(document, positions, "positions");
  }
  if (is_compressed(description)) {
    decode_draco(draco_of(description));
    return;
  }
  stored_vertices_ = checked_count(document, positions);
  if (stored_vertices_ == 0) return;
  std::vector<uint32_t> indices = read_indices();
  if (shares_vertices && description.contains("indices")) select_vertices(indices);
  for (const auto run : std::views::split(indices, kNone)) assemble({run.begin(), run.end()});
}

Primitive::Primitive(Primitive&& other) noexcept = default;
Primitive::~Primitive() = default;

const std::vector<double>& Primitive::attribute(const std::string& name, size_t width) {
  const auto [entry, is_new] = attributes_.try_emplace(name);
  const Json& accessor = attribute_of(description_, name.c_str());
  if (!is_new || accessor.is_null()) return entry->second;
  const bool is_in_draco = draco_ && member(draco_of(description_), "attributes").contains(name);
  entry->second = is_in_draco ? draco_attribute(name, width) : read_by_vertex(accessor, width, name);
  return entry->second;
}

std::vector<double> Primitive::read_by_vertex(const Json& accessor, size_t width,
                                              const std::string& what) const {
  if (checked_count(document_, accessor) != stored_vertices_) {
    throw invalid("the " + what + " of a primitive doesn't have one value for each vertex");
  }
  return read_accessor(document_, accessor, width, selection_);
}

void Primitive::select_vertices(std::vector<uint32_t>& indices) {
  selection_ = indices;
  std::erase(selection_, kNone);
  std::ranges::sort(selection_);
  selection_.erase(std::ranges::unique(selection_).begin(), selection_.end());
  for (uint32_t& index : indices) {
    if (index != kNone) index = std::ranges::lower_bound(selection_, index) - selection_.begin();
  }
}

void Primitive::decode_draco(const Json& compression) {
  const std::string_view bytes = document_.view(member(compression, "bufferView")).bytes();
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) {
    throw Error(ErrorCode::kCorrupt,
                "the Draco data is damaged: " + printable(decoded.status().error_msg_string()));
  }
  draco_ = std::move(decoded).value();
  const size_t vertices = stored_vertices_ = draco_->num_points();
  for (draco::FaceIndex index(0); index < draco_->num_faces(); ++index) {
    const draco::Mesh::Face& face = draco_->face(index);
    triangles.push_back({checked_index(face[0].value(), vertices), checked_index(face[1].value(), vertices),
                         checked_index(face[2].value(), vertices)});
  }
}

std::vector<double> Primitive::draco_attribute(const std::string& name, size_t width) const {
  const uint64_t id = whole_number(draco_of(description_)["attributes"][name], "a Draco attribute");
  const draco::PointAttribute* attribute = draco_->GetAttributeByUniqueId(static_cast<uint32_t>(id));
  if (attribute == nullptr || attribute->num_components() != width) {
    throw invalid("the Draco data lacks its " + name);
  }
  std::vector<double> values(size_t{draco_->num_points()} * width);
  for (draco::PointIndex point(0); point < draco_->num_points(); ++point) {
    const draco::AttributeValueIndex value = attribute->mapped_index(point);
    if (value.value() >= attribute->size() ||
        !attribute->ConvertValue(value, &values[point.value() * width])) {
      throw Error(ErrorCode::kCorrupt, "the Draco data is damaged in its " + name);
    }
  }
  // The library normalises only what its own stream marks so; the accessor has the last word.
  if (!attribute->normalized()) {
    normalize_if_marked(document_.item("accessors", description_["attributes"][name]), values);
  }
  return values;
}

// The index that ends one strip, loop or fan and starts the next, if there is one.
std::optional<double> Primitive::restart_index() const {
  const uint64_t mode = whole_member(description_, "mode", kTriangles);
  const double largest = largest_value(document_.item("accessors", description_["indices"]));
  const bool names_a_vertex =
      largest < static_cast<double>(stored_vertices_) && !document_.uses(kRestartExtension);
  if (mode == kPoints || mode == kLines || mode == kTriangles || names_a_vertex) return std::nullopt;
  return largest;
}

std::vector<uint32_t> Primitive::read_indices() const {
  std::vector<uint32_t> indices;
  if (description_.contains("indices")) {
    require_data(document_, description_["indices"], "indices");
    const std::optional<double> restart = restart_index();
    for (const double index : read_accessor(document_, description_["indices"], 1)) {
      indices.push_back(index == restart ? kNone : checked_index(index, stored_vertices_));
    }
    if (restart && !document_.uses(kRestartExtension) && std::ranges::count(indices, kNone) > 0) {
      document_.warnings().add(
          {"primitive_restart",
           "the largest index of its type names no vertex, and was read as a new start"});
    }
  } else {
    indices.resize(stored_vertices_);
    std::iota(indices.begin(), indices.end(), 0);
  }
  return indices;
}

void Primitive::assemble(std::span<const uint32_t> indices) {
  const uint64_t mode = whole_member(description_, "mode", kTriangles);
  switch (mode) {
    case kPoints:
      points = indices.size();
      return;
    case kLines:
      lines = indices.size() / 2;
      return;
    case kLineLoop:
    case kLineStrip:
      lines += indices.empty() ? 0 : 1;
      return;
    case kTriangles:
      if (indices.size() % 3 != 0) {
        throw invalid("a list of triangles has an index count that is not a multiple of 3");
      }
      for (size_t at = 0; at < indices.size(); at += 3) {
        triangles.push_back({indices[at], indices[at + 1], indices[at + 2]});
      }
      return;
    case kTriangleStrip:
    case kTriangleFan:
      for (size_t step = 0; step + 2 < indices.size(); ++step) {
        triangles.push_back(mode == kTriangleStrip
                                ? strip_triangle(indices.data(), step)
                                : Triangle{indices[step + 1], indices[step + 2], indices[0]});
      }
      return;
    default:
      throw invalid(fmt::format("a primitive has the unknown mode {}", mode));
  }
}

}  // namespace meshgauge::gltf
