#include "io/formats/fbx/deformers.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/formats/fbx/dual_quaternion.h"
#include "io/formats/fbx/properties.h"
#include "io/scalar.h"
#include "io/scene/scene.h"

namespace meshgauge::fbx {
namespace {

uint64_t stored_bytes(const Record& record) {
  uint64_t bytes = sizeof(Record) + record.values.size();
  for (const Record& child : record.children) bytes += stored_bytes(child);
  return bytes;
}

// Blender writes it only as a record of its own.
double percent_of(const Document& document, const Record& channel) {
  const double percent =
      Properties(document, channel)
          .number("DeformPercent", document.values(channel.child("DeformPercent"))[0].number.value_or(0));
  if (is_finite(percent)) return percent;
  throw Error(ErrorCode::kBadNumber, "a DeformPercent is NaN or infinite", document.line_of(channel));
}

std::optional<Transform> matrix_of(const Document& document, const Record& matrix) {
  if (!matrix.exists()) return std::nullopt;
  const HostBuffer<double> numbers = document.numbers(matrix);
  if (numbers.size() != 16) {
    throw Error(ErrorCode::kCorrupt,
                fmt::format("a skin's {} has {} numbers, not 16", matrix.name, numbers.size()),
                document.line_of(matrix));
  }
  const Transform transform{vector_from(numbers.data()), vector_from(&numbers[4]), vector_from(&numbers[8]),
                            vector_from(&numbers[12])};
  return scene::has_vanished(transform) ? std::nullopt : std::optional(transform);
}

}  // namespace

std::vector<const Object*> Deformers::attached_to(const Object& holder, std::string_view type,
                                                  std::string_view kind) {
  budget_.spend(holder.attached.size() * sizeof(void*));
  std::vector<const Object*> found;
  for (const Object* each : holder.all(type, kind)) {
    budget_.spend(stored_bytes(*each->record));
    found.push_back(each);
  }
  return found;
}

// The vertices that a deformer lists, each with its row among so many `values`.
std::vector<Deformers::Entry> Deformers::entries_of(const Record& deformer, size_t values, size_t width,
                                                    size_t vertices) {
  const HostBuffer<double> indices = document_.numbers(deformer.child("Indexes"));
  if (indices.size() * width != values) {
    throw Error(ErrorCode::kCorrupt,
                fmt::format("a skin or blend shape lists {} vertices, but has {} numbers for them",
                            indices.size(), values),
                document_.line_of(deformer));
  }
  budget_.spend(indices.size() * sizeof(Entry));
  std::vector<Entry> entries;
  for (size_t row = 0; row < indices.size(); ++row) {
    if (const uint32_t vertex = as_index(indices[row], vertices); vertex != kNone) {
      entries.push_back({vertex, row});
    } else if (!info_.warnings.repeat("ignored_element")) {
      info_.warnings.add({"ignored_element",
                          "a skin or blend shape names a vertex that its mesh doesn't have",
                          document_.line_of(deformer)});
    }
  }
  return entries;
}

// `percents` count only if there is one for each of the shape's vertices.
void Deformers::add_shape(const Record& shape, double weight, std::span<const double> percents,
                          std::span<Vec3> offsets) {
  if (weight == 0) return;
  const HostBuffer<double> own = document_.numbers(shape.child("Vertices"));
  for (const auto [vertex, row] : entries_of(shape, own.size(), 3, offsets.size())) {
    const double share = 3 * percents.size() == own.size() ? percents[row] / 100 : 1;
    offsets[vertex] += vector_from(&own[3 * row]) * (weight * share);
  }
}

// A channel goes from the plain mesh through its in-between shapes, each of which is reached at its
// FullWeight. Beyond the ends it goes straight on.
void Deformers::add_channel(const Object& channel, std::span<Vec3> offsets) {
  const double percent = percent_of(document_, *channel.record);
  if (percent == 0) return;
  const std::vector<const Object*> shapes = attached_to(channel, "Geometry", "Shape");
  if (shapes.empty()) return;
  const HostBuffer<double> full = document_.numbers(channel.record->child("FullWeights"));
  if (!std::ranges::all_of(full, [](double each) { return is_finite(each); })) {
    throw Error(ErrorCode::kBadNumber, "a FullWeight is NaN or infinite", document_.line_of(*channel.record));
  }
  // Blender has one shape, and uses the list to weigh its vertices.
  if (shapes.size() == 1 && full.size() > 1)
    return add_shape(*shapes[0]->record, percent / 100, full, offsets);
  struct Key {
    double percent;
    const Record* shape;
  };
  std::vector<Key> keys{{0, nullptr}};
  for (size_t at = 0; at < shapes.size(); ++at)
    keys.push_back({at < full.size() ? full[at] : 100, shapes[at]->record});
  std::ranges::stable_sort(keys, {}, &Key::percent);
  const auto next = std::ranges::upper_bound(keys.begin() + 1, keys.end() - 1, percent, {}, &Key::percent);
  const Key& previous = next[-1];
  const double span = next->percent - previous.percent;
  const double along = span == 0 ? 1 : (percent - previous.percent) / span;
  if (previous.shape != nullptr) add_shape(*previous.shape, 1 - along, {}, offsets);
  if (next->shape != nullptr) add_shape(*next->shape, along, {}, offsets);
}

void Deformers::morph(const Object& geometry, HostMesh& mesh) {
  const std::vector<const Object*> deformers = attached_to(geometry, "Deformer", "BlendShape");
  if (deformers.empty() && !geometry.record->child("Shape").exists()) return;
  info_.unread.insert("morph targets");
  std::vector<Vec3> offsets(mesh.positions.size());
  for (const Object* deformer : deformers) {
    for (const Object* channel : attached_to(*deformer, "Deformer", "BlendShapeChannel")) {
      add_channel(*channel, offsets);
    }
  }
  // Before version 7.2 a mesh holds its shapes itself, and has a property of each one's name.
  const Properties percents(document_, *geometry.record);
  for (const Record& shape : geometry.record->all("Shape")) {
    add_shape(shape, percents.number(document_.values(shape)[0].text, 0) / 100, {}, offsets);
  }
  scene::apply_morph(mesh, offsets);
}

// A cluster's Transform leads from the mesh's node to the bone, and its TransformLink from the bone to the
// world, as they were bound.
Transform Deformers::joint_of(const Record& cluster, const Object& bone, const Object& node) const {
  if (const std::optional<Transform> to_bone = matrix_of(document_, cluster.child("Transform"))) {
    return bone.world * *to_bone * node.geometric;
  }
  const std::optional<Transform> bound = matrix_of(document_, cluster.child("TransformLink"));
  const std::optional<Transform> to_bone = bound ? scene::inverse_of(*bound) : std::nullopt;
  return to_bone ? bone.world * *to_bone * node.mesh_to_world() : node.mesh_to_world();
}

// Empty for a linear skin.
std::vector<double> Deformers::dual_quaternion_shares(const Record& skin, size_t vertices) {
  const std::string type = document_.values(skin.child("SkinningType"))[0].text;
  if (type != "DualQuaternion" && type != "Blend") return {};
  std::vector<double> shares(vertices, type == "Blend" ? 0 : 1);
  const HostBuffer<double> listed = document_.numbers(skin.child("BlendWeights"));
  if (listed.empty()) return shares;
  for (const auto [vertex, row] : entries_of(skin, listed.size(), 1, vertices)) shares[vertex] = listed[row];
  return shares;
}

std::optional<Transform> Deformers::bend(const Object& skin, const Object& node, HostMesh& mesh) {
  const size_t vertices = mesh.positions.size();
  std::vector<Transform> joints;
  std::vector<scene::Influence> influences;
  for (const Object* cluster : attached_to(skin, "Deformer", "Cluster")) {
    const HostBuffer<double> weights = document_.numbers(cluster->record->child("Weights"));
    if (weights.empty()) continue;
    budget_.spend(cluster->attached.size() * sizeof(void*));
    const auto bone = std::ranges::find_if(cluster->attached, &Object::is_node);
    if (bone == cluster->attached.end()) {
      info_.warnings.add(scene::missing_joint_warning({}));
      continue;
    }
    for (const auto [vertex, row] : entries_of(*cluster->record, weights.size(), 1, vertices)) {
      influences.push_back({vertex, static_cast<uint32_t>(joints.size()), weights[row]});
    }
    joints.push_back(joint_of(*cluster->record, **bone, node));
  }
  if (influences.empty()) return std::nullopt;
  // A skin may cover only a part of its mesh. The rest stays with the node.
  std::vector<Transform> blends = scene::blend_linearly(vertices, influences, joints, node.mesh_to_world());
  if (const std::vector<double> shares = dual_quaternion_shares(*skin.record, vertices); !shares.empty()) {
    mix_in_dual_quaternions(influences, joints, shares, blends);
  }
  return scene::apply_skin(mesh, blends);
}

std::optional<Transform> Deformers::apply(const Object& geometry, const Object& node, HostMesh& mesh) {
  morph(geometry, mesh);
  // In version 6 the skin is attached to the node.
  for (const Object* holder : {&geometry, &node}) {
    const std::vector<const Object*> skins = attached_to(*holder, "Deformer", "Skin");
    if (skins.empty()) continue;
    info_.unread.insert("skins");
    return bend(*skins[0], node, mesh);
  }
  return std::nullopt;
}

}  // namespace meshgauge::fbx
