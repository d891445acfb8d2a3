#include "repair/rims.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace meshgauge {
namespace {

Rim rim_along(const Draft& draft, std::span<const uint32_t> half_edges) {
  Rim rim{.half_edges = {half_edges.rbegin(), half_edges.rend()}};
  const Vec3 origin = draft.positions[draft.from(half_edges[0])];
  Vec3 moment{};
  for (const uint32_t corner : rim.half_edges) {
    const Vec3 position = draft.positions[draft.to(corner)];
    const Vec3 along = draft.along(corner);
    rim.vertices.push_back(draft.to(corner));
    rim.box.add(position);
    rim.length += length(along);
    moment += (position - origin - along / 2) * length(along);
  }
  rim.center = rim.length > 0 ? origin + moment / rim.length : origin;
  const Vec3 scaled_normal = scaled_normal_of(rim.vertices, draft.positions);
  rim.area = length(scaled_normal) / 2;
  rim.normal = is_zero(scaled_normal) ? Vec3{0, 0, 1} : normalized(scaled_normal);
  for (const uint32_t vertex : rim.vertices) {
    rim.height = greater(rim.height, fabs(dot(draft.positions[vertex] - rim.center, rim.normal)));
  }
  return rim;
}

class RimTracer {
 public:
  explicit RimTracer(const Draft& draft) : draft_(draft) {
    for (uint32_t corner = 0; corner < draft.corner_count(); ++corner) {
      if (draft.twins[corner] == kNone && !draft.is_dropped(corner / 3))
        leaving_.emplace(draft.from(corner), corner);
    }
  }

  std::vector<Rim> trace() {
    while (!leaving_.empty()) follow(leaving_.extract(leaving_.begin()).mapped());
    return std::move(rims_);
  }

 private:
  // Each time the way comes back to one of its vertices, that much is a rim. Where triangles are wound
  // against each other it may end, and is then none.
  void follow(uint32_t first) {
    std::vector<uint32_t> way;
    std::unordered_map<uint32_t, size_t> places;
    for (uint32_t corner = first; corner != kNone; corner = way.empty() ? kNone : take_next(way.back())) {
      places[draft_.from(corner)] = way.size();
      way.push_back(corner);
      const auto earlier = places.find(draft_.to(corner));
      if (earlier == places.end()) continue;
      const size_t start = earlier->second;
      rims_.push_back(rim_along(draft_, std::span(way).subspan(start)));
      for (; way.size() > start; way.pop_back()) places.erase(draft_.from(way.back()));
    }
  }

  // Where holes touch, it keeps to the same one: that lies counter-clockwise of the way back.
  uint32_t take_next(uint32_t arriving) {
    constexpr int kMostChoices = 16;
    constexpr double kRoundingDegrees = 0.01;
    const uint32_t vertex = draft_.to(arriving);
    const auto first = leaving_.lower_bound(vertex);
    auto end = first;
    Vec3 normal = normal_at(arriving);
    for (int choices = 0; choices < kMostChoices && end != leaving_.end() && end->first == vertex;
         ++choices, ++end) {
      normal += normal_at(end->second);
    }
    if (first == end) return kNone;
    const Axes axes = Axes::with_z(normalized(normal));
    const double back = degrees_about(axes, draft_.along(arriving) * -1) - kRoundingDegrees;
    const auto turn_to = [&](const auto& entry) {
      return fmod(degrees_about(axes, draft_.along(entry.second)) - back + 360, 360);
    };
    return leaving_.extract(std::ranges::min_element(first, end, {}, turn_to)).mapped();
  }

  Vec3 normal_at(uint32_t corner) const { return normalized(draft_.facet(corner / 3).scaled_normal()); }

  const Draft& draft_;
  std::multimap<uint32_t, uint32_t> leaving_;  // The half-edges without a twin that are in no rim yet.
  std::vector<Rim> rims_;
};

}  // namespace

std::vector<Rim> trace_rims(const Draft& draft) { return RimTracer(draft).trace(); }

}  // namespace meshgauge
