#include "io/formats/gltf/layout.h"

#include <algorithm>

#include "io/formats/gltf/accessor.h"
#include "io/formats/gltf/container.h"
#include "io/formats/gltf/materials.h"
#include "io/formats/gltf/scene_instances.h"

namespace meshgauge::gltf {
namespace {

struct NotPlain : std::exception {};

void require(bool holds) {
  if (!holds) throw NotPlain();
}

class Planner {
 public:
  Planner(const Input& input, const ReadOptions& options)
      : instances_(input, options, layout_.info), document_(instances_.document()) {}

  GltfLayout plan() {
    require(instances_.center() == Vec3{});
    instances_.for_each_mesh([this](const ShownMesh& shown) { add_mesh(shown); });
    // On a GPU, a piece takes as long as thousands of triangles.
    constexpr size_t kFreePieces = 64;
    constexpr size_t kTrianglesPerPiece = 1000;
    const MeshSize& size = layout_.size;
    require(size.triangles > 0 && layout_.pieces.size() <= kFreePieces + size.triangles / kTrianglesPerPiece);
    layout_.info.faces = size.triangles;
    layout_.info.texcoords = size.texcoords;
    layout_.info.normals = size.normals;
    layout_.info.end_labels(size.triangles);
    leave_out_unused_ends();
    return std::move(layout_);
  }

 private:
  // A missing one has no records.
  GltfAccessor accessor(const Json& index, size_t width) {
    if (index.is_null()) return {};
    const Json& description = document_.item("accessors", index);
    const std::optional<Place> place = place_of(document_, index);
    if (!place) throw NotPlain();
    require(!description.contains("sparse") && place->width == width && place->run.count > 0);
    require(buffer_ == nullptr || buffer_ == place->buffer);
    buffer_ = place->buffer;
    begin_ = std::min(begin_, place->run.offset);
    end_ = std::max(end_, place->end());
    return {place->run, {{0, place->type}, normalization_of(description)}};
  }

  void add_mesh(const ShownMesh& shown) {
    MeshInfo& info = layout_.info;
    info.groups.begin(shown.group, layout_.size.triangles);
    info.objects.begin(shown.object, layout_.size.triangles);
    for (const Json& primitive : shown.primitives) {
      info.materials.begin(instances_.material_name(primitive), layout_.size.triangles);
      add_primitive(primitive, shown);
    }
  }

  void add_primitive(const Json& primitive, const ShownMesh& shown) {
    require(!instances_.shares_vertices(primitive) && shown.joints.empty() && !is_compressed(primitive) &&
            whole_member(primitive, "mode", kTriangles) == kTriangles);
    require(std::ranges::all_of(shown.weights, [](const Json& weight) { return weight == 0; }));
    GltfPiece piece{
        accessor(attribute_of(primitive, "POSITION"), 3), accessor(attribute_of(primitive, "NORMAL"), 3),
        accessor(attribute_of(primitive, "TEXCOORD_0"), 2), accessor(member(primitive, "indices"), 1),
        texcoord_range(document_, primitive, layout_.info.warnings)};
    const uint64_t vertices = piece.positions.run.count;
    for (const uint64_t count : {piece.normals.run.count, piece.texcoords.run.count}) {
      require(count == 0 || count == vertices);
    }
    require(vertices > 0 && piece.corners().count % 3 == 0);
    const GltfAccessor& indices = piece.indices;
    require(indices.values.normalization.largest == 0 &&
            (indices.run.count == 0 || indices.run.stride == size_of(indices.values.field.type)));
    constexpr size_t kMaxPieces = 100'000;
    require(layout_.pieces.size() + shown.placements.size() <= kMaxPieces);
    MeshSize& size = layout_.size;
    for (const Transform& placement : shown.placements) {
      piece.placement = placement;
      piece.before = size;
      layout_.pieces.push_back(piece);
      size.positions += vertices;
      size.faces = size.triangles += piece.corners().count / 3;
      size.texcoords += piece.texcoords.run.count;
      size.normals += piece.normals.run.count;
    }
  }

  // Textures are often most of a file, and needn't go to the GPU.
  void leave_out_unused_ends() {
    const std::optional<Source>& source = buffer_->source();
    if (!source) throw NotPlain();
    layout_.bytes = source->part(begin_, end_ - begin_);
    for (GltfPiece& piece : layout_.pieces) {
      for (GltfAccessor* each : {&piece.positions, &piece.normals, &piece.texcoords, &piece.indices}) {
        if (each->run.count > 0) each->run.offset -= begin_;
      }
    }
  }

  GltfLayout layout_;
  SceneInstances instances_;
  Document& document_;
  const Buffer* buffer_ = nullptr;
  uint64_t begin_ = UINT64_MAX;
  uint64_t end_ = 0;
};

// What the general reader would only do again: parse long JSON, or decompress.
bool is_worth_a_try(const Source& file) {
  constexpr uint64_t kShortJson = uint64_t{1} << 20;
  const Source json = split_container(file).json;
  return json.size() <= std::max(kShortJson, file.size() / 100) &&
         seems_plain(json.peek(0, json.size()), file.size());
}

}  // namespace

std::optional<PackedLayout> layout_of(const Input& input, const ReadOptions& options) {
  try {
    if (options.keep_colours || options.keep_all_channels || !is_worth_a_try(input.source))
      return std::nullopt;
    return Planner(input, options).plan();
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

bool seems_plain(std::string_view head, uint64_t /*file_bytes*/) {
  return head.find("_compression\"") == std::string_view::npos;
}

}  // namespace meshgauge::gltf
