#include "io/formats/collada/controllers.h"

#include <fmt/format.h>

#include "io/formats/collada/transforms.h"
#include "io/head.h"
#include "io/scalar.h"
#include "io/scene/scene.h"
#include "io/text.h"

namespace meshgauge::collada {
namespace {

uint64_t stored_bytes(const Element& top) {
  uint64_t bytes = 0;
  for (std::vector<const Element*> unvisited{&top}; !unvisited.empty();) {
    const Element& element = *unvisited.back();
    unvisited.pop_back();
    bytes += sizeof(Element) + element.text.size();
    unvisited.insert(unvisited.end(), element.children.begin(), element.children.end());
  }
  return bytes;
}

const Element& input_of(const Element& holder, std::string_view semantic) {
  static const Element missing;
  for (const Element& input : holder.all("input")) {
    if (input["semantic"] == semantic) return input;
  }
  return missing;
}

// The <skin> and <morph> elements, from the outermost on. The last names the geometry.
std::vector<const Element*> deformers_of(const Document& document, const Element* controller, Line line) {
  constexpr size_t kMaxControllers = 8;
  std::vector<const Element*> deformers;
  while (controller != nullptr) {
    if (deformers.size() == kMaxControllers)
      throw Error(ErrorCode::kCorrupt, "the controllers form a cycle", line);
    deformers.push_back(&controller->child(controller->child("skin").exists() ? "skin" : "morph"));
    const std::string_view source = (*deformers.back())["source"];
    controller = document.find("geometry", source) == nullptr ? document.find("controller", source) : nullptr;
  }
  return deformers;
}

}  // namespace

const Element* Controllers::source_of(const Element& deformer, const Element& inputs,
                                      std::string_view semantic) const {
  return document_.find("source", input_of(inputs, semantic)["source"], &deformer);
}

std::vector<std::string_view> Controllers::names_in(const Element& source) {
  std::string_view text;
  for (const Element* array : source.children) {
    if (array->name.ends_with("_array")) text = array->text;
  }
  budget_.spend(stored_bytes(source));
  std::vector<std::string_view> names;
  for (; !(text = trim_front(text)).empty(); text.remove_prefix(names.back().size())) {
    names.push_back(first_word(text));
  }
  return names;
}

// A NORMALIZED morph's targets are whole shapes, and a RELATIVE one's are offsets.
void Controllers::morph(const Element& morph, const Element& base, HostMesh& mesh) {
  info_.unread.insert("morph targets");
  const Element* targets = source_of(morph, morph.child("targets"), "MORPH_TARGET");
  const Element* weights = source_of(morph, morph.child("targets"), "MORPH_WEIGHT");
  if (targets == nullptr || weights == nullptr) return;
  const std::vector<std::string_view> names = names_in(*targets);
  const Rows& shares = geometries_.rows_of(*weights);
  if (names.size() != shares.size()) {
    throw Error(ErrorCode::kCorrupt,
                fmt::format("a <morph> has {} targets, but {} weights", names.size(), shares.size()),
                morph.line);
  }
  const auto positions_of = [&](const Element& own) -> const Rows& {
    budget_.spend(sizeof(void*) * (own.children.size() + own.child("vertices").children.size()));
    return geometries_.rows_of(
        document_.target("source", input_of(own.child("vertices"), "POSITION"), "source", &own));
  };
  const bool is_relative = trimmed(morph["method"]) == "RELATIVE";
  const size_t vertices = positions_of(base).size();
  std::vector<Vec3> offsets(vertices);
  for (size_t at = 0; at < names.size(); ++at) {
    const double weight = shares.at(at, 0);
    if (weight == 0) continue;
    const Element* target = document_.find("geometry", names[at]);
    if (target == nullptr) {
      throw Error(ErrorCode::kBadIndex, "the file holds no morph target " + quote(names[at]), morph.line);
    }
    const Rows& shape = positions_of(target->child("mesh"));
    if (shape.size() != vertices) {
      throw Error(ErrorCode::kCorrupt,
                  fmt::format("the morph target {} has {} vertices, but its base has {}", quote(names[at]),
                              shape.size(), vertices),
                  target->line);
    }
    budget_.spend(vertices * sizeof(Vec3) + target->children.size() * sizeof(void*));
    for (size_t vertex = 0; vertex < vertices; ++vertex) {
      offsets[vertex] += (shape.vector(vertex) - (is_relative ? Vec3{} : mesh.positions[vertex])) * weight;
    }
  }
  scene::apply_morph(mesh, offsets);
}

// Where each joint takes the bound shape. Nothing for one that the scene lacks.
std::vector<std::optional<Joint>> Controllers::joints_of(const Element& skin, const Element& instance) {
  const Element* names = source_of(skin, skin.child("joints"), "JOINT");
  const Element* matrices = source_of(skin, skin.child("joints"), "INV_BIND_MATRIX");
  if (names == nullptr || matrices == nullptr) return {};
  const Rows& rows = geometries_.rows_of(*matrices);
  std::vector<std::optional<Joint>> joints;
  for (const std::string_view name : names_in(*names)) {
    budget_.spend(sizeof(Transform) + instance.children.size() * sizeof(void*));
    const size_t row = joints.size();
    std::optional<Joint>& joint = joints.emplace_back();
    if (row < rows.size() && rows.width() == 16) joint = joints_.find(name, instance);
    if (!joint) continue;
    std::array<double, 16> matrix{};
    for (size_t index = 0; index < matrix.size(); ++index) matrix[index] = rows.at(row, index);
    joint->world = joint->world * from_rows(matrix.data(), skin.line);
  }
  return joints;
}

// The joint -1 is the bound shape itself, and gets the number after the last.
std::vector<scene::Influence> Controllers::influences_of(const Element& skin, size_t joints,
                                                         size_t vertices) {
  const Element& list = skin.child("vertex_weights");
  const Element* weights = source_of(skin, list, "WEIGHT");
  if (weights == nullptr) return {};
  const Rows& rows = geometries_.rows_of(*weights);
  size_t stride = 1;
  for (const Element& input : list.all("input")) {
    stride = std::max(stride, document_.whole_attribute(input, "offset", 0) + 1);
  }
  const size_t joint_at = document_.whole_attribute(input_of(list, "JOINT"), "offset", 0);
  const size_t weight_at = document_.whole_attribute(input_of(list, "WEIGHT"), "offset", 0);
  const HostBuffer<double> counts = document_.numbers(list.child("vcount"));
  const HostBuffer<double> indices = document_.numbers(list.child("v"));
  std::span<const double> rest = indices;
  std::vector<scene::Influence> influences;
  for (uint32_t vertex = 0; vertex < std::min(vertices, counts.size()); ++vertex) {
    uint32_t count = as_index(counts[vertex], rest.size() / stride + 1);
    if (count == kNone) {
      throw Error(ErrorCode::kCorrupt, "the <vcount> of a skin counts more weights than its <v> holds",
                  list.line);
    }
    for (; count > 0; --count, rest = rest.subspan(stride)) {
      const uint32_t joint = rest[joint_at] == -1 ? joints : as_index(rest[joint_at], joints);
      const uint32_t row = as_index(rest[weight_at], rows.size());
      if (joint == kNone || row == kNone) {
        throw Error(ErrorCode::kBadIndex, "a skin names a joint or a weight that it doesn't hold", list.line);
      }
      if (rows.at(row, 0) != 0) influences.push_back({vertex, joint, rows.at(row, 0)});
    }
  }
  return influences;
}

void Controllers::bend(const Element& skin, const Element& instance, HostMesh& mesh, Controlled& result) {
  info_.unread.insert("skins");
  if (const Element& shape = skin.child("bind_shape_matrix"); shape.exists()) {
    result.transform = from_rows(document_.numbers(shape, 16).data(), shape.line) * result.transform;
  }
  std::vector<std::optional<Joint>> found = joints_of(skin, instance);
  const auto first = std::ranges::find_if(found, [](const auto& joint) { return joint.has_value(); });
  // A mesh that was exported without its skeleton stays as it was bound.
  if (first == found.end()) return;
  const Transform first_joint = (*first)->world * result.transform;
  result.has_joints_in_library = (*first)->is_in_library;
  const size_t vertices = mesh.positions.size();
  std::vector<scene::Influence> influences = influences_of(skin, found.size(), vertices);
  found.emplace_back(Joint{});
  if (std::erase_if(influences, [&](const scene::Influence& each) { return !found[each.joint]; }) > 0) {
    info_.warnings.add(scene::missing_joint_warning(skin.line));
  }
  // Copies of a vertex at a seam must add up their weights in one order, or they would no longer weld.
  std::ranges::sort(influences, {},
                    [](const scene::Influence& each) { return std::pair(each.vertex, each.joint); });
  std::vector<bool> is_weighted(vertices);
  for (const scene::Influence& each : influences) is_weighted[each.vertex] = true;
  if (std::ranges::any_of(mesh.triangles, [&](Triangle each) {
        return !is_weighted[each.a] || !is_weighted[each.b] || !is_weighted[each.c];
      })) {
    info_.warnings.add(scene::unweighted_vertex_warning(skin.line));
  }
  std::vector<Transform> joints;
  joints.reserve(found.size());
  for (const std::optional<Joint>& joint : found)
    joints.push_back(joint.value_or(Joint{}).world * result.transform);
  result.transform =
      scene::apply_skin(mesh, scene::blend_linearly(vertices, influences, joints, first_joint));
  result.follows_joints = true;
}

const Controlled& Controllers::of(const Element& instance, std::deque<scene::Geometry>& kept) {
  const Element& controller = document_.target("controller", instance, "url");
  std::vector<std::string_view> skeletons;
  for (const Element& skeleton : instance.all("skeleton")) skeletons.push_back(trimmed(skeleton.text));
  const auto [entry, is_new] = known_.try_emplace({&controller, std::move(skeletons)});
  Controlled& result = entry->second;
  if (!is_new) return result;
  const std::vector<const Element*> deformers = deformers_of(document_, &controller, instance.line);
  result.source = &document_.target("geometry", *deformers.back(), "source");
  const Element& mesh = result.source->child("mesh");
  if (!mesh.exists()) return result;
  budget_.spend(stored_bytes(mesh));
  result.geometry = &kept.emplace_back(geometries_.read(mesh, [&](HostMesh& own) {
    for (const Element* deformer : std::views::reverse(deformers)) {
      budget_.spend(stored_bytes(*deformer) + own.positions.size() * sizeof(Vec3));
      deformer->name == "skin" ? bend(*deformer, instance, own, result) : morph(*deformer, mesh, own);
    }
  }));
  return result;
}

}  // namespace meshgauge::collada
