#include "mesh/site_tree.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace meshgauge {

SiteTree::SiteTree(std::span<const Vec2> corners) : site_of_corner_(corners.size()) {
  std::vector<uint32_t> order(corners.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](uint32_t corner) { return std::pair(corners[corner].x, corners[corner].y); });
  sites_.reserve(corners.size());
  for (const uint32_t corner : order) {
    const Vec2 point = corners[corner];
    if (sites_.empty() || sites_.back().point != point) {
      sites_.push_back({point, 0, static_cast<uint32_t>(sites_.size())});
    }
    ++sites_.back().corners;
    site_of_corner_[corner] = sites_.back().number;
    rounding_ = std::max(rounding_, 0x1p-47 * (fabs(point.x) + fabs(point.y)));
  }
  nodes_.resize(std::bit_ceil(divide_up(sites_.size(), kLeafSites)) - 1);
  build(0, 0, sites_.size());
  for (uint32_t site = 0; site < sites_.size(); ++site) order[sites_[site].number] = site;
  for (uint32_t& site : site_of_corner_) site = order[site];
}

void SiteTree::build(size_t node, size_t begin, size_t end) {
  if (end - begin <= kLeafSites) return;
  const std::span<Site> own = std::span(sites_).subspan(begin, end - begin);
  Node& box = nodes_[node];
  box.axis = principal_axis(own);
  box.live_sites = own.size();
  for (const Site& site : own) {
    const Vec2 local = box.local(site.point);
    box.along.merge({local.x - rounding_, local.x + rounding_});
    box.across.merge({local.y - rounding_, local.y + rounding_});
  }
  const size_t middle = std::midpoint(begin, end);
  std::ranges::nth_element(own, own.begin() + (middle - begin), {},
                           [&](const Site& site) { return box.local(site.point).x; });
  build(2 * node + 1, begin, middle);
  build(2 * node + 2, middle, end);
}

// The direction in which the points spread most.
Vec2 SiteTree::principal_axis(std::span<const Site> sites) {
  Vec2 sum{};
  for (const Site& site : sites) sum = {sum.x + site.point.x, sum.y + site.point.y};
  const Vec2 mean{sum.x / static_cast<double>(sites.size()), sum.y / static_cast<double>(sites.size())};
  Vec2 doubled{};  // The sum of the offsets, each with its angle doubled.
  for (const Site& site : sites) {
    const auto [x, y] = site.point - mean;
    doubled = {doubled.x + (x * x - y * y), doubled.y + 2 * x * y};
  }
  const double size = length({doubled.x, doubled.y, 0});
  const Vec3 axis =
      normalized(doubled.x < 0 ? Vec3{doubled.y, size - doubled.x, 0} : Vec3{size + doubled.x, doubled.y, 0});
  return fabs(squared_length(axis) - 1) < 1e-15 ? Vec2{axis.x, axis.y} : Vec2{1, 0};
}

void SiteTree::remove_corner(uint32_t corner) {
  const uint32_t site = site_of_corner_[corner];
  if (--sites_[site].corners > 0) return;
  for (size_t node = 0, begin = 0, end = sites_.size(); end - begin > kLeafSites;) {
    --nodes_[node].live_sites;
    const size_t middle = std::midpoint(begin, end);
    node = 2 * node + (site < middle ? 1 : 2);
    (site < middle ? end : begin) = middle;
  }
}

bool SiteTree::Node::may_overlap(const Corners& triangle) const {
  const Corners turned{local(triangle[0]), local(triangle[1]), local(triangle[2])};
  const auto [min_x, max_x] = std::minmax({turned[0].x, turned[1].x, turned[2].x});
  const auto [min_y, max_y] = std::minmax({turned[0].y, turned[1].y, turned[2].y});
  if (along.min > max_x || along.max < min_x || across.min > max_y || across.max < min_y) return false;
  for (size_t side = 0; side < 3; ++side) {
    // The direction is turned by itself, since a short side's would drown in the rounding of its ends.
    const Vec2 direction = local(triangle[(side + 1) % 3] - triangle[side]);
    const Vec2 innermost{direction.y > 0 ? along.min : along.max, direction.x > 0 ? across.max : across.min};
    if (orient2d_inexact({}, direction, innermost - turned[side]) < 0) return false;
  }
  return true;
}

bool SiteTree::search(size_t node, size_t begin, size_t end, const Corners& triangle) const {
  if (end - begin <= kLeafSites) {
    return std::ranges::any_of(std::span(sites_).subspan(begin, end - begin), [&](const Site& site) {
      const auto& [a, b, c] = triangle;
      const Vec2 point = site.point;
      return site.corners > 0 && orient2d_inexact(a, b, point) >= 0 && orient2d_inexact(b, c, point) >= 0 &&
             orient2d_inexact(c, a, point) >= 0 && point != a && point != b && point != c;
    });
  }
  const size_t middle = std::midpoint(begin, end);
  return nodes_[node].live_sites > 0 && nodes_[node].may_overlap(triangle) &&
         (search(2 * node + 1, begin, middle, triangle) || search(2 * node + 2, middle, end, triangle));
}

}  // namespace meshgauge
