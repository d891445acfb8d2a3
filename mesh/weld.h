// Merges vertices at equal positions. Those that stay keep their order.
#pragma once

#include <utility>

#include "mesh/duplicates.h"

namespace meshgauge {

struct KeepFirstVertices {
  using Total = Count;
  static constexpr const char* kName = "keep_first_vertices";
  const uint32_t* firsts;
  const Vec3* positions;
  Vec3* kept;
  uint32_t* new_numbers;  // Written for kept vertices only.

  MG_HD void operator()(size_t vertex, Count& count) const {
    count.value += firsts[vertex] == vertex ? 1 : 0;
  }
  MG_HD void emit(size_t vertex, Count before) const {
    if (firsts[vertex] != vertex) return;
    kept[before.value] = positions[vertex];
    new_numbers[vertex] = static_cast<uint32_t>(before.value);
  }
};

struct FollowFirsts {
  static constexpr const char* kName = "follow_firsts";
  const uint32_t* new_numbers;
  uint32_t* firsts;  // Become new numbers.

  MG_HD void operator()(size_t vertex) const { firsts[vertex] = new_numbers[firsts[vertex]]; }
};

struct RenumberTriangles {
  static constexpr const char* kName = "renumber_triangles";
  const uint32_t* new_numbers;
  Triangle* triangles;

  MG_HD void operator()(size_t index) const {
    const auto [a, b, c] = triangles[index];
    triangles[index] = {new_numbers[a], new_numbers[b], new_numbers[c]};
  }
};

struct CopyTriangles {
  static constexpr const char* kName = "copy_triangles";
  const Triangle* from;
  Triangle* to;

  MG_HD void operator()(size_t index) const { to[index] = from[index]; }
};

// Gives the channels of vertices indices of their own, so that welding and editing blur no border.
template <class Executor, template <class> class Buffer>
void index_vertex_channels(Executor& executor, Mesh<Buffer>& mesh) {
  for_each_channel(
      [&]<class Own>(std::string_view /*name*/, Own& channel) {
        if (Own::kDomain != Domain::kVertex || channel.empty()) return;
        channel.indices = executor.template allocate<Triangle>(mesh.triangles.size());
        executor.for_each(mesh.triangles.size(),
                          CopyTriangles{mesh.triangles.data(), channel.indices.data()});
      },
      mesh);
}

// Returns the new number of each vertex, or nothing if none changed.
template <class Executor, template <class> class Buffer>
Buffer<uint32_t> weld(Executor& executor, Mesh<Buffer>& mesh) {
  const size_t count = mesh.positions.size();
  Buffer<uint32_t> firsts;
  const uint64_t duplicates =
      count_duplicates(executor, count, SamePosition<PackedView>{view_of(mesh)}, &firsts);
  if (duplicates == 0) return {};
  auto kept = executor.template allocate<Vec3>(count - duplicates);
  auto new_numbers = executor.template allocate<uint32_t>(count);
  const KeepFirstVertices keep{firsts.data(), mesh.positions.data(), kept.data(), new_numbers.data()};
  executor.emit(executor.scan(count, keep), keep);
  executor.for_each(count, FollowFirsts{new_numbers.data(), firsts.data()});
  executor.for_each(mesh.triangles.size(), RenumberTriangles{firsts.data(), mesh.triangles.data()});
  mesh.positions = std::move(kept);
  return firsts;
}

}  // namespace meshgauge
