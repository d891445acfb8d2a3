#include "io/formats/gltf/primitive_rewriter.h"

#include "core/geometry/random.h"
#include "io/formats/gltf/accessor.h"
#include "io/write/record_writer.h"

namespace meshgauge {
namespace gltf {
namespace {

constexpr const char* kDraco = "KHR_draco_mesh_compression";

void note_number(const Json& value, std::set<size_t>& numbers) {
  if (value.is_number_unsigned()) numbers.insert(value.get<size_t>());
}

struct Uses {
  std::set<size_t> accessors;
  std::set<size_t> views;

  void add_accessors(const Json& by_name) {
    for (const Json& accessor : by_name) note_number(accessor, accessors);
  }

  void add_primitive(const Json& primitive) {
    note_number(member(primitive, "indices"), accessors);
    add_accessors(member(primitive, "attributes"));
    for (const Json& target : member(primitive, "targets")) add_accessors(target);
    note_number(member(extension(primitive, kDraco), "bufferView"), views);
  }

  void add_views_of(const Json& accessor) {
    const Json& sparse = member(accessor, "sparse");
    for (const Json* holder : {&accessor, &member(sparse, "indices"), &member(sparse, "values")})
      note_number(member(*holder, "bufferView"), views);
  }
};

void append_scalar(std::string& bytes, double value, Scalar type) {
  if (type == Scalar::kFloat32) return append_binary(bytes, static_cast<float>(value));
  const int64_t whole = std::llround(value);
  bytes.append(reinterpret_cast<const char*>(&whole), size_of(type));
}

}  // namespace

std::set<size_t> PrimitiveRewriter::apply(const PrimitiveEdits& edits) {
  find_free_slots(edits);
  std::set<size_t> uncopied = free_views_;
  const std::vector<const Json*> primitives = all_primitives(document_);
  uint32_t number = 0;
  bool keeps_draco = false;
  for (Json& mesh : glb_.root["meshes"]) {
    for (Json& primitive : mesh["primitives"]) {
      if (const auto found = edits.find(number); found != edits.end())
        rewrite(*primitives.at(number), found->second, primitive);
      keeps_draco = keeps_draco || is_compressed(primitive);
      ++number;
    }
  }
  for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
    if (keeps_draco || !document_.list(list).is_array()) continue;
    if (std::erase(glb_.root[list].get_ref<Json::array_t&>(), kDraco); glb_.root[list].empty())
      glb_.root.erase(list);
  }
  // The least that is valid.
  for (const size_t accessor : free_accessors_)
    glb_.root["accessors"][accessor] = {{"componentType", 5126}, {"count", 1}, {"type", "SCALAR"}};
  for (const size_t view : free_views_) glb_.root["bufferViews"][view] = {{"buffer", 0}, {"byteLength", 4}};
  return uncopied;
}

void PrimitiveRewriter::find_free_slots(const PrimitiveEdits& edits) {
  Uses edited;
  Uses kept;
  uint32_t number = 0;
  for (const Json* primitive : all_primitives(document_))
    (edits.contains(number++) ? edited : kept).add_primitive(*primitive);
  for (const Json& skin : document_.list("skins"))
    note_number(member(skin, "inverseBindMatrices"), kept.accessors);
  for (const Json& animation : document_.list("animations")) {
    for (const Json& sampler : member(animation, "samplers")) kept.add_accessors(sampler);
  }
  for (const Json& node : document_.list("nodes"))
    kept.add_accessors(member(extension(node, "EXT_mesh_gpu_instancing"), "attributes"));
  for (const Json& image : document_.list("images")) note_number(member(image, "bufferView"), kept.views);
  const Json& accessors = document_.list("accessors");
  for (size_t accessor = 0; accessor < accessors.size(); ++accessor) {
    const bool is_free = edited.accessors.contains(accessor) && !kept.accessors.contains(accessor);
    (is_free ? edited : kept).add_views_of(accessors[accessor]);
    if (is_free) free_accessors_.insert(accessor);
  }
  std::ranges::copy_if(edited.views, std::inserter(free_views_, free_views_.end()), [&](size_t view) {
    return view < document_.list("bufferViews").size() && !kept.views.contains(view);
  });
}

void PrimitiveRewriter::rewrite(const Json& description, std::span<const EditedTriangle> triangles,
                                Json& copy) {
  Primitive primitive(document_, description, true);
  std::vector<uint32_t> rows;
  std::vector<uint32_t> normal_rows;
  std::vector<uint32_t> indices;
  std::unordered_map<uint64_t, uint32_t> numbers;
  const auto row_at = [&](uint32_t corner) { return primitive.triangles.at(corner / 3)[corner % 3]; };
  for (const auto& [corners, normal_corners] : triangles) {
    for (uint32_t side = 0; side < 3; ++side) {
      const uint32_t row = row_at(corners[side]);
      const uint32_t normal_row =
          attribute_of(description, "NORMAL").is_null() ? row : row_at(normal_corners[side]);
      const auto [entry, is_new] = numbers.try_emplace(uint64_t{row} << 32 | normal_row, rows.size());
      indices.push_back(entry->second);
      if (!is_new) continue;
      rows.push_back(row);
      normal_rows.push_back(normal_row);
    }
  }
  const auto rewrite_attributes = [&](Json& by_name, bool is_target) {
    for (const auto& [name, index] : by_name.items()) {
      const Json& accessor = document_.item("accessors", index);
      const std::vector<double> values = is_target ? primitive.read_by_vertex(index, width_of(accessor), name)
                                                   : primitive.attribute(name, width_of(accessor));
      index = add_attribute(accessor, values, name == "NORMAL" || name == "TANGENT" ? normal_rows : rows,
                            name == "POSITION");
    }
  };
  rewrite_attributes(copy["attributes"], false);
  for (size_t target = 0; target < member(description, "targets").size(); ++target)
    rewrite_attributes(copy["targets"][target], true);

  const bool fits_short = rows.size() < UINT16_MAX;
  std::string bytes;
  for (const uint32_t index : indices)
    append_scalar(bytes, index, fits_short ? Scalar::kUint16 : Scalar::kUint32);
  copy["indices"] = add_accessor(
      {{"componentType", fits_short ? 5123 : 5125}, {"count", indices.size()}, {"type", "SCALAR"}},
      std::move(bytes), {{"target", 34963}});
  copy.erase("mode");
  if (is_compressed(copy) && copy["extensions"].erase(kDraco) > 0 && copy["extensions"].empty())
    copy.erase("extensions");
}

// It keeps its type, and so its exact values.
size_t PrimitiveRewriter::add_attribute(const Json& accessor, std::span<const double> values,
                                        std::span<const uint32_t> rows, bool has_bounds) {
  const Scalar type = component_type(accessor);
  const size_t width = width_of(accessor);
  const size_t stride = divide_up(width * size_of(type), 4) * 4;
  const double full = greater(normalization_of(accessor).largest, 1.0);
  std::vector<Range> ranges(width);
  std::string bytes;
  for (const uint32_t row : rows) {
    for (size_t column = 0; column < width; ++column) {
      const double value = values[row * width + column];
      const double stored = type == Scalar::kFloat32 ? static_cast<float>(value) : round(value * full);
      append_scalar(bytes, stored, type);
      ranges[column].add(stored);
    }
    bytes.resize(divide_up(bytes.size(), stride) * stride);
  }
  Json own = accessor;
  for (const char* name : {"byteOffset", "sparse", "min", "max"}) own.erase(name);
  own["count"] = rows.size();
  for (size_t column = 0; has_bounds && column < width; ++column) {
    own["min"].push_back(ranges[column].min);
    own["max"].push_back(ranges[column].max);
  }
  return add_accessor(std::move(own), std::move(bytes), {{"target", 34962}, {"byteStride", stride}});
}

size_t PrimitiveRewriter::add_accessor(Json accessor, std::string bytes, Json view) {
  const std::string& kept = bytes_.emplace_back(std::move(bytes));
  view.update({{"buffer", 0}, {"byteOffset", glb_.add_bytes(kept)}, {"byteLength", kept.size()}});
  const size_t of_view = take_slot("bufferViews", free_views_);
  glb_.root["bufferViews"][of_view] = std::move(view);
  accessor["bufferView"] = of_view;
  const size_t number = take_slot("accessors", free_accessors_);
  glb_.root["accessors"][number] = std::move(accessor);
  return number;
}

size_t PrimitiveRewriter::take_slot(const char* list, std::set<size_t>& free) {
  return free.empty() ? glb_.root[list].size() : free.extract(free.begin()).value();
}

}  // namespace gltf

std::map<uint32_t, std::vector<Vec3>> read_morph_offsets(const Input& input) {
  MeshInfo unused;
  gltf::Document document(input, {}, unused);
  std::map<uint32_t, std::vector<Vec3>> offsets;
  const std::vector<const gltf::Json*> all = gltf::all_primitives(document);
  for (uint32_t number = 0; number < all.size(); ++number) {
    const gltf::Json& targets = gltf::member(*all[number], "targets");
    if (targets.empty()) continue;
    gltf::Primitive primitive(document, *all[number], true);
    std::vector<Vec3> sums(primitive.vertex_count());
    uint64_t draw = 0;
    for (const gltf::Json& target : targets) {
      if (!target.contains("POSITION")) continue;
      const std::vector<double> own = primitive.read_by_vertex(target["POSITION"], 3, "morph target");
      // Each is turned its own way, so that no two cancel.
      const auto chance = [&] { return random_fraction(0, draw++) - 0.5; };
      const Axes turn = Axes::with_z(normalized({chance(), chance(), chance()}));
      for (size_t vertex = 0; vertex < sums.size(); ++vertex)
        sums[vertex] += turn(vector_from(&own[3 * vertex]));
    }
    const std::vector<double>& positions = primitive.attribute("POSITION", 3);
    const auto position_of = [&](size_t vertex) { return vector_from(&positions[3 * vertex]); };
    double area = 0;
    for (const auto [a, b, c] : primitive.triangles)
      area += Facet{position_of(a), position_of(b), position_of(c)}.area();
    for (const auto [a, b, c] : primitive.triangles) {
      for (const uint32_t vertex : {a, b, c})
        offsets[number].push_back(area > 0 ? sums[vertex] / sqrt(area) : Vec3{});
    }
  }
  return offsets;
}

}  // namespace meshgauge
