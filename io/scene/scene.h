// What the readers of glTF, 3MF, COLLADA and FBX return: geometries, the nodes that place them, and
// materials.
#pragma once

#include <deque>
#include <map>

#include "core/geometry/transform.h"
#include "io/scene/geometry.h"

namespace meshgauge::scene {

struct Node {
  std::string object;  // The innermost that isn't empty counts.
  std::string group;   // The outermost that isn't empty counts, unless the geometry names its own.
  Transform transform;
  std::vector<const Geometry*> geometries;

  // If there are any, each geometry is placed once by each of these, and not by the node's transform. They
  // are in world space, and their reader has left out those that are hidden.
  std::vector<Transform> instances;

  std::map<std::string, std::string> materials;  // By slot. "" is that of triangles without one.
  bool has_only_bound_materials = false;         // Otherwise a slot that isn't bound is its own name.
  std::vector<size_t> children;                  // A node may have many parents.
  Line line;
  bool is_negative =
      false;  // All below it is cut away from the rest of its ancestor among the root's children.
};

struct Scene {
  MeshInfo info;  // The materials, and what the file says of itself. flatten() adds the counts and labels.
  std::deque<Geometry> geometries;
  std::deque<Node> nodes{1};  // The first is the root.
  bool is_counted = false;    // flatten() then adds the instances, primitives and vertices to `info.asset`.
  bool has_hidden_parts = false;  // Which its reader has left out.
  Vec3 offset{};                  // Added to every position, after all transforms.

  // For flatten() to complete.
  AssetFacts& start_counting() {
    is_counted = true;
    return info.asset.emplace();
  }

  // Returns its number.
  size_t add_child(size_t parent, Node node) {
    nodes[parent].children.push_back(nodes.size());
    nodes.push_back(std::move(node));
    return nodes.size() - 1;
  }
};

// A scale of zero is the usual way to hide a node or an instance. One that is only flattened can be seen.
inline bool has_vanished(const Transform& world) {
  return world.x == Vec3{} && world.y == Vec3{} && world.z == Vec3{};
}

// What MeshInfo::unread calls the meshes that a scene holds but doesn't show.
inline constexpr const char* kHiddenParts = "hidden parts";

// A name from a file as a label: UTF-8, and short enough to be repeated for each instance.
std::string as_label(std::string_view name);

// Exact at right angles.
Transform rotation_about(Vec3 axis, double degrees);

// About x, then y, and then z.
inline Transform rotation_about_fixed_axes(Vec3 degrees) {
  return rotation_about({0, 0, 1}, degrees.z) * rotation_about({0, 1, 0}, degrees.y) *
         rotation_about({1, 0, 0}, degrees.x);
}

inline Transform scaling(Vec3 factors) { return {{factors.x, 0, 0}, {0, factors.y, 0}, {0, 0, factors.z}}; }

// Nothing for one that flattens.
std::optional<Transform> inverse_of(const Transform& transform);

// Keeps an emission that is a colour other than black.
void set_emission(const std::string& material, Vec3 emission, MeshInfo& info);

}  // namespace meshgauge::scene
