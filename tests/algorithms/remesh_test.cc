#include "algorithms/solid/remesh/cube_cases.h"
#include "tests/support/remeshing.h"
#include "tests/support/tables.h"

namespace meshgauge::testing {
namespace {

Remeshed remeshed(const Soup& soup, RemeshOptions options) {
  options.for_floats = true;
  options.solid.accuracy = 0.1;
  return remesh_on(*make_cpu_backend(2), soup, options);
}

double expect_sound(const Soup& soup) {
  const Json report = report_as_stl(soup);
  EXPECT_TRUE(is_closed_manifold(report));
  EXPECT_EQ(report["intersections"]["pairs"], 0);
  EXPECT_EQ(report["topology"]["collapsed_triangles"], 0);
  return report["volume"]["signed"];
}

TEST(Remesh, NoTwoTrianglesOfACubeMeetWhereverItsVerticesLie) {
  Random random(1);
  Soup cubes;
  for (int round = 0; round < 20; ++round) {
    for (const CubeCase& each : cube_cases()) {
      const auto first = static_cast<uint32_t>(cubes.positions.size());
      for (uint32_t edge = 0; edge < 24; ++edge) {
        const double share = std::array{0.02, 0.98, between(random, 0.02, 0.98)}.at(below(random, 3));
        const auto along = [&](uint32_t axis) { return edge / 8 == axis ? share : edge >> axis & 1; };
        cubes.positions.push_back({first / 12.0 + along(0), along(1), along(2)});
      }
      for (size_t at = 0; at < size_t{3} * each.triangles; at += 3) {
        cubes.triangles.push_back(
            {first + each.edges[at], first + each.edges[at + 1], first + each.edges[at + 2]});
      }
    }
  }
  EXPECT_GT(cubes.triangles.size(), 20 * 254);
  EXPECT_EQ(section_of(cubes, "intersections")["pairs"], 0);
}

TEST(Remesh, AnyTrianglesGiveASoundSolid) {
  Random random(2);
  for (int round = 0; round < 24; ++round) {
    const Soup soup = round % 4 == 3 ? nearly_degenerate_soup(random) : random_soup(random);
    const auto cells = static_cast<uint32_t>(6 + below(random, 24));
    const Remeshed result = remeshed(soup, {.cells = cells, .offset = {round % 3 * 2.0, true}});
    if (round % 3 == 0 && result.mesh.triangles.empty()) continue;
    EXPECT_GT(expect_sound(soup_of(result.mesh)), 0) << "round " << round;
  }
}

TEST(Remesh, OverlappingBodiesBecomeTheirUnion) {
  Random random(4);
  for (int round = 0; round < 3; ++round) {
    const std::vector<Soup> bodies = convex_bodies(random);
    const double expected = union_of(bodies).volume;
    const Remeshed result = remeshed(joined(bodies), {.cells = 70});
    EXPECT_NEAR(expect_sound(soup_of(result.mesh)), expected, 0.02 * expected);
    EXPECT_EQ(result.thin_share, 0);
  }
}

TEST(Remesh, TheSurfaceIsWithinACellAndWhatWasBuriedIsGone) {
  const Soup outer = tilted(box({2, 3, 4}));
  const Soup buried = tilted(shifted(box({1, 1, 1}), {0.5, 1, 1}));
  const Remeshed result = remeshed(joined({outer, buried}), {.cells = 30});
  const Comparison distance = compare_on(*make_cpu_backend(2), soup_of(result.mesh).obj(), outer.obj());
  EXPECT_LT(distance.a_to_b.upper, result.cell);
  EXPECT_LT(distance.b_to_a.upper, 1.5 * result.cell);  // At its corners.
}

TEST(Remesh, AHoleIsSpannedWhereTheSolidEnds) {
  const Soup open = without_triangles(sphere(3), [](const Facet& each) {
    return each.center().z > 0.6 + 0.3 * each.center().x * each.center().x;
  });
  const double expected = section_of(open, "solid")["volume"];
  EXPECT_NEAR(expect_sound(soup_of(remeshed(open, {.cells = 66}).mesh)), expected, 0.004 * expected);
}

TEST(Remesh, AnOffsetGivesASheetABody) {
  const Soup square = tilted(striped_square(3, true));
  EXPECT_TRUE(remeshed(square, {.cells = 20, .keeps_sheets = false}).mesh.triangles.empty());
  const double d = 0.1;
  const Remeshed result = remeshed(square, {.cells = 60, .offset = {d}});
  const double by_steiner = 2 * d + 2 * kPi * d * d + 4 * kPi / 3 * d * d * d;
  EXPECT_NEAR(expect_sound(soup_of(result.mesh)), by_steiner, 0.01 * by_steiner);
  EXPECT_EQ(result.thin_share, 0);
}

TEST(Remesh, AnOffsetBelowACellStillCounts) {
  const auto volume = [](double offset) {
    return expect_sound(soup_of(remeshed(sphere(4), {.cells = 24, .offset = {offset}}).mesh));
  };
  EXPECT_NEAR(volume(0.02) / volume(0), 1.02 * 1.02 * 1.02, 0.002);
}

TEST(Remesh, ThinWallsAreFoundButSharpEdgesAreNone) {
  const Remeshed with_fin =
      remeshed(joined({box({1, 1, 1}), shifted(box({1, 1, 0.01}), {2, 0, 0.3})}), {.cells = 30});
  EXPECT_NEAR(*with_fin.thin_share, 2 / 8.04, 0.01);
  EXPECT_GT(with_fin.thinnest_at.x, 2);
  const Soup tetrahedron{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                         {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {0, 3, 2}}};
  EXPECT_EQ(remeshed(tetrahedron, {.cells = 10}).thin_share, 0);
}

TEST(Remesh, FarFromTheOriginItStaysSoundInFloatsOrRefuses) {
  EXPECT_GT(expect_sound(soup_of(remeshed(shifted(sphere(2), {3e4, 0, 0}), {.cells = 20}).mesh)), 3);
  EXPECT_THROW(remeshed(shifted(sphere(2), {3e6, 0, 0}), {.cells = 20}), Error);
}

TEST(Remesh, TheOrderOfItemsDoesNotMatter) { expect_same_remeshing(shuffled_backend(), 12); }

}  // namespace
}  // namespace meshgauge::testing
