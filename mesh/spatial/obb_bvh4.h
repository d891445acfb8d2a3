// A 4-wide BVH of oriented bounding boxes (OBBs) for millions of points or rays, in the coordinates of a
// UnitFrame. The boxes lie flat on the surface. From afar, an AABB seems nearer than its facets by about its
// own size, so a search would have to open hundreds of them.
//
// The boxes are tested in single precision, with a margin. They only select the facets to test, and never
// decide a result.
#pragma once

#include <cfloat>

#include "core/geometry/distance.h"

namespace meshgauge {

struct ObbBvh4 {
  static constexpr int kWidth = 4;
  static constexpr uint32_t kLeafFacets = 3;
  static constexpr uint32_t kLeafBit = uint32_t{1} << 31;

  // From beyond this, single precision tells too little about which box is nearer.
  static constexpr double kFarthestPoint = 16;

  // As a share of a coordinate.
  static constexpr double kRoundingMargin = 0x1p-20;

  // Laid out by child last, so that a CPU tests all four at once. A missing child has negative radii.
  struct alignas(16) Node {
    float axes[3][3][kWidth];
    float middles[3][kWidth];
    float radii[3][kWidth];
    uint32_t links[kWidth];  // A node, or kLeafBit and a leaf's first entry.
  };

  struct alignas(16) Entry {
    Facet facet;
    uint32_t triangle;
    uint32_t ends_leaf;
  };

  struct Closest {
    double squared_distance = kInfinity;
    uint32_t triangle = kNone;
    uint32_t entry = kNone;
  };

  const Node* nodes;
  const Entry* entries;

  // Updates `best` to the closest triangle, if that is no farther. `best` may start as a search radius or as
  // a guess. Ties go to the lowest triangle number.
  MG_HD void find_closest(Vec3 point, Closest& best) const {
    const Floats place(point);
    const float margin = margin_at(point);
    const auto limit_for = [&](double squared_distance) {
      const float distance = sqrtf(static_cast<float>(squared_distance)) + margin;
      return lesser(distance * distance, FLT_MAX);
    };
    const auto squared_distances = [&](const Node& node, float* squares) {
      for (int child = 0; child < kWidth; ++child) {
        const auto squared_gap = [&](int axis) {
          const float beyond =
              fabsf(place.along(node, axis, child) - node.middles[axis][child]) - node.radii[axis][child];
          return greater(beyond, 0.0F) * greater(beyond, 0.0F);
        };
        squares[child] = squared_gap(0) + squared_gap(1) + squared_gap(2);
      }
    };
    float limit = limit_for(best.squared_distance);
    walk(squared_distances, limit, [&](uint32_t entry) {
      if (entry != best.entry && try_entry(entry, point, best)) limit = limit_for(best.squared_distance);
    });
  }

  // Whether that one is better.
  MG_HD bool try_entry(uint32_t entry, Vec3 point, Closest& best) const {
    const double own = PreparedTriangle(entries[entry].facet).squared_distance(point);
    const uint32_t triangle = entries[entry].triangle;
    if (own > best.squared_distance || (own == best.squared_distance && triangle > best.triangle))
      return false;
    best = {own, triangle, entry};
    return true;
  }

  // Calls visit(entry) for those that may come within `radius` of the ray, and no deeper than `deepest`,
  // which it may lower. The nearer ones tend to come first.
  template <class Visit>
  MG_HD void traverse_ray(Vec3 start, Vec3 unit, double radius, const double& deepest,
                          const Visit& visit) const {
    const Floats origin(start);
    const Floats direction(unit);
    const float margin = 2 * margin_at(start) + static_cast<float>(radius);
    const auto depths_of_entry = [&](const Node& node, float* depths) {
      for (int child = 0; child < kWidth; ++child) {
        float enters = 0;
        float leaves = FLT_MAX;
        const auto clip = [&](int axis) {
          const float step = direction.along(node, axis, child);
          const float inverse = 1 / (step + copysignf(1e-12F, step));
          const float middle = (node.middles[axis][child] - origin.along(node, axis, child)) * inverse;
          const float reach = (node.radii[axis][child] + margin) * fabsf(inverse);
          enters = greater(enters, middle - reach);
          leaves = lesser(leaves, middle + reach);
        };
        clip(0);
        clip(1);
        clip(2);
        depths[child] = enters <= leaves ? enters : HUGE_VALF;
      }
    };
    const auto limit_now = [&] {
      return lesser(static_cast<float>(deepest) + 2 * margin_at(start), FLT_MAX);
    };
    float limit = limit_now();
    walk(depths_of_entry, limit, [&](uint32_t entry) {
      visit(entries[entry]);
      limit = limit_now();
    });
  }

 private:
  // Each level uses two of a code's 63 bits and an index's 31, or else halves the facets.
  static constexpr int kDeepest = 63;

  struct Floats {
    MG_HD explicit Floats(Vec3 vector)
        : x(static_cast<float>(vector.x)), y(static_cast<float>(vector.y)), z(static_cast<float>(vector.z)) {}

    MG_HD float along(const Node& node, int axis, int child) const {
      return node.axes[axis][0][child] * x + node.axes[axis][1][child] * y + node.axes[axis][2][child] * z;
    }

    float x, y, z;
  };

  // Twice what rounding the point can take from its distance to a box. The radii allow for the box's own.
  static MG_HD float margin_at(Vec3 point) {
    return static_cast<float>(kRoundingMargin * (0x1p-30 + manhattan_length(point)));
  }

  // Depth first, into the children whose key is at most `limit`, least first. keys_of(node, keys) gives keys
  // that aren't negative, so their bits sort as they do. visit(entry) may lower the limit.
  template <class KeysOf, class Visit>
  MG_HD void walk(const KeysOf& keys_of, const float& limit, const Visit& visit) const {
    const auto is_wanted = [&](uint64_t child) {
      return static_cast<uint32_t>(child >> 32) <= bits_as<uint32_t>(limit);
    };
    uint64_t stack[(kWidth - 1) * kDeepest + 1];
    int size = 0;
    const auto pop = [&] {
      while (size > 0) {
        if (is_wanted(stack[--size])) return static_cast<uint32_t>(stack[size]);
      }
      return kNone;
    };
    // Two loops, so that the lanes of a warp test their boxes together, and then their facets.
    for (uint32_t link = 0; link != kNone;) {
      while ((link & kLeafBit) == 0) {
        const Node& node = nodes[link];
        float keys[kWidth];
        keys_of(node, keys);
        uint64_t children[kWidth];
        for (int child = 0; child < kWidth; ++child) {
          children[child] = uint64_t{bits_as<uint32_t>(keys[child])} << 32 | node.links[child];
        }
        sort(children);
        MG_ASSERT(size <= (kWidth - 1) * (kDeepest - 1));
        for (int child = kWidth - 1; child > 0; --child)
          push_if(is_wanted(children[child]), children[child], stack, size);
        link = is_wanted(children[0]) ? static_cast<uint32_t>(children[0]) : pop();
      }
      if (link == kNone) return;
      for (uint32_t entry = link & ~kLeafBit;; ++entry) {
        visit(entry);
        if (entries[entry].ends_leaf != 0) break;
      }
      link = pop();
    }
  }

  static MG_HD void sort(uint64_t* four) {
    const auto order = [&](int low, int high) {
      const uint64_t least = lesser(four[low], four[high]);
      four[high] ^= four[low] ^ least;
      four[low] = least;
    };
    order(0, 1);
    order(2, 3);
    order(0, 2);
    order(1, 3);
    order(1, 2);
  }

  // A CPU would mispredict the branch, and a GPU would pay for the store.
  static MG_HD void push_if(bool is_wanted, uint64_t child, uint64_t* stack, int& size) {
#ifdef __CUDA_ARCH__
    if (is_wanted) stack[size++] = child;
#else
    stack[size] = child;
    size += is_wanted ? 1 : 0;
#endif
  }
};

}  // namespace meshgauge
