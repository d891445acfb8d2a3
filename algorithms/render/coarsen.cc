#include "algorithms/render/coarsen.h"

#include <algorithm>
#include <queue>
#include <unordered_map>
#include <unordered_set>

#include "core/geometry/hash.h"
#include "mesh/surface_box.h"
#include "mesh/used_vertices.h"

namespace meshgauge {
namespace {

class Coarsener {
 public:
  Coarsener(const HostMesh& mesh, std::span<const Vec3> places, size_t kept_at_each)
      : mesh_(mesh),
        is_used_(mark_used(mesh.triangles, mesh.positions.size())),
        is_kept_(mesh.positions.size()),
        box_(surface_box_of(mesh)) {
    if (mesh.triangles.empty()) std::ranges::fill(is_used_, 1);
    for (const Vec3 place : places) keep_nearest(place, kept_at_each);
  }

  // With `cells` along the longest side. 0 joins only equal positions.
  HostMesh on_grid(double cells) const {
    HostMesh coarse;
    std::vector<double> members;
    std::vector<uint32_t> numbers(mesh_.positions.size());
    std::unordered_map<uint64_t, uint32_t> by_cell;
    for_each_used([&](size_t vertex) {
      const Vec3 position = mesh_.positions[vertex];
      const bool stays = cells == 0 || is_kept_[vertex] != 0 || !box_.overlaps({position, position});
      const auto [found, is_new] = by_cell.try_emplace(
          stays ? hash_position(position) : cell_of(position, cells), coarse.positions.size());
      const uint32_t number = numbers[vertex] = found->second;
      if (is_new) {
        coarse.positions.push_back(position);
        members.push_back(0);
      }
      coarse.positions[number] += (position - coarse.positions[number]) / ++members[number];
    });
    std::unordered_set<uint64_t> seen;
    for (const auto [a, b, c] : mesh_.triangles) {
      std::array corners{numbers[a], numbers[b], numbers[c]};
      const Triangle own{corners[0], corners[1], corners[2]};
      std::ranges::rotate(corners, std::ranges::min_element(corners));
      if (!own.collapsed() && seen.insert(hash_in_order(corners[0], corners[1], corners[2])).second)
        coarse.triangles.push_back(own);
    }
    return coarse;
  }

 private:
  template <class Visit>
  void for_each_used(const Visit& visit) const {
    for (size_t vertex = 0; vertex < is_used_.size(); ++vertex) {
      if (is_used_[vertex] != 0) visit(vertex);
    }
  }

  uint64_t cell_of(Vec3 position, double cells) const {
    const Vec3 place = (position - box_.min) * (cells / greater(max_component(box_.size()), 1e-200));
    return static_cast<uint64_t>(place.x) << 42 | static_cast<uint64_t>(place.y) << 21 |
           static_cast<uint64_t>(place.z);
  }

  void keep_nearest(Vec3 place, size_t count) {
    std::priority_queue<std::pair<double, size_t>> nearest;
    for_each_used([&](size_t vertex) {
      const double square = squared_length(mesh_.positions[vertex] - place);
      if (nearest.size() == count && square >= nearest.top().first) return;
      if (nearest.size() == count) nearest.pop();
      nearest.emplace(square, vertex);
    });
    for (; !nearest.empty(); nearest.pop()) is_kept_[nearest.top().second] = 1;
  }

  const HostMesh& mesh_;
  std::vector<uint8_t> is_used_;
  std::vector<uint8_t> is_kept_;
  Box box_;
};

}  // namespace

HostMesh cluster_vertices(const HostMesh& mesh, std::span<const Vec3> places, size_t max_triangles) {
  const auto size_of = [](const HostMesh& any) {
    return greater(any.triangles.size(), any.positions.size());
  };
  if (!needs_coarsening(mesh, max_triangles)) return Coarsener(mesh, {}, 0).on_grid(0);
  const Coarsener coarsener(mesh, places, 1 + max_triangles / 10 / greater<size_t>(places.size(), 4));
  // A surface has about as many triangles as the square of the cells.
  for (double cells = 2 * sqrt(static_cast<double>(max_triangles));;) {
    HostMesh coarse = coarsener.on_grid(cells);
    if (size_of(coarse) <= max_triangles || cells < 2) return coarse;
    cells *= 0.95 * sqrt(static_cast<double>(max_triangles) / static_cast<double>(size_of(coarse)));
  }
}

}  // namespace meshgauge
