#include "algorithms/repair/near_contacts.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "core/exec/disjoint_sets.h"
#include "core/geometry/distance.h"
#include "mesh/halfedge_mesh.h"

namespace meshgauge {
namespace {

class ContactFuser {
 public:
  ContactFuser(UnionInput& mesh, double tolerance)
      : mesh_(mesh),
        tolerance_(tolerance),
        parents_(mesh.positions.size()),
        ends_split_edge_(parents_.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  FusedContacts run(std::span<const uint64_t> pairs) {
    for (const uint64_t pair : pairs) join_near_vertices(vertices_of(pair));
    for (uint32_t vertex = 0; vertex < parents_.size(); ++vertex) {
      if (parents_[vertex] == vertex) continue;
      parents_[vertex] = clusters().find(vertex);
      const Vec3 position = mesh_.positions[parents_[vertex]];
      note_move(length(position - std::exchange(mesh_.positions[vertex], position)));
    }
    for (Triangle& own : mesh_.triangles) own = {parents_[own.a], parents_[own.b], parents_[own.c]};
    for (const uint64_t pair : pairs) find_vertices_near_edges(vertices_of(pair));
    for (const Triangle own : std::exchange(mesh_.triangles, {})) {
      add_split(own, {middle_of(own.a, own.b), middle_of(own.b, own.c), middle_of(own.c, own.a)});
      ++source_;
    }
    return std::move(result_);
  }

 private:
  using PairVertices = std::array<uint32_t, 6>;

  DisjointSets clusters() { return {parents_.data()}; }

  PairVertices vertices_of(uint64_t pair) const {
    const Triangle one = mesh_.triangles[pair >> 32];
    const Triangle other = mesh_.triangles[pair & UINT32_MAX];
    return {one.a, one.b, one.c, other.a, other.b, other.c};
  }

  void note_move(double distance) {
    result_.has_changed = true;
    result_.displacement = greater(result_.displacement, distance);
  }

  // A cluster is named by its least vertex, so the input's own stay where they are.
  void join_near_vertices(const PairVertices& vertices) {
    for (const uint32_t one : vertices) {
      for (const uint32_t other : vertices) {
        if (one < other && length(mesh_.positions[one] - mesh_.positions[other]) <= tolerance_)
          clusters().join(one, other);
      }
    }
  }

  void find_vertices_near_edges(const PairVertices& vertices) {
    for (uint32_t corner = 0; corner < vertices.size(); ++corner) {
      const auto [from, to] = std::minmax(vertices[corner], vertices[next_corner(corner)]);
      const Vec3 start = mesh_.positions[from];
      const Vec3 end = mesh_.positions[to];
      for (const uint32_t vertex : vertices) {
        const Vec3 position = mesh_.positions[vertex];
        const double distance = length(offset_from_segment(position, start, end));
        if (dot(position - start, end - start) <= 0 || dot(position - end, start - end) <= 0 ||
            distance > tolerance_)
          continue;
        uint32_t& middle = middles_.try_emplace(key_of_edge(from, to), vertex).first->second;
        middle = lesser(middle, vertex);
        ends_split_edge_[from] = ends_split_edge_[to] = true;
        note_move(distance);
      }
    }
  }

  uint32_t middle_of(uint32_t from, uint32_t to) const {
    if (!ends_split_edge_[from] || !ends_split_edge_[to]) return kNone;
    const auto found = middles_.find(key_of_either_way(from, to));
    return found == middles_.end() ? kNone : found->second;
  }

  // `middles` has a vertex, or kNone, for the edge that leaves each corner. The longest is split first.
  void add_split(Triangle own, Triangle middles) {
    if (own.collapsed() && middles == Triangle{kNone, kNone, kNone}) return;
    const auto length_to_split = [&](uint32_t side) {
      return middles[side] == kNone
                 ? -1
                 : squared_length(mesh_.positions[own[side]] - mesh_.positions[own[(side + 1) % 3]]);
    };
    const uint32_t side = std::ranges::max({0U, 1U, 2U}, {}, length_to_split);
    if (middles[side] == kNone) {
      mesh_.triangles.push_back(own);
      return result_.sources.push_back(source_);
    }
    const uint32_t next = (side + 1) % 3;
    const uint32_t last = (side + 2) % 3;
    add_split({own[side], middles[side], own[last]}, {kNone, kNone, middles[last]});
    add_split({middles[side], own[next], own[last]}, {kNone, middles[next], kNone});
  }

  UnionInput& mesh_;
  double tolerance_;
  std::vector<uint32_t> parents_;
  std::vector<bool> ends_split_edge_;
  std::unordered_map<uint64_t, uint32_t> middles_;  // By edge.
  uint32_t source_ = 0;
  FusedContacts result_;
};

}  // namespace

FusedContacts fuse_near_contacts(UnionInput& mesh, std::span<const uint64_t> pairs, double tolerance) {
  return ContactFuser(mesh, tolerance).run(pairs);
}

}  // namespace meshgauge
