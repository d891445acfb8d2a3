#include <gtest/gtest.h>

#include "tests/support/multi_mesh.h"
#include "tests/support/simplifying.h"
#include "tests/support/tables.h"

namespace meshgauge::testing {
namespace {

SimplifiedSoup simplified(const Soup& soup, const SimplifyGoal& goal) {
  return simplify_on(*make_cpu_backend(2), soup.obj(), goal);
}

void expect_no_new_flaws(const Soup& before, const Soup& after) {
  const Asked asked = with_only({"topology", "quality", "intersections"});
  const Json old_record = cpu_record(before.obj(), asked);
  const Json new_record = cpu_record(after.obj(), asked);
  for (const char* field :
       {"/topology/boundary_edges", "/topology/nonmanifold_edges", "/topology/misoriented_edges",
        "/topology/nonmanifold_vertices", "/topology/duplicate_triangles", "/quality/degenerate_triangles",
        "/intersections/pairs", "/intersections/crossing_pairs"}) {
    EXPECT_LE(new_record.at(Json::json_pointer(field)), old_record.at(Json::json_pointer(field))) << field;
  }
  EXPECT_EQ(new_record["topology"]["euler"], old_record["topology"]["euler"]);
}

Soup bumpy(const Soup& soup, Random& random, double height) {
  return soup.moved([&](Vec3 point) { return point * (1 + between(random, -height, height)); });
}

TEST(Simplifying, TheBoundHoldsAndNoFlawIsAdded) {
  for (uint64_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const std::array shapes{
        bumpy(sphere(3), random, 0.03),
        turned(subdivided(joined(convex_bodies(random))), random),
        joined({sphere(3), inside_out(scaled(turned(sphere(3), random), 0.97))}),
        without_triangles(torus(24, 14), [&](const Facet& /*each*/) { return below(random, 12) == 0; }),
        bumpy(subdivided(subdivided(disc(9, 0))), random, 0.02),
        random_soup(random)};
    const Soup& soup = shapes.at(seed % shapes.size());
    const double limit = between(random, 0.01, 0.2);
    const auto [result, bound] = simplified(soup, {.max_distance = limit});
    EXPECT_LE(bound, limit);
    EXPECT_LE(compare_on(*make_cpu_backend(2), soup.obj(), result.obj()).lower(), bound);
    EXPECT_TRUE(result.triangles.size() < soup.triangles.size() || &soup == &shapes.back());
    expect_no_new_flaws(soup, result);
  }
}

TEST(Simplifying, AnEdgeWithoutLengthOpensNoCrack) {
  Soup ring = torus(24, 14);
  ring.positions[ring.triangles[0].a] = ring.positions[ring.triangles[0].b];
  const Soup result = simplified(ring, {.max_distance = 0.1}).soup;
  EXPECT_LT(result.triangles.size(), ring.triangles.size() / 2);
  expect_no_new_flaws(ring, result);
}

TEST(Simplifying, FlatFacesCollapseAtNextToNoDistance) {
  const auto [result, bound] =
      simplified(tilted(subdivided(subdivided(subdivided(box({2, 3, 4}))))), {.max_distance = 1e-7});
  EXPECT_EQ(result.triangles.size(), 12);
  EXPECT_NEAR(cpu_record(result.obj())["volume"]["signed"].get<double>(), 24, 1e-9);
}

// A polygon of n corners strays from its circle by 1 - cos(pi / n).
TEST(Simplifying, ACylinderOfSliversGetsNearlyTheFewestSides) {
  const size_t sides =
      simplified(cylinder(3000, 0), {.max_distance = 1 - cos(kPi / 40)}).soup.positions.size() / 2;
  EXPECT_TRUE(sides >= 40 && sides <= 66) << sides;
}

TEST(Simplifying, ItStopsAtWhicheverLimitBindsFirst) {
  const Soup ring = torus(60, 30);
  EXPECT_EQ(simplified(ring, {.triangles = 500}).soup.triangles.size(), 500);
  EXPECT_EQ(simplified(ring, {.max_distance = 1, .triangles = 500}).soup.triangles.size(), 500);
  EXPECT_GT(simplified(ring, {.max_distance = 0.005, .triangles = 500}).soup.triangles.size(), 1000);
  EXPECT_EQ(simplified(sphere(3), {.triangles = 1}).soup.triangles.size(), 4);
}

TEST(Simplifying, EveryBackEndAgrees) {
  expect_same_simplifying(shuffled_backend(), 24);
  expect_same_simplifying_in_a_group(*shuffled_multi_mesh_runner(), 16);
}

}  // namespace
}  // namespace meshgauge::testing
