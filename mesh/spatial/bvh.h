// A binary bounding volume hierarchy (BVH) of facets in a UnitFrame, and its traversals.
// mesh/spatial/bvh_build.h builds one, and mesh/spatial/mesh_bvh.h queries it in a mesh's own coordinates.
#pragma once

#include "core/geometry/distance.h"
#include "mesh/spatial/bvh_boxes.h"

namespace meshgauge {

struct NearestFacet {
  double squared_distance = kInfinity;  // To `facet`.
  double squared_floor = 0;  // No facet is nearer. Below the former only if the search ended early.
  uint32_t facet = 0;

  MG_HD bool is_exact() const { return squared_floor >= squared_distance; }
};

struct NearestQuery {
  // From the centre of a sphere, or above the hub of a fan, every facet is about as near.
  static constexpr uint64_t kUsualSteps = 4096;

  Vec3 point;
  double good_enough = 0;    // The search stops at the first facet within this squared distance.
  double reach = kInfinity;  // It ignores those beyond this one.
  uint64_t max_steps = kUsualSteps;
};

struct Bvh {
  static constexpr uint32_t kLeafFacets = 2;
  static constexpr int kDeepest = 96;  // 63 bits of code and 32 of index.

  // An inner node, or a leaf of `count` facets from `first` on.
  struct Link {
    uint32_t first;
    uint32_t count;  // 0 for an inner node.
  };

  struct alignas(16) Node {
    FloatBox boxes[2];
    Link children[2];
  };

  // The priority queue of a best-first search, nearest last. A depth-first search could spend all its steps
  // on the wrong half of a fan, where every triangle is as near as the shared vertex.
  class Frontier {
   public:
    struct Entry {
      Link link;
      double squared_distance;
    };

    MG_HD bool empty() const { return size_ == 0; }
    MG_HD Link take() { return entries_[--size_].link; }

    MG_HD void add(const Entry& entry) {
      MG_ASSERT(size_ <= kMaxSorted + kDeepest);
      int place = size_++;
      for (; is_sorting() && place > 0 && entries_[place - 1].squared_distance < entry.squared_distance;
           --place) {
        entries_[place] = entries_[place - 1];
      }
      entries_[place] = entry;
    }

    // The same as add() and then take().
    MG_HD Link nearer_of(const Entry& entry) {
      if (empty() || entry.squared_distance <= entries_[size_ - 1].squared_distance) return entry.link;
      add(entry);
      return take();
    }

    MG_HD void drop_from(double squared_distance) {
      while (size_ > 0 && entries_[size_ - 1].squared_distance >= squared_distance) --size_;
    }

    MG_HD double least(double squared_distance) const {
      for (int place = 0; place < size_; ++place) {
        squared_distance = lesser(squared_distance, entries_[place].squared_distance);
      }
      return squared_distance;
    }

   private:
    static constexpr int kMaxSorted = 48;

    // Beyond that it is a plain stack, which grows by one for each level.
    MG_HD bool is_sorting() const { return size_ <= kMaxSorted; }

    Entry entries_[kMaxSorted + kDeepest + 1];
    int size_ = 0;
  };

  const Facet* facets;        // Null if it was built with AABBs only.
  const uint32_t* triangles;  // The mesh's number for each facet.
  const Node* nodes;
  uint32_t size;

  // For each child of each node, its oriented box or kNone. Null if there is none at all.
  const uint32_t* oriented_numbers;
  const OrientedBox* oriented_boxes;

  MG_HD Link root() const { return {0, size <= kLeafFacets ? size : 0}; }

  MG_HD uint32_t oriented_number(uint32_t node, int child) const {
    return oriented_numbers == nullptr ? kNone : oriented_numbers[2 * size_t{node} + child];
  }

  // No facet under the child is nearer. Beyond `enough`, it makes no effort to be tight.
  MG_HD double squared_distance_to_child(uint32_t node, int child, Vec3 point, double enough) const {
    const double to_aabb = nodes[node].boxes[child].squared_distance(point);
    const uint32_t oriented = oriented_number(node, child);
    if (oriented == kNone || to_aabb >= enough) return to_aabb;
    return greater(to_aabb, oriented_boxes[oriented].squared_distance(point));
  }

  MG_HD bool child_misses(uint32_t node, int child, const Slab& slab) const {
    const uint32_t oriented = oriented_number(node, child);
    return nodes[node].boxes[child].misses(slab) ||
           (oriented != kNone && oriented_boxes[oriented].misses(slab));
  }

  MG_HD NearestFacet nearest(const NearestQuery& query, uint64_t& steps) const {
    Frontier frontier;
    NearestFacet best{query.reach};
    const uint64_t last_step = steps + query.max_steps;
    Link link = root();
    while (true) {
      ++steps;
      if (link.count == 0) {
        const Node& node = nodes[link.first];
        const double left = squared_distance_to_child(link.first, 0, query.point, best.squared_distance);
        const double right = squared_distance_to_child(link.first, 1, query.point, best.squared_distance);
        const int near = right < left ? 1 : 0;
        if (greater(left, right) < best.squared_distance) {
          frontier.add({node.children[1 - near], greater(left, right)});
        }
        if (lesser(left, right) < best.squared_distance) {
          const Frontier::Entry nearer{node.children[near], lesser(left, right)};
          if (steps < last_step) {
            link = frontier.nearer_of(nearer);
            continue;
          }
          frontier.add(nearer);
        }
      }
      for (uint32_t facet = link.first; facet < link.first + link.count; ++facet) {
        const double own = PreparedTriangle(facets[facet]).squared_distance(query.point);
        if (own < best.squared_distance) best = {own, 0, facet};
      }
      frontier.drop_from(best.squared_distance);
      if (frontier.empty() || best.squared_distance <= query.good_enough || steps >= last_step) break;
      link = frontier.take();
    }
    best.squared_floor = frontier.least(best.squared_distance);
    return best;
  }

  // Calls visit(facet) for those under every child that enters(node, child), until it returns false.
  template <class Enters, class Visit>
  MG_HD void search(const Enters& enters, const Visit& visit, uint64_t& steps) const {
    Link stack[kDeepest + 1];
    stack[0] = root();
    for (int depth = 1; depth > 0; ++steps) {
      const Link link = stack[--depth];
      MG_ASSERT(depth < kDeepest && link.first + link.count <= size);
      for (int child = 0; link.count == 0 && child < 2; ++child) {
        if (enters(link.first, child)) stack[depth++] = nodes[link.first].children[child];
      }
      for (uint32_t facet = link.first; facet < link.first + link.count; ++facet) {
        if (!visit(facet)) return;
      }
    }
  }

  // Calls visit(facet) for those under every child whose depth_of(node, child) is finite and at most
  // `deepest`, which it may lower.
  template <class DepthOf, class Visit>
  MG_HD void traverse_front_to_back(const DepthOf& depth_of, const double& deepest, const Visit& visit,
                                    uint64_t& steps) const {
    struct Subtree {
      Link link;
      double depth;
    };
    Subtree stack[kDeepest];
    int waiting = 0;
    for (Link link = root();; ++steps) {
      if (link.count == 0) {
        const Subtree left{nodes[link.first].children[0], depth_of(link.first, 0)};
        const Subtree right{nodes[link.first].children[1], depth_of(link.first, 1)};
        const bool is_left_nearer = left.depth <= right.depth;
        MG_ASSERT(waiting < kDeepest);
        if (greater(left.depth, right.depth) < kInfinity) stack[waiting++] = is_left_nearer ? right : left;
        if (lesser(left.depth, right.depth) < kInfinity) {
          link = is_left_nearer ? left.link : right.link;
          continue;
        }
      }
      for (uint32_t facet = link.first; facet < link.first + link.count; ++facet) visit(facet);
      while (waiting > 0 && stack[waiting - 1].depth > deepest) --waiting;
      if (waiting == 0) return;
      link = stack[--waiting].link;
    }
  }
};

}  // namespace meshgauge
