// The distinct points of a polygon's corners, for finding those that lie in a triangle.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/geometry/summary.h"
#include "core/geometry/vector.h"

namespace meshgauge {

// A binary tree of rectangles. Each is turned to fit its points, or a long diagonal triangle would pass
// through all those along a diagonal row. It knows which still hold a corner that hasn't been clipped.
class SiteTree {
 public:
  using Corners = std::array<Vec2, 3>;

  explicit SiteTree(std::span<const Vec2> corners);

  uint32_t site_of(uint32_t corner) const { return site_of_corner_[corner]; }
  Vec2 point(uint32_t site) const { return sites_[site].point; }
  uint32_t corners_at(uint32_t site) const { return sites_[site].corners; }

  void remove_corner(uint32_t corner);

  // Whether a site with a corner lies in or on the counter-clockwise triangle, other than at its vertices.
  bool any_within(const Corners& triangle) const { return search(0, 0, sites_.size(), triangle); }

 private:
  static constexpr size_t kLeafSites = 8;

  struct Site {
    Vec2 point;
    uint32_t corners;
    uint32_t number;  // While the tree is built.
  };

  // The children of node n are 2n + 1 and 2n + 2, and share its sites evenly.
  struct Node {
    Vec2 axis{1, 0};
    Range along;
    Range across;
    uint32_t live_sites = 0;

    Vec2 local(Vec2 p) const { return {p.x * axis.x + p.y * axis.y, p.y * axis.x - p.x * axis.y}; }
    bool may_overlap(const Corners& triangle) const;
  };

  static Vec2 principal_axis(std::span<const Site> sites);
  void build(size_t node, size_t begin, size_t end);
  bool search(size_t node, size_t begin, size_t end, const Corners& triangle) const;

  std::vector<Site> sites_;
  std::vector<uint32_t> site_of_corner_;
  std::vector<Node> nodes_;
  double rounding_ = 0;
};

}  // namespace meshgauge
