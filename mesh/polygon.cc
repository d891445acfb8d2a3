#include "mesh/polygon.h"

#include <algorithm>

namespace meshgauge {
namespace {

// Each bridge is tested against all the edges.
constexpr uint64_t kMaxSteps = 200'000'000;

class Joiner {
 public:
  Joiner(Loop outline, std::span<const Vec3> positions, Line line)
      : outline_(std::move(outline)), positions_(positions), line_(line), normal_(normal_of(outline_)) {
    const Vec3 axis = fabs(normal_.x) < fabs(normal_.y) ? Vec3{1, 0, 0} : Vec3{0, 1, 0};
    rightward_ = cross(normal_, axis);
  }

  // From the right, so that no later hole stands between a hole and all that it could be joined to.
  std::optional<Loop> join(std::vector<Loop> holes) {
    for (Loop& hole : holes) {
      if (dot(normal_of(hole), normal_) > 0) std::ranges::reverse(hole);
      std::ranges::rotate(
          hole, std::ranges::max_element(hole, {}, [&](uint32_t corner) { return how_far_right(corner); }));
    }
    std::ranges::stable_sort(holes, std::greater(), [&](const Loop& hole) { return how_far_right(hole[0]); });
    for (Loop& hole : holes) {
      const std::optional<size_t> end = bridge_from(hole[0]);
      if (!end) return std::nullopt;
      hole.insert(hole.end(), {hole[0], outline_[*end]});
      outline_.insert(outline_.begin() + *end + 1, hole.begin(), hole.end());
    }
    return std::move(outline_);
  }

 private:
  Vec3 at(uint32_t corner) const { return positions_[corner]; }
  Vec3 on_outline(size_t place) const { return at(outline_[place % outline_.size()]); }
  double how_far_right(uint32_t corner) const { return dot(at(corner) - on_outline(0), rightward_); }
  double turn(Vec3 a, Vec3 b, Vec3 c) const { return dot(cross(b - a, c - a), normal_); }

  Vec3 normal_of(const Loop& loop) const { return normalized(scaled_normal_of(loop, positions_)); }

  // Where earlier bridges end, the outline passes a point several times, and only one of those faces the
  // hole.
  bool faces(size_t place, Vec3 point) const {
    const Vec3 before = on_outline(place + outline_.size() - 1);
    const Vec3 corner = on_outline(place);
    const Vec3 after = on_outline(place + 1);
    const bool is_left_of_first = turn(before, corner, point) > 0;
    const bool is_left_of_second = turn(corner, after, point) > 0;
    return turn(before, corner, after) > 0 ? is_left_of_first && is_left_of_second
                                           : is_left_of_first || is_left_of_second;
  }

  bool is_blocked(Vec3 from, Vec3 to) const {
    for (size_t place = 0; place < outline_.size(); ++place) {
      const Vec3 a = on_outline(place);
      const Vec3 b = on_outline(place + 1);
      if (a != to && b != to && turn(from, to, a) * turn(from, to, b) <= 0 &&
          turn(a, b, from) * turn(a, b, to) < 0) {
        return true;
      }
    }
    return false;
  }

  // The nearest corner of the outline that `start` sees on its right.
  std::optional<size_t> bridge_from(uint32_t start) {
    std::vector<std::pair<double, size_t>> nearest;
    for (size_t place = 0; place < outline_.size(); ++place) {
      if (how_far_right(outline_[place]) >= how_far_right(start) && faces(place, at(start))) {
        nearest.emplace_back(squared_length(on_outline(place) - at(start)), place);
      }
    }
    for (std::ranges::make_heap(nearest, std::greater()); !nearest.empty(); nearest.pop_back()) {
      check_limit(steps_ += outline_.size(), kMaxSteps, "steps to join a polygon's holes", line_);
      std::ranges::pop_heap(nearest, std::greater());
      if (!is_blocked(at(start), on_outline(nearest.back().second))) return nearest.back().second;
    }
    return std::nullopt;
  }

  Loop outline_;
  std::span<const Vec3> positions_;
  Line line_;
  Vec3 normal_;
  Vec3 rightward_;
  uint64_t steps_ = 0;
};

}  // namespace

Vec3 scaled_normal_of(const Loop& loop, std::span<const Vec3> positions) {
  Vec3 sum{};
  for (size_t last = 2; last < loop.size(); ++last) {
    sum += Facet{positions[loop[0]], positions[loop[last - 1]], positions[loop[last]]}.scaled_normal();
  }
  return sum;
}

std::optional<Loop> bridge_holes(Loop outline, std::vector<Loop> holes, std::span<const Vec3> positions,
                                 Line line) {
  std::erase_if(holes, [](const Loop& hole) { return hole.size() < 3; });
  if (outline.size() < 3) return outline;
  return Joiner(std::move(outline), positions, line).join(std::move(holes));
}

}  // namespace meshgauge
