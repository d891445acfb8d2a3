#include <fmt/format.h>

#include <algorithm>

#include "core/geometry/transform.h"
#include "tests/support/meshes.h"
#include "tests/support/reports.h"

namespace meshgauge::testing {
namespace {

using Polygon = std::vector<Vec2>;

Json report_of(const Polygon& polygon, const Transform& placement = {}) {
  Soup soup;
  std::string face = "f";
  for (const Vec2 corner : polygon) {
    soup.positions.push_back(placement.point({corner.x, corner.y, 0}));
    face += fmt::format(" {}", soup.positions.size());
  }
  return cpu_record(soup.obj() + face);
}

// Triangles that overlap or leave the polygon would add up to more than the shoelace formula gives.
::testing::AssertionResult is_split_well(const Polygon& polygon, const Transform& placement = {}) {
  double doubled = 0;
  for (size_t at = 0; at < polygon.size(); ++at) {
    const Vec2 next = polygon[(at + 1) % polygon.size()];
    doubled += polygon[at].x * next.y - next.x * polygon[at].y;
  }
  return agrees(report_of(polygon, placement),
                {{"counts", {{"triangles", polygon.size() - 2}}},
                 {"area", {{"total", fabs(doubled) / 2}}},
                 {"warnings", Json::array()}},
                1e-10);
}

Polygon star(Random& random, size_t corners) {
  Polygon polygon;
  for (size_t corner = 0; corner < corners; ++corner) {
    const double angle = 2 * kPi * static_cast<double>(corner) / static_cast<double>(corners);
    const double radius = between(random, 0.1, 1);
    polygon.push_back({radius * cos(angle), radius * sin(angle)});
  }
  return polygon;
}

// Columns of whole heights: full of corners on straight edges and on diagonals.
Polygon skyline(Random& random, int columns) {
  Polygon polygon{{0, 0}, {1.0 * columns, 0}};
  for (int column = columns; column > 0; --column) {
    const Vec2 right{1.0 * column, static_cast<double>(1 + below(random, 4))};
    if (polygon.back() != right) polygon.push_back(right);
    polygon.push_back({column - 1.0, right.y});
  }
  return polygon;
}

TEST(Polygons, RandomOnesInAnyPlaneFromAnyFirstCorner) {
  Random random(1);
  for (int round = 0; round < 1000; ++round) {
    Polygon polygon = round % 2 == 0 ? star(random, 4 + below(random, 40)) : skyline(random, 1 + round % 17);
    std::ranges::rotate(polygon, polygon.begin() + below(random, polygon.size()));
    if (below(random, 2) == 0) std::ranges::reverse(polygon);
    ASSERT_TRUE(is_split_well(polygon)) << "round " << round;
    ASSERT_EQ(report_of(polygon)["quality"]["degenerate_triangles"], 0) << "round " << round;
    const Vec3 axis{between(random, -1, 1), between(random, -1, 1), between(random, -1, 1)};
    ASSERT_TRUE(is_split_well(polygon, Transform::from({1, 2, 3}, axis, 0.5, {1, 1, 1})))
        << "tilted, round " << round;
  }
}

TEST(Polygons, HolesJoinedByBridgesRepeatedCornersAndSpurs) {
  const Polygon frame{{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0}, {2, 2}, {2, 4}, {5, 5},
                      {5, 7}, {7, 7}, {7, 5}, {5, 5}, {2, 4}, {4, 4}, {4, 2}, {2, 2}};
  const Polygon spur{{0, 0}, {4, 0}, {4, 0}, {4, 2}, {7, 2}, {4, 2}, {4, 4}, {2, 1}, {0, 4}};
  for (Polygon polygon : {frame, spur}) {
    for (size_t turn = 0; turn < polygon.size(); ++turn) {
      std::ranges::rotate(polygon, polygon.begin() + 1);
      EXPECT_TRUE(is_split_well(polygon)) << polygon.size() << " corners, turn " << turn;
    }
  }
}

TEST(Polygons, FiftyThousandCorners) {
  Random random(2);
  EXPECT_TRUE(is_split_well(star(random, 50'000)));
  EXPECT_TRUE(is_split_well(skyline(random, 29'000)));
  Polygon spiral(50'000);
  for (size_t step = 0; step < spiral.size() / 2; ++step) {
    const double angle = 0.05 * static_cast<double>(step);
    spiral[step] = {(angle + 4) * cos(angle), (angle + 4) * sin(angle)};
    spiral[spiral.size() - 1 - step] = {(angle + 1) * cos(angle), (angle + 1) * sin(angle)};
  }
  EXPECT_TRUE(is_split_well(spiral));
}

// In quadratic time, each of these would outlast the test's limit.
TEST(Polygons, ATurnedCombAndFacesThatRevisitTheirPoints) {
  constexpr int kTeeth = 100'000;
  Polygon comb{{0, -1}, {2 * kTeeth, -1}};
  for (int tooth = kTeeth; tooth > 0; --tooth) {
    comb.insert(comb.end(),
                {{2.0 * tooth, 9}, {2.0 * tooth - 1, 9}, {2.0 * tooth - 1, 0}, {2.0 * tooth - 2, 0}});
  }
  for (Vec2& corner : comb) corner = {4 * corner.x - 3 * corner.y, 3 * corner.x + 4 * corner.y};
  EXPECT_TRUE(is_split_well(comb));

  constexpr int kPetals = 100'000;
  Polygon flower;
  const auto rim = [](int step) { return Vec2{cos(kPi * step / kPetals), sin(kPi * step / kPetals)}; };
  for (int petal = 0; petal < kPetals; ++petal) {
    flower.insert(flower.end(), {{0, 0}, rim(2 * petal), rim(2 * petal + 1)});
  }
  EXPECT_TRUE(is_split_well(flower));

  Polygon laps;
  while (laps.size() < 300'000) laps.insert(laps.end(), {{0, 0}, {4, 0}, {4, 4}, {2, 1}, {0, 4}});
  EXPECT_EQ(report_of(laps)["counts"]["triangles"], laps.size() - 2);
}

TEST(Polygons, OneThatCrossesItselfStillGivesItsTrianglesAndAWarning) {
  Random random(3);
  for (const size_t corners : {5, 50'000}) {
    Polygon scribble{{0, 0}, {1, 1}, {1, 0}, {0, 1.5}};
    while (scribble.size() < corners) scribble.push_back({between(random, -1, 0), between(random, 0, 1)});
    const Json report = report_of(scribble);
    EXPECT_EQ(report["counts"]["triangles"], corners - 2);
    EXPECT_EQ(report["warnings"][0]["code"], "tangled_face");
  }
}

TEST(Polygons, TextureCoordinatesFollowTheirCorners) {
  const std::string corners =
      "v 3 0 0\nv 3 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nv 0 0 0\nvt 0 0\nvt 0 3\nvt 1 3\nvt 1 1\nvt 3 1\nvt 3 "
      "0\n";
  const Json report = cpu_record(corners + "f 1/6 2/5 3/4 4/3 5/2 6/1\nf 1/6 3/4 5/2 6/1\n");
  EXPECT_TRUE(agrees(report["uv"], {{"area", 8}, {"density", 1}, {"flipped_triangles", 0}}, 0));
}

}  // namespace
}  // namespace meshgauge::testing
