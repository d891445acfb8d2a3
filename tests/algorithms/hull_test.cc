#include "algorithms/solid/hull/convex_hull.h"
#include "core/geometry/predicates.h"
#include "tests/support/solids.h"

namespace meshgauge::testing {
namespace {

Json hull_of(const Soup& soup) { return section_of(soup, "hull"); }

Soup cloud(Random& random, size_t count) {
  Soup soup;
  for (; count > 0; --count)
    soup.positions.push_back({between(random, 0, 2), between(random, 0, 3), between(random, 0, 4)});
  return soup;
}

// A triangle is on the hull if it faces no point.
Json by_all_triples(const std::vector<Vec3>& points) {
  double volume = 0;
  double area = 0;
  int faces = 0;
  for (size_t a = 0; a < points.size(); ++a) {
    for (size_t b = a + 1; b < points.size(); ++b) {
      for (size_t c = a + 1; c < points.size(); ++c) {
        const Facet face{points[a], points[b], points[c]};
        const auto is_faced = [&](Vec3 point) { return dot(face.scaled_normal(), point - face.a) > 1e-12; };
        if (b == c || std::ranges::any_of(points, is_faced)) continue;
        volume += dot(face.a, face.scaled_normal()) / 6;
        area += face.area();
        ++faces;
      }
    }
  }
  return {{"volume", volume}, {"area", area}, {"vertices", faces / 2 + 2}, {"convexity", nullptr}};
}

TEST(Hull, ACloudsIsThatOfAllTriples) {
  Random random(1);
  for (int round = 0; round < 30; ++round) {
    const Soup soup = cloud(random, 4 + below(random, 50));
    ASSERT_TRUE(agrees(hull_of(soup), by_all_triples(soup.positions), 1e-12));
  }
}

TEST(Hull, PointsWithinItOrOnItsFacesAreNoCorners) {
  Random random(2);
  const Soup soup = joined({cloud(random, 30'000), {subdivided(subdivided(box({2, 3, 4}))).positions}});
  const Json expected{{"volume", 24.0}, {"area", 52.0}, {"vertices", 8}};
  EXPECT_TRUE(agrees(hull_of(soup.renumbered(random)), expected, 1e-12));
  EXPECT_TRUE(
      agrees(record_from(shuffled_backend(), soup.obj(), with_only({"hull"}))["hull"], expected, 1e-12));
}

TEST(Hull, AConvexBodyIsItsOwn) {
  for (const Soup& soup : {sphere(5), cylinder(3000, 0)}) {
    const Json report = cpu_record(soup.obj(), everything());
    EXPECT_TRUE(agrees(
        report["hull"],
        {{"volume", report["volume"]["signed"]}, {"area", report["area"]["total"]}, {"convexity", 1.0}},
        1e-10));
  }
}

TEST(Hull, UnusedVerticesDontCount) {
  const Soup two_boxes = joined({box({1, 1, 1}), shifted(box({1, 1, 1}), {3, 0, 0}), {{{50, 50, 50}}}});
  EXPECT_TRUE(agrees(hull_of(two_boxes), {{"volume", 4.0}, {"convexity", 0.5}}, 1e-12));
}

TEST(Hull, TheLeastBoxOfATurnedBoxIsThatBoxAtAnyScaleAndPlace) {
  Random random(3);
  for (int round = 0; round < 30; ++round) {
    const double scale = std::array{1.0, 1e40, 1e-40}.at(round % 3);
    const Soup soup = shifted(turned(subdivided(box({2, 3, 4})), random), {round * 1e5, 0, 0});
    const Json found = hull_of(scaled(soup, scale))["box"];
    ASSERT_LT(length(vector_in(found["size"]) / scale - Vec3{4, 3, 2}), 1e-7) << round;
    ASSERT_LT(length(vector_in(found["center"]) / scale - (soup.positions[0] + soup.positions[7]) / 2), 1e-7);
  }
}

TEST(Hull, TheBoxHoldsEveryPointAndIsNoLargerThanTheAabb) {
  Random random(4);
  for (int round = 0; round < 30; ++round) {
    const Soup soup = cloud(random, 4 + below(random, 300));
    const Json report = cpu_record(soup.obj(), everything());
    const Json& found = report["hull"]["box"];
    const Vec3 aabb = vector_in(report["bounds"]["size"]);
    ASSERT_LE(found["volume"], aabb.x * aabb.y * aabb.z * (1 + 1e-14));
    const Axes axes{vector_in(found["axes"][0]), vector_in(found["axes"][1]), vector_in(found["axes"][2])};
    ASSERT_NEAR(dot(cross(axes.x, axes.y), axes.z), 1, 1e-12);
    for (const Vec3 point : soup.positions) {
      ASSERT_LT(max_component(abs_components(axes(point - vector_in(found["center"]))) -
                              vector_in(found["size"]) / 2),
                1e-12);
    }
  }
}

TEST(Hull, FlatInputHasNoVolume) {
  const auto flat = [](double area, int vertices, Vec3 size) {
    return Json{{"volume", 0},
                {"area", area},
                {"vertices", vertices},
                {"convexity", nullptr},
                {"box", {{"size", {size.x, size.y, size.z}}}}};
  };
  EXPECT_TRUE(agrees(hull_of(striped_square(20, true)), flat(2, 4, {1, 1, 0}), 1e-12));
  EXPECT_TRUE(agrees(hull_of({{{0, 0, 0}, {3, 4, 0}, {6, 8, 0}}}), flat(0, 2, {10, 0, 0}), 1e-12));
  EXPECT_TRUE(agrees(hull_of({{{1, 2, 3}, {1, 2, 3}}}), flat(0, 1, {0, 0, 0}), 1e-12));
}

// So many points are shared among regions.
TEST(Hull, ALargeOneIsTheSameForAnyThreads) {
  constexpr size_t kOnSphere = 45'000;
  Random random(5);
  std::vector<Vec3> points;
  for (size_t point = 0; point < 3 * kOnSphere; ++point) {
    const Vec3 way = normalized({between(random, -1, 1), between(random, -1, 1), between(random, -1, 1)});
    points.push_back(way * (point < kOnSphere ? 1 : between(random, 0.5, 0.99)));
  }
  Workers workers(4);
  const ConvexHull hull = convex_hull_of(points, workers).value();
  EXPECT_EQ(hull.corners, kOnSphere);
  EXPECT_EQ(hull.facets.size(), 2 * kOnSphere - 4);
  EXPECT_NEAR(hull.volume(), 4 * kPi / 3, 0.003);
  for (size_t facet = 0; facet < hull.facets.size(); facet += 997) {
    const ExactPlane plane(hull.facets[facet]);
    ASSERT_TRUE(std::ranges::none_of(hull.points, [&](Vec3 point) { return plane.orient3d(point) > 0; }));
  }
  const ConvexHull alone = convex_hull_of(points).value();
  EXPECT_EQ(alone.points, hull.points);
  EXPECT_EQ(alone.volume(), hull.volume());
}

TEST(Hull, VeryManyPointsOnAFewPlanes) {
  for (const int layers : {1, 3}) {
    std::vector<Vec3> points;
    for (int z = 0; z < layers; ++z) {
      for (int y = 0; y < 400; ++y) {
        for (int x = 0; x < 400; ++x) points.push_back({1.0 * x, 1.0 * y, 1.0 * z});
      }
    }
    const ConvexHull hull = convex_hull_of(points).value();
    EXPECT_EQ(hull.corners, layers == 1 ? 4 : 8);
    EXPECT_EQ(hull.volume(), 399 * 399 * (layers - 1));
  }
}

}  // namespace
}  // namespace meshgauge::testing
