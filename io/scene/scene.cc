#include "io/scene/scene.h"

#include "core/limits.h"
#include "core/machine.h"
#include "io/readers.h"
#include "io/text.h"

namespace meshgauge::scene {
namespace {

// Of a node with all below it. They are reals, since a few nodes can place more than an integer holds.
struct Size {
  double nodes = 0;
  double positions = 0;
  double triangles = 0;
  double texcoords = 0;
  double normals = 0;

  void add_own(const Node& node) {
    ++nodes;
    if (node.geometry == nullptr) return;
    const HostMesh& mesh = node.geometry->mesh;
    add({0, static_cast<double>(mesh.positions.size()), static_cast<double>(mesh.triangles.size()),
         static_cast<double>(mesh.texcoords.size()), static_cast<double>(mesh.normals.size())});
  }

  void add(const Size& part) {
    nodes += part.nodes;
    positions += part.positions;
    triangles += part.triangles;
    texcoords += part.texcoords;
    normals += part.normals;
  }
};

Size size_of_scene(const Scene& scene) {
  enum class State : uint8_t { kUnseen, kOpen, kDone };
  std::vector<State> states(scene.nodes.size());
  std::vector<Size> sizes(scene.nodes.size());
  std::vector<std::pair<size_t, size_t>> path{{0, 0}};  // Each node, and its next child.
  while (!path.empty()) {
    auto& [number, next] = path.back();
    const Node& node = scene.nodes[number];
    states[number] = State::kOpen;
    if (next == node.children.size()) {
      sizes[number].add_own(node);
      states[number] = State::kDone;
      path.pop_back();
      continue;
    }
    const size_t child = node.children[next];
    if (states[child] == State::kOpen) {
      throw Error(ErrorCode::kCorrupt, "an object holds itself: the parts of the scene form a cycle",
                  node.line);
    }
    if (states[child] == State::kUnseen) {
      path.emplace_back(child, 0);
    } else {
      sizes[number].add(sizes[child]);
      ++next;
    }
  }
  return sizes[0];
}

void check_size(const Size& size) {
  const auto whole = [](double count) { return static_cast<uint64_t>(lesser(count, 1e18)); };
  check_limit(whole(size.triangles), limits::kInstancedElements, "instanced triangles");
  check_limit(whole(std::max({size.positions, size.texcoords, size.normals})), limits::kInstancedElements,
              "instanced vertices");
  check_limit(whole(size.nodes), limits::kInstancedNodes, "instanced nodes");
  static const auto memory = static_cast<double>(usable_memory());
  if ((size.positions + size.normals) * sizeof(Vec3) + size.triangles * sizeof(Triangle) > memory) {
    throw std::bad_alloc();
  }
}

// Where a node is, and what it is called there.
struct Placement {
  const Node* node;
  Transform world;
  std::string_view object;
  std::string_view group;

  Placement of_child(const Node& child) const {
    return {&child, world * child.transform, child.object.empty() ? object : child.object,
            group.empty() ? child.group : group};
  }
};

class Flattener {
 public:
  Flattener(const Size& size, MeshInfo info) : mesh_{.info = std::move(info)} {
    mesh_.positions.reserve(static_cast<size_t>(size.positions));
    mesh_.triangles.reserve(static_cast<size_t>(size.triangles));
    mesh_.texcoords.reserve(static_cast<size_t>(size.texcoords));
    mesh_.normals.reserve(static_cast<size_t>(size.normals));
  }

  void add(const Placement& place) {
    const HostMesh& part = place.node->geometry->mesh;
    add_labels(place);
    add_colours(part.info.colours);
    const size_t first = mesh_.triangles.size();
    const bool mirrored = place.world.mirrors();
    const auto add_layer = [&](HostBuffer<Triangle>& layer, const HostBuffer<Triangle>& own, size_t base) {
      if (own.empty()) return;
      layer.resize(first, kNoIndices);
      layer.append(own);
      const auto moved = [&](uint32_t index) {
        return index == kNone ? kNone : static_cast<uint32_t>(base + index);
      };
      const std::span added = std::span(layer).subspan(first);
      for (Triangle& triangle : added) triangle = {moved(triangle.a), moved(triangle.b), moved(triangle.c)};
      if (mirrored) turn_over(added, part.continues_face);
    };
    add_layer(mesh_.triangles, part.triangles, mesh_.positions.size());
    add_layer(mesh_.triangle_texcoords, part.triangle_texcoords, mesh_.texcoords.size());
    add_layer(mesh_.triangle_normals, part.triangle_normals, mesh_.normals.size());
    if (!part.continues_face.empty()) {
      mesh_.continues_face.resize(first, 0);
      mesh_.continues_face.append(part.continues_face);
    }
    for (const Vec3 position : part.positions) mesh_.positions.push_back(place.world.point(position));
    for (const Vec3 normal : part.normals) mesh_.normals.push_back(place.world.normal(normal));
    mesh_.texcoords.append(part.texcoords);
    mesh_.info.faces += part.info.faces;
    mesh_.info.lines += part.info.lines;
    mesh_.info.points += part.info.points;
  }

  HostMesh finish() {
    finish_pieced_mesh(mesh_);
    return std::move(mesh_);
  }

 private:
  // A mirror turns the faces inside out. Each is turned back, and stays a fan about its first corner.
  static void turn_over(std::span<Triangle> triangles, std::span<const uint8_t> continues_face) {
    for (Triangle& triangle : triangles) std::swap(triangle.b, triangle.c);
    for (size_t first = 0, end = 1; first < continues_face.size(); first = end++) {
      while (end < continues_face.size() && continues_face[end] != 0) ++end;
      std::ranges::reverse(triangles.subspan(first, end - first));
    }
  }

  static std::string_view material_in(const std::string& slot, const Node& node) {
    if (const auto bound = node.materials.find(slot); bound != node.materials.end()) return bound->second;
    return node.has_only_bound_materials ? std::string_view() : slot;
  }

  void add_labels(const Placement& place) {
    const MeshInfo& own = place.node->geometry->mesh.info;
    const size_t first = mesh_.triangles.size();
    mesh_.info.objects.begin(place.object, first);
    for (const auto [offset, name] : own.groups.runs()) {
      mesh_.info.groups.begin(name == kNone ? place.group : own.groups.names()[name], first + offset);
    }
    for (const auto [offset, name] : own.materials.runs()) {
      mesh_.info.materials.begin(name == kNone ? "" : material_in(own.materials.names()[name], *place.node),
                                 first + offset);
    }
  }

  void add_colours(const Colours& own) {
    const auto add = [](std::vector<Rgba>& all, size_t first, const std::vector<Rgba>& more) {
      if (more.empty()) return;
      all.resize(first);
      all.insert(all.end(), more.begin(), more.end());
    };
    add(mesh_.info.colours.of_file_vertices, mesh_.positions.size(), own.of_file_vertices);
    add(mesh_.info.colours.of_faces, mesh_.info.faces, own.of_faces);
  }

  HostMesh mesh_;
};

}  // namespace

HostMesh flatten(const Scene& scene, MeshInfo info) {
  const Size size = size_of_scene(scene);
  check_size(size);
  Flattener flattener(size, std::move(info));
  bool hides_any = scene.has_hidden_parts;
  bool shows_any = false;
  for (std::vector<Placement> stack{{&scene.nodes.front()}}; !stack.empty();) {
    const Placement place = stack.back();
    stack.pop_back();
    if (place.node->geometry != nullptr) {
      const bool is_hidden = has_vanished(place.world);
      (is_hidden ? hides_any : shows_any) = true;
      if (!is_hidden) flattener.add(place);
    }
    const std::vector<size_t>& children = place.node->children;
    for (size_t left = children.size(); left > 0; --left) {
      stack.push_back(place.of_child(scene.nodes[children[left - 1]]));
    }
  }
  if (hides_any && !shows_any) {
    throw Error(ErrorCode::kEmpty, "the scene is empty: all its meshes are hidden, or have a scale of zero");
  }
  HostMesh mesh = flattener.finish();
  if (hides_any) mesh.info.unread.insert(kHiddenParts);
  return mesh;
}

std::string as_label(std::string_view name) {
  constexpr size_t kLongest = 1024;
  std::string label = as_utf8(name);
  size_t size = lesser(label.size(), kLongest);
  while (size < label.size() && (label[size] & 0xC0) == 0x80) --size;
  label.resize(size);
  return label;
}

Transform rotation_about(Vec3 axis, double degrees) {
  if (is_zero(axis)) return {};
  int quarters = 0;
  const double rest = std::remquo(degrees, 90.0, &quarters) * (kPi / 180);
  double cosine = std::cos(rest);
  double sine = std::sin(rest);
  for (int turn = 0; turn < (quarters & 3); ++turn) cosine = -std::exchange(sine, cosine);
  const Vec3 unit = normalized(axis);
  const auto rotate = [&](Vec3 v) {
    const Vec3 along = unit * dot(unit, v);
    return along + (v - along) * cosine + cross(unit, v) * sine;
  };
  return {rotate({1, 0, 0}), rotate({0, 1, 0}), rotate({0, 0, 1})};
}

std::optional<Transform> inverse_of(const Transform& transform) {
  const auto [x, y, z, origin] = transform;
  const double determinant = dot(x, cross(y, z));
  if (!std::isnormal(determinant)) return std::nullopt;
  const Vec3 a = cross(y, z) / determinant;
  const Vec3 b = cross(z, x) / determinant;
  const Vec3 c = cross(x, y) / determinant;
  Transform inverse{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}};
  inverse.origin = inverse.direction(origin) * -1;
  return inverse;
}

void set_emission(const std::string& material, Vec3 emission, MeshInfo& info) {
  if (emission != Vec3{} && is_in_range(emission) && std::min({emission.x, emission.y, emission.z}) >= 0) {
    info.materials_by_name[material].emission = emission;
  }
}

}  // namespace meshgauge::scene
