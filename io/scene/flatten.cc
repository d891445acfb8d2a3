#include "io/scene/flatten.h"

#include "core/limits.h"
#include "io/readers.h"
#include "io/scene/size.h"
#include "mesh/view.h"

namespace meshgauge::scene {
namespace {

// Where a node is, and what it is called there.
struct Placement {
  const Node* node;
  Transform world;
  std::string_view object;
  std::string_view group;
  bool is_negative = false;
  size_t depth = 0;

  Placement of_child(const Node& child) const {
    return {&child,
            world * child.transform,
            child.object.empty() ? object : child.object,
            group.empty() ? child.group : group,
            is_negative || child.is_negative,
            depth + 1};
  }
};

class Flattener {
 public:
  Flattener(const Size& size, MeshInfo info, bool is_counted)
      : mesh_{.info = std::move(info)}, is_counted_(is_counted) {
    mesh_.positions.reserve(static_cast<size_t>(size.positions));
    mesh_.triangles.reserve(static_cast<size_t>(size.triangles));
    mesh_.texcoords.values.reserve(static_cast<size_t>(size.texcoords));
    mesh_.normals.values.reserve(static_cast<size_t>(size.normals));
  }

  void add(const Placement& place) {
    const Node& node = *place.node;
    const std::span instances =
        node.instances.empty() ? std::span(&place.world, 1) : std::span(node.instances);
    for (const Geometry* geometry : node.geometries) {
      const MeshInfo& own = geometry->mesh.info;
      if (is_counted_) count(*geometry, instances.size());
      // Looking up a label takes as long as copying a small geometry.
      const bool labels_change = own.groups.runs().size() > 1 || own.materials.runs().size() > 1;
      for (size_t copy = 0; copy < instances.size(); ++copy) {
        if (copy == 0 || labels_change) add_labels(place, own);
        if (mesh_.info.asset) note_instance(*geometry);
        add_copy(*geometry, instances[copy]);
      }
    }
  }

  // For each child of the root, in turn.
  void start_object() {
    end_object();
    object_.first_triangle = mesh_.triangles.size();
  }

  void add_negative(const Placement& place) {
    for (const Geometry* geometry : place.node->geometries) {
      for (size_t triangle = 0; triangle < geometry->mesh.triangles.size(); ++triangle) {
        const auto [a, b, c] = facet_of(view_of(geometry->mesh), triangle);
        const Facet facet{place.world.point(a), place.world.point(b), place.world.point(c)};
        if (is_in_range(facet.a) && is_in_range(facet.b) && is_in_range(facet.c))
          object_.facets.push_back(facet);
      }
    }
  }

  HostMesh finish(Vec3 offset) {
    end_object();
    if (mesh_.info.instances.size() == geometry_numbers_.size()) mesh_.info.instances.clear();
    if (offset != Vec3{}) {
      for (Vec3& position : mesh_.positions) position += offset;
    }
    finish_pieced_mesh(mesh_);
    return std::move(mesh_);
  }

 private:
  void count(const Geometry& geometry, size_t copies) {
    const auto [entry, is_new] = primitives_.try_emplace(&geometry);
    AssetFacts& asset = mesh_.info.asset.value();
    if (is_new) {
      std::set<uint32_t> materials;
      for (const Labels::Run& run : geometry.mesh.info.materials.runs()) materials.insert(run.name);
      entry->second = materials.size();
      asset.stored_vertices += geometry.mesh.positions.size();
    }
    asset.instances += copies;
    asset.primitives += copies * entry->second;
  }

  void note_instance(const Geometry& geometry) {
    if (geometry.mesh.triangles.empty()) return;
    mesh_.info.instances.push_back(
        {static_cast<uint32_t>(mesh_.triangles.size()),
         geometry_numbers_.try_emplace(&geometry, geometry_numbers_.size()).first->second});
  }

  void end_object() {
    object_.end_triangle = mesh_.triangles.size();
    if (!object_.facets.empty() && object_.first_triangle < object_.end_triangle)
      mesh_.info.negative_volumes.push_back(std::move(object_));
    object_ = {};
  }

  // Returns the new elements, which are not yet written.
  template <class T>
  static std::span<T> extend(HostBuffer<T>& buffer, size_t count) {
    buffer.resize(buffer.size() + count);
    return std::span(buffer).last(count);
  }

  void add_copy(const Geometry& geometry, const Transform& world) {
    const HostMesh& part = geometry.mesh;
    const size_t first_normal = mesh_.normals.values.size();
    const bool is_mirrored = !geometry.is_in_world_space && world.mirrors();
    if (geometry.primitive != kNone && !part.triangles.empty()) {
      mesh_.info.placements.push_back(
          {static_cast<uint32_t>(mesh_.triangles.size()), geometry.primitive, is_mirrored});
    }
    add_faces_and_channels(part, is_mirrored);
    if (geometry.is_in_world_space) {
      // Even the identity would round the normals again.
      mesh_.positions.append(part.positions);
    } else {
      std::ranges::transform(part.positions, extend(mesh_.positions, part.positions.size()).begin(),
                             [world](Vec3 position) { return world.point(position); });
      for (Vec3& normal : std::span(mesh_.normals.values).subspan(first_normal))
        normal = world.normal(normal);
    }
    mesh_.info.faces += part.info.faces;
    mesh_.info.lines += part.info.lines;
    mesh_.info.points += part.info.points;
  }

  // Before the part's vertices are added.
  void add_faces_and_channels(const HostMesh& part, bool mirrored) {
    const size_t first = mesh_.triangles.size();
    const auto add_layer = [&](HostBuffer<Triangle>& layer, const HostBuffer<Triangle>& own, size_t base) {
      const auto moved = [base](uint32_t index) {
        return index == kNone ? kNone : static_cast<uint32_t>(base + index);
      };
      layer.resize(first, kNoIndices);
      const std::span added = extend(layer, part.triangles.size());
      std::ranges::transform(own.empty() ? part.triangles : own, added.begin(), [&](Triangle triangle) {
        return Triangle{moved(triangle.a), moved(triangle.b), moved(triangle.c)};
      });
      if (mirrored) turn_over(added, part.continues_face);
    };
    add_layer(mesh_.triangles, part.triangles, mesh_.positions.size());
    for_each_channel(
        [&]<class All>(std::string_view /*name*/, All& all, const All& own) {
          if (own.empty()) return;
          if constexpr (All::kDomain == Domain::kCorner) {
            add_layer(all.indices, own.indices, all.values.size());
          } else {
            all.values.resize(All::kDomain == Domain::kFace ? mesh_.info.faces : mesh_.positions.size(), {});
          }
          all.values.append(own.values);
        },
        mesh_, part);
    if (!part.continues_face.empty()) {
      mesh_.continues_face.resize(first, 0);
      mesh_.continues_face.append(part.continues_face);
    }
  }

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

  void add_labels(const Placement& place, const MeshInfo& own) {
    const size_t first = mesh_.triangles.size();
    mesh_.info.objects.begin(place.object, first);
    for (const auto [offset, name] : own.groups.runs()) {
      mesh_.info.groups.begin(name == kNone ? place.group : own.groups.names()[name], first + offset);
    }
    for (const auto [offset, name] : own.materials.runs()) {
      mesh_.info.materials.begin(material_in(name == kNone ? "" : own.materials.names()[name], *place.node),
                                 first + offset);
    }
  }

  HostMesh mesh_;
  bool is_counted_;
  std::unordered_map<const Geometry*, size_t> primitives_;
  std::unordered_map<const Geometry*, uint32_t> geometry_numbers_;
  NegativeVolume object_;
};

}  // namespace

HostMesh flatten(Scene scene) {
  const Size size = size_of_scene(scene);
  check_size(size);
  Flattener flattener(size, std::move(scene.info), scene.is_counted);
  bool hides_any = scene.has_hidden_parts;
  bool shows_any = false;
  for (std::vector<Placement> stack{{&scene.nodes.front()}}; !stack.empty();) {
    const Placement place = stack.back();
    stack.pop_back();
    if (place.depth == 1) flattener.start_object();
    if (place.is_negative) {
      flattener.add_negative(place);
    } else if (!place.node->geometries.empty()) {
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
  HostMesh mesh = flattener.finish(scene.offset);
  if (hides_any) mesh.info.unread.insert(kHiddenParts);
  return mesh;
}

HostMesh read_flattened(const Input& input, const ReadOptions& options, Workers& workers) {
  ReadOptions with_threads = options;
  with_threads.threads = workers.size();
  return flatten(input.format->read_scene(input, with_threads));
}

}  // namespace meshgauge::scene
