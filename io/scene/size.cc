#include "io/scene/size.h"

#include <fmt/format.h>

#include "core/limits.h"
#include "core/memory_budget.h"

namespace meshgauge::scene {
namespace {

void add(Size& sum, const Size& part) {
  sum.nodes += part.nodes;
  sum.positions += part.positions;
  sum.triangles += part.triangles;
  sum.texcoords += part.texcoords;
  sum.normals += part.normals;
}

void add_own(Size& sum, const Node& node) {
  ++sum.nodes;
  const auto copies = static_cast<double>(std::max<size_t>(node.instances.size(), 1));
  const auto count = [&](const auto& elements) { return copies * static_cast<double>(elements.size()); };
  for (const Geometry* geometry : node.geometries) {
    const HostMesh& mesh = geometry->mesh;
    add(sum, {0, count(mesh.positions), count(mesh.triangles), count(mesh.texcoords.values),
              count(mesh.normals.values)});
  }
}

}  // namespace

Size size_of_scene(const Scene& scene) {
  enum class State : uint8_t { kUnseen, kOpen, kDone };
  std::vector<State> states(scene.nodes.size());
  std::vector<Size> sizes(scene.nodes.size());          // Of each node with all below it.
  std::vector<std::pair<size_t, size_t>> path{{0, 0}};  // Each node, and its next child.
  while (!path.empty()) {
    auto& [number, next] = path.back();
    const Node& node = scene.nodes[number];
    states[number] = State::kOpen;
    if (next == node.children.size()) {
      add_own(sizes[number], node);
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
      add(sizes[number], sizes[child]);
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
  const double bytes = (size.positions + size.normals) * sizeof(Vec3) + size.triangles * sizeof(Triangle);
  if (bytes > static_cast<double>(memory_limit())) {
    throw OutOfMemory(fmt::format(
        "its instances come to {} triangles, which need more than the {} MiB of memory that it may use",
        whole(size.triangles), memory_limit() >> 20));
  }
}

}  // namespace meshgauge::scene
