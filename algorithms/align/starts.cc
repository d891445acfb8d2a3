#include "algorithms/align/starts.h"

namespace meshgauge {
namespace {

// The handicaps. A symmetric part that hasn't been turned stays so, and a copy goes onto its own triangles,
// whose UVs it has.
constexpr double kShifted = 0.02;
constexpr double kByTriangles = 0.04;
constexpr double kTurned = 0.06;
constexpr double kMirrored = 0.1;

Transform frame_onto_frame(const Axes& from, const Axes& to, double scale) {
  const auto image_of = [&](Vec3 axis) { return to.combined(from(axis)) * scale; };
  return {image_of({1, 0, 0}), image_of({0, 1, 0}), image_of({0, 0, 1})};
}

Axes mirrored(const Axes& axes) { return {axes.x * -1, axes.y, axes.z}; }
Axes upside_down(const Axes& axes) { return {axes.x, axes.y * -1, axes.z * -1}; }

std::array<Axes, 4> half_turns_of(const Axes& axes) {
  const Axes spun{axes.x * -1, axes.y * -1, axes.z};
  return {axes, upside_down(axes), spun, upside_down(spun)};
}

// All 24.
std::vector<Axes> quarter_turns_of(const Axes& axes) {
  const auto [x, y, z] = axes;
  std::vector<Axes> turns;
  for (const Axes& order : {Axes{x, y, z}, Axes{y, z, x}, Axes{z, x, y}}) {
    std::ranges::copy(half_turns_of(order), std::back_inserter(turns));
    std::ranges::copy(half_turns_of(mirrored({order.y, order.x, order.z})), std::back_inserter(turns));
  }
  return turns;
}

// About z, in nearly even steps, and either way up. It needs no sine, whose rounding may vary.
std::vector<Axes> spins_about(Vec3 axis, int steps) {
  constexpr double kTangentOfEighth = 0.41421356237309503;
  const Axes start = Axes::with_z(axis);
  std::vector<Axes> spins;
  for (int step = 0; step < steps; ++step) {
    const double t = kTangentOfEighth * (2.0 * step / steps - 1);
    const Transform half = Transform::from({}, axis * t, 1, {1, 1, 1});
    const Transform turn = half * half;
    spins.push_back({turn.direction(start.x), turn.direction(start.y), axis});
    spins.push_back(upside_down(spins.back()));
  }
  return spins;
}

Axes frame_through(Vec3 first, Vec3 second) {
  const Vec3 z = normalized(cross(first, second));
  return {normalized(first), cross(z, normalized(first)), z};
}

// A triangle in a side's coordinates, with its longest edge from a to b, and its shortest from a to c.
struct TriangleShape {
  Facet facet;
  double longest;
  double shortest_share;
  double middle_share;

  // Those that are large enough to give an accurate pose, by `shortest_share`.
  static std::vector<TriangleShape> all_of(const Side& side) {
    const Transform to_local = side.placement().inverse_similarity();
    std::vector<TriangleShape> shapes;
    for (const Facet& given : side.surface().facets()) {
      auto [a, b, c] = Facet{to_local.point(given.a), to_local.point(given.b), to_local.point(given.c)}
                           .longest_edge_first();
      if (squared_length(c - a) > squared_length(c - b)) std::swap(a, b);
      const double longest = length(b - a);
      if (length(cross(b - a, c - a)) > 0.005 * longest)
        shapes.push_back({{a, b, c}, longest, length(c - a) / longest, length(c - b) / longest});
    }
    std::ranges::stable_sort(shapes, {}, &TriangleShape::shortest_share);
    return shapes;
  }

  Axes frame() const { return frame_through(facet.b - facet.a, facet.c - facet.a); }
};

// Roughly, and giving up once it is over `enough`.
double misfit_on_grid(const Transform& pose, std::span<const SurfacePoint> points, const SampleGrid& grid,
                      double enough) {
  const double shrink = 1 / squared_length(pose.x);
  double sum = 0;
  for (size_t number = 0; number < points.size() && sum < enough; ++number) {
    const Vec3 moved = pose.point(points[number].position);
    const SurfacePoint& near = grid.sample_near(moved);
    const double height = dot(moved - near.position, near.normal);
    const double square = (height * height + 0.1 * squared_length(moved - near.position)) * shrink;
    const double cosine = dot(pose.direction(points[number].normal), near.normal);
    sum += lesser(1.0, 25 * square) + 0.3 * (1 - cosine * cosine * shrink);
  }
  return sum;
}

}  // namespace

void Starts::add(std::vector<Fit>& fits, const Axes& from, const Axes& to, double handicap) const {
  fits.push_back({frame_onto_frame(from, to, scale_), handicap});
  if (may_mirror_)
    fits.push_back({frame_onto_frame({from.x, from.y, from.z * -1}, to, scale_), handicap + kMirrored});
}

// A copy that has only been moved mostly keeps the order of its triangles.
void Starts::add_by_triangles(std::vector<Fit>& fits) const {
  if (moving_.surface().triangle_count() != fixed_.surface().triangle_count()) return;
  const std::vector<SurfacePoint>& from = moving_.triangle_centres();
  const std::vector<SurfacePoint>& to = fixed_.triangle_centres();
  const auto greatest = [&](const auto& size) {
    return static_cast<size_t>(std::ranges::max_element(from, {}, size) - from.begin());
  };
  const size_t first = greatest([](const SurfacePoint& each) { return squared_length(each.position); });
  const size_t second = greatest(
      [&](const SurfacePoint& each) { return squared_length(cross(from[first].position, each.position)); });
  const auto spans_plane = [&](const std::vector<SurfacePoint>& points) {
    return length(cross(points[first].position, points[second].position)) > 1e-6;
  };
  if (!spans_plane(from) || !spans_plane(to)) return;
  add(fits, frame_through(from[first].position, from[second].position),
      frame_through(to[first].position, to[second].position), kByTriangles);
}

std::vector<Fit> Starts::plain() const {
  std::vector<Fit> fits{{fixed_.placement().inverse_similarity() * moving_.placement()},
                        {frame_onto_frame({}, {}, scale_), kShifted}};
  add_by_triangles(fits);
  for (const Axes& to : half_turns_of(fixed_.principal_axes()))
    add(fits, moving_.principal_axes(), to, kTurned);
  return fits;
}

std::vector<Fit> Starts::by_congruent_triangles(bool may_scale) const {
  constexpr size_t kMaxTriangles = 400'000;
  constexpr size_t kPicks = 24;
  constexpr size_t kMaxMatches = 12;
  constexpr double kRounding = 2e-5;
  if (greater(moving_.surface().triangle_count(), fixed_.surface().triangle_count()) > kMaxTriangles)
    return {};
  const std::vector<TriangleShape> own = TriangleShape::all_of(moving_);
  const std::vector<TriangleShape> others = TriangleShape::all_of(fixed_);
  std::vector<Fit> fits;
  for (size_t pick = 0; pick < lesser(kPicks, own.size()); ++pick) {
    const TriangleShape& from = own[pick * own.size() / lesser(kPicks, own.size())];
    const double slack = kRounding / from.longest;
    size_t matches = 0;
    for (auto to = std::ranges::lower_bound(others, from.shortest_share - slack, {},
                                            &TriangleShape::shortest_share);
         to != others.end() && to->shortest_share <= from.shortest_share + slack && matches < kMaxMatches;
         ++to) {
      const double scale = to->longest / from.longest;
      const bool has_size = may_scale ? scale > 0.5 && scale < 2 : fabs(scale / scale_ - 1) < slack;
      if (!has_size || fabs(to->middle_share - from.middle_share) > slack) continue;
      ++matches;
      const size_t first = fits.size();
      add(fits, from.frame(), to->frame(), kTurned);
      for (Fit& fit : std::span(fits).subspan(first)) {
        if (may_scale) fit.pose = frame_onto_frame({}, {}, scale / scale_) * fit.pose;
        fit.pose.origin = to->facet.center() - fit.pose.direction(from.facet.center());
      }
    }
  }
  return fits;
}

std::vector<Fit> Starts::by_any_axes() const {
  std::vector<Fit> fits;
  for (const Axes& to : quarter_turns_of(fixed_.principal_axes()))
    add(fits, moving_.principal_axes(), to, kTurned);
  return fits;
}

std::vector<Fit> Starts::by_spinning() const {
  const std::optional<Vec3> from = moving_.axis_of_spin();
  const std::optional<Vec3> to = fixed_.axis_of_spin();
  std::vector<Fit> fits;
  if (!from || !to) return fits;
  for (const Axes& spun : spins_about(*to, 23)) add(fits, Axes::with_z(*from), spun, kTurned);
  return fits;
}

std::vector<Fit> Starts::by_anchor(std::span<const SurfacePoint> moving, size_t anchor,
                                   const SampleGrid& fixed, double scale) const {
  constexpr size_t kPlaces = 600;
  constexpr size_t kPoints = 32;
  constexpr size_t kKept = 64;
  const auto [position, normal] = moving[anchor % moving.size()];
  const std::span<const SurfacePoint> points = moving.first(lesser(kPoints, moving.size()));
  std::vector<Fit> spins;
  for (const Axes& spun : spins_about({0, 0, 1}, 13)) add(spins, Axes::with_z(normal), spun, kTurned);

  std::vector<Fit> best;  // A heap, with the worst on top.
  for (size_t place = 0; place < lesser(kPlaces, fixed.samples().size()); ++place) {
    const SurfacePoint& target = fixed.samples()[(anchor * kPlaces + place) % fixed.samples().size()];
    const Transform onto = frame_onto_frame({}, Axes::with_z(target.normal), scale / scale_);
    for (Fit fit : spins) {
      fit.pose = onto * fit.pose;
      fit.pose.origin = target.position - fit.pose.direction(position);
      const double enough = best.size() < kKept ? kInfinity : best.front().misfit;
      fit.misfit = misfit_on_grid(fit.pose, points, fixed, enough);
      if (fit.misfit >= enough) continue;
      best.push_back(fit);
      std::ranges::push_heap(best, {}, &Fit::misfit);
      if (best.size() <= kKept) continue;
      std::ranges::pop_heap(best, {}, &Fit::misfit);
      best.pop_back();
    }
  }
  return best;
}

std::vector<Fit> Starts::turns_of(const Fit& fit) const {
  std::vector<Fit> fits;
  for (const Side* side : {&fixed_, &moving_}) {
    for (const Axes& to : quarter_turns_of(side->principal_axes())) {
      for (const Axes& image : {to, mirrored(to)}) {
        const Transform turn = frame_onto_frame(side->principal_axes(), image, 1);
        const Transform pose = side == &fixed_ ? turn * fit.pose : fit.pose * turn;
        if (may_mirror_ || !pose.mirrors())
          fits.push_back({pose, kTurned + (pose.mirrors() ? kMirrored : 0)});
      }
    }
  }
  std::erase_if(fits, [&](const Fit& each) { return difference_between(each.pose, fit.pose) < 1e-6; });
  return fits;
}

std::vector<Fit> Starts::spins_of(const Fit& fit) const {
  constexpr int kSteps = 181;
  const double handicap = kTurned + (fit.pose.mirrors() ? kMirrored : 0);
  std::vector<Fit> fits;
  for (const Side* side : {&fixed_, &moving_}) {
    const std::optional<Vec3> axis = side->axis_of_spin();
    if (!axis) continue;
    for (const Axes& spun : spins_about(*axis, kSteps)) {
      const Transform turn = frame_onto_frame(Axes::with_z(*axis), spun, 1);
      fits.push_back({side == &fixed_ ? turn * fit.pose : fit.pose * turn, handicap});
    }
  }
  return fits;
}

}  // namespace meshgauge
