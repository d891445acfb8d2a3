// Ear clipping (Meisters, 1975). A tree finds the corners inside a candidate ear, and only the two
// neighbours of a clipped ear are tried again, so large faces take far less than quadratic time.
#include "mesh/ear_clipping.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <vector>

#include "mesh/site_tree.h"

namespace meshgauge {
namespace {

using Ear = SiteTree::Corners;

// Where several corners lie at one point, as at the end of a bridge to a hole: the edges there, by direction.
class Spokes {
 public:
  explicit Spokes(const SiteTree& sites) : sites_(sites) {}

  void change(uint32_t hub, uint32_t end, int count) {
    if (hub == end) return;
    const auto entry =
        counts_.try_emplace({hub, pseudo_angle(sites_.point(end) - sites_.point(hub)), end}, 0).first;
    entry->second += count;
    if (entry->second == 0) counts_.erase(entry);
  }

  // Whether accept(end, count) holds for the spokes to some site that leave `hub` between two directions,
  // counter-clockwise. It is also asked about those that are just outside.
  template <class Accept>
  bool any_between(uint32_t hub, Vec2 from, Vec2 to, const Accept& accept) const {
    constexpr double kRounding = 1e-14;
    const double first = pseudo_angle(from) - kRounding;
    double last = pseudo_angle(to) + kRounding;
    if (last < first) last += kFullTurn;
    for (const double shift : {-kFullTurn, 0.0, kFullTurn}) {
      for (auto at = counts_.lower_bound({hub, first + shift, 0});
           at != counts_.end() && at->first <= Key{hub, last + shift, kNone}; ++at) {
        if (accept(std::get<2>(at->first), at->second)) return true;
      }
    }
    return false;
  }

 private:
  using Key = std::tuple<uint32_t, double, uint32_t>;  // The hub, the direction and the far end.
  static constexpr double kFullTurn = 4;

  // Grows with the angle.
  static double pseudo_angle(Vec2 direction) {
    const double share = direction.x / (fabs(direction.x) + fabs(direction.y));
    return direction.y >= 0 ? 1 - share : 3 + share;
  }

  const SiteTree& sites_;
  std::map<Key, int> counts_;
};

// Coordinates in which the polygon runs counter-clockwise.
std::vector<Vec2> flatten(std::span<const Vec3> corners, Vec3 normal) {
  int axis = fabs(normal.x) > fabs(normal.y) ? 0 : 1;
  if (fabs(normal.z) >= fabs(normal[axis])) axis = 2;
  const int u = (axis + (normal[axis] > 0 ? 1 : 2)) % 3;
  const int v = 3 - axis - u;
  const Vec3 slope = normal / normal[axis];
  double height = 0;
  double extent = 0;
  for (const Vec3 corner : corners) {
    height = std::max(height, fabs(dot(corner - corners[0], slope)));
    extent = std::max(extent, manhattan_length(corner - corners[0]));
  }
  // A flat face can simply drop an axis. Projecting it first would bend its straight edges by rounding.
  const bool flat = height <= 1e-12 * extent;
  std::vector<Vec2> points;
  points.reserve(corners.size());
  for (const Vec3 corner : corners) {
    Vec3 point = corner - corners[0];
    if (!flat) point = point - slope * (dot(point, slope) / squared_length(slope));
    points.push_back({point[u], point[v]});
  }
  return points;
}

class Clipper {
 public:
  Clipper(std::span<const Vec3> corners, Vec3 normal, std::span<Triangle> triangles)
      : points_(flatten(corners, normal)),
        sites_(points_),
        spokes_(sites_),
        nodes_(corners.size()),
        triangles_(triangles) {
    const auto count = static_cast<uint32_t>(corners.size());
    for (uint32_t corner = 0; corner < count; ++corner) {
      nodes_[corner].previous = (corner + count - 1) % count;
      nodes_[corner].next = (corner + 1) % count;
      nodes_[corner].shares_site = sites_.corners_at(sites_.site_of(corner)) > 1;
    }
    for (uint32_t corner = 0; corner < count; ++corner) {
      count_edge(corner, nodes_[corner].next, 1);
      reconsider(corner);
    }
  }

  void run() {
    while (clipped_ < triangles_.size()) {
      if (clip_one_of(spikes_)) continue;
      if (tried_ < candidates_.size()) {
        const auto [corner, version] = candidates_[tried_++];
        if (version == nodes_[corner].version && is_ear(corner)) clip(corner);
      } else if (!try_all_again() && !clip_one_of(straight_)) {
        clip(survivor_);
      }
    }
  }

 private:
  struct Node {
    uint32_t previous = 0;
    uint32_t next = 0;
    uint32_t version = 0;
    bool shares_site = false;
  };

  // Holds only while the corner's version is the same.
  struct Candidate {
    uint32_t corner;
    uint32_t version;
  };

  Ear ear_at(uint32_t corner) const {
    return {points_[nodes_[corner].previous], points_[corner], points_[nodes_[corner].next]};
  }

  // A changed corner goes to the back of the queue, which keeps ears small instead of growing one long fan.
  void reconsider(uint32_t corner) {
    const Candidate candidate{corner, ++nodes_[corner].version};
    const auto [before, at, after] = ear_at(corner);
    const double turn = orient2d_inexact(before, at, after);
    if (turn > 0) candidates_.push_back(candidate);
    if (turn != 0) return;
    const Vec2 in = at - before;
    const Vec2 out = after - at;
    (in.x * out.x + in.y * out.y > 0 ? straight_ : spikes_).push_back(candidate);
  }

  // Whether an edge that leaves `corner` of the ear, towards `target`, passes through the ear.
  static bool enters(const Ear& ear, size_t corner, Vec2 target) {
    return orient2d_inexact(ear[corner], ear[(corner + 1) % 3], target) > 0 &&
           orient2d_inexact(ear[(corner + 2) % 3], ear[corner], target) > 0;
  }

  void count_edge(uint32_t from, uint32_t to, int change) {
    if (nodes_[from].shares_site) spokes_.change(sites_.site_of(from), sites_.site_of(to), change);
    if (nodes_[to].shares_site) spokes_.change(sites_.site_of(to), sites_.site_of(from), change);
  }

  // Whether another corner at the same point as this one of the ear has an edge through it.
  bool is_entered_at(const Ear& ear, size_t place, uint32_t corner) const {
    const Node& node = nodes_[corner];
    if (!node.shares_site) return false;
    return spokes_.any_between(sites_.site_of(corner), ear[(place + 1) % 3] - ear[place],
                               ear[(place + 2) % 3] - ear[place], [&](uint32_t end, int count) {
                                 const int own = (sites_.site_of(node.previous) == end ? 1 : 0) +
                                                 (sites_.site_of(node.next) == end ? 1 : 0);
                                 return count > own && enters(ear, place, sites_.point(end));
                               });
  }

  bool is_ear(uint32_t corner) const {
    const Ear ear = ear_at(corner);
    return !is_entered_at(ear, 0, nodes_[corner].previous) && !is_entered_at(ear, 1, corner) &&
           !is_entered_at(ear, 2, nodes_[corner].next) && !sites_.any_within(ear);
  }

  void clip(uint32_t corner) {
    Node& node = nodes_[corner];
    triangles_[clipped_++] = {node.previous, corner, node.next};
    sites_.remove_corner(corner);
    count_edge(node.previous, corner, -1);
    count_edge(corner, node.next, -1);
    count_edge(node.previous, node.next, 1);
    ++node.version;
    nodes_[node.previous].next = node.next;
    nodes_[node.next].previous = node.previous;
    survivor_ = node.next;
    reconsider(node.previous);
    reconsider(node.next);
  }

  bool clip_one_of(std::vector<Candidate>& stack) {
    while (!stack.empty()) {
      const auto [corner, version] = stack.back();
      stack.pop_back();
      if (version != nodes_[corner].version) continue;
      clip(corner);
      return true;
    }
    return false;
  }

  // Clipping elsewhere can free an ear of a polygon that touches itself. One that crosses itself may have no
  // ear at all, so the number of tries is bounded.
  bool try_all_again() {
    if (clipped_ == clipped_at_last_retry_ || retries_left_ == 0) return false;
    --retries_left_;
    clipped_at_last_retry_ = clipped_;
    uint32_t corner = survivor_;
    for (size_t left = nodes_.size() - clipped_; left > 0; --left, corner = nodes_[corner].next) {
      reconsider(corner);
    }
    return true;
  }

  std::vector<Vec2> points_;
  SiteTree sites_;
  Spokes spokes_;
  std::vector<Node> nodes_;
  std::span<Triangle> triangles_;
  std::vector<Candidate> candidates_;
  // Repeated corners and spurs of no width. They cover nothing, but hide whether their neighbours are convex.
  std::vector<Candidate> spikes_;
  // Corners on a straight edge. Clipping one leaves a triangle of no area, so it is a last resort.
  std::vector<Candidate> straight_;
  size_t tried_ = 0;
  size_t clipped_ = 0;
  size_t clipped_at_last_retry_ = 0;
  int retries_left_ = 32;
  uint32_t survivor_ = 0;
};

}  // namespace

void clip_ears(std::span<const Vec3> corners, Vec3 normal, std::span<Triangle> triangles) {
  Clipper(corners, normal, triangles).run();
}

}  // namespace meshgauge
