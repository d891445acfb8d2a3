#include <numbers>

#include "tests/support/meshes.h"
#include "tests/support/naive_distance.h"
#include "tests/support/tables.h"

namespace meshgauge::testing {
namespace {

Comparison compare(const Soup& a, const Soup& b, const ComparisonRequest& request = {}) {
  return compare_on(*make_cpu_backend(2), a.obj(), b.obj(), request);
}

::testing::AssertionResult brackets(const Comparison& result, const OneWayDistance& way, double truth) {
  if (way.lower <= truth && truth <= way.upper && way.upper - way.lower <= result.accuracy &&
      result.warnings.empty()) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure()
         << truth << " and [" << way.lower << ", " << way.upper << "] at accuracy " << result.accuracy << " "
         << warnings_json(result.warnings);
}

Soup skew_quad(bool flipped) {
  return {
      {{0, 0, 0}, {1, 0, 1}, {1, 1, 0}, {0, 1, 1}},
      flipped ? std::vector<Triangle>{{0, 1, 3}, {1, 2, 3}} : std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}}};
}

// The unit square on a grid, with the inner vertices moved about.
Soup square(uint32_t steps, Random& random) {
  Soup soup;
  const auto coordinate = [&](uint32_t step) {
    return (step + (step % steps == 0 ? 0 : between(random, -0.2, 0.2))) / steps;
  };
  for (uint32_t vertex = 0; vertex < (steps + 1) * (steps + 1); ++vertex) {
    soup.positions.push_back({coordinate(vertex % (steps + 1)), coordinate(vertex / (steps + 1)), 0});
    if (vertex % (steps + 1) == steps || vertex / (steps + 1) == steps) continue;
    soup.triangles.insert(soup.triangles.end(), {{vertex, vertex + 1, vertex + steps + 2},
                                                 {vertex, vertex + steps + 2, vertex + steps + 1}});
  }
  return soup;
}

TEST(Distance, AFlippedDiagonalThatVerticesCannotSee) {
  // The quads are halves of a regular tetrahedron. The middle of an edge is half its height from the far
  // faces.
  for (const double accuracy : {1e-3, 1e-10}) {
    const Comparison result = compare(skew_quad(false), skew_quad(true), {{accuracy}});
    EXPECT_TRUE(brackets(result, result.a_to_b, std::numbers::inv_sqrt3));
    EXPECT_TRUE(brackets(result, result.b_to_a, std::numbers::inv_sqrt3));
    EXPECT_NEAR(length(result.a_to_b.at - Vec3{0.5, 0.5, 0}), 0, 3 * accuracy);
  }
}

TEST(Distance, NestedBoxesAtMapCoordinates) {
  const auto far_away = [](Vec3 p) { return p + Vec3{612345, 5234567, 310}; };
  const Comparison result =
      compare(box({2, 2, 2}).moved([](Vec3 p) { return p + Vec3{1, 1, 1}; }).moved(far_away),
              box({4, 4, 4}).moved(far_away));
  EXPECT_TRUE(brackets(result, result.a_to_b, 1));
  EXPECT_TRUE(brackets(result, result.b_to_a, std::numbers::sqrt3));
  EXPECT_NEAR(*result.a_to_b.mean, 1, 1e-12);
}

TEST(Distance, MeanAndRmsAreWeightedByArea) {
  Random random(1);
  const Soup flat = square(3, random);
  const Comparison result = compare(flat.moved([](Vec3 p) { return Vec3{p.x, p.y, p.x / 2}; }), flat);
  EXPECT_NEAR(*result.a_to_b.mean, 0.25, 1e-4);
  EXPECT_NEAR(*result.a_to_b.rms, 0.5 * std::numbers::inv_sqrt3, 1e-4);
}

TEST(Distance, OneSurfaceTessellatedInTwoWays) {
  Random random(2);
  const Comparison result = compare(square(23, random), square(7, random), {.max_distance = Length{1e-6}});
  EXPECT_TRUE(brackets(result, result.a_to_b, 0));
  EXPECT_TRUE(result.passed());
  EXPECT_FALSE(result.identical);
}

TEST(Distance, AHoleBetweenTheVerticesIsFound) {
  const Soup whole{{{0, 0, 0}, {9, 0, 0}, {0, 9, 0}}, {{0, 1, 2}}};
  Soup holed{{{0, 0, 0}, {9, 0, 0}, {0, 9, 0}, {1, 1, 0}, {1.03125, 1, 0}, {1, 1.0234375, 0}},
             {{0, 1, 4}, {0, 4, 3}, {1, 2, 5}, {1, 5, 4}, {2, 0, 3}, {2, 3, 5}}};
  holed.positions.push_back({500, 0, 0});  // In no triangle, so not on the surface.
  const Comparison result = compare(whole, holed, {{1e-6}});
  EXPECT_TRUE(brackets(result, result.a_to_b, 0.0078125));  // The inradius of a 3-4-5 triangle.
  EXPECT_TRUE(brackets(result, result.b_to_a, 0));
}

TEST(Distance, DegenerateTrianglesAreSegmentsAndPoints) {
  const Soup segment{{{0, 0, 0}, {4, 0, 0}}, {{0, 1, 1}}};
  const Comparison result = compare(segment, {segment.positions, {{0, 0, 0}, {1, 1, 1}}});
  EXPECT_TRUE(brackets(result, result.a_to_b, 2));
  EXPECT_EQ(result.a_to_b.mean, std::nullopt);
}

TEST(Distance, ALimitIsDecidedOrReportedAsUndecided) {
  const auto verdict = [](double limit) {
    return compare(skew_quad(false), skew_quad(true), {.max_distance = Length{limit}});
  };
  EXPECT_TRUE(verdict(0.577352).passed());
  EXPECT_GT(verdict(0.577349).lower(), 0.577349);
  const Comparison tie = verdict(std::numbers::inv_sqrt3);
  EXPECT_FALSE(tie.passed());
  EXPECT_EQ(tie.warnings.at(0).code, "undecided");
}

TEST(Distance, AtTheCapTheBoundsStayTrueAndAWarningSaysSo) {
  const Comparison result = compare(skew_quad(false), skew_quad(true), {.accuracy = {1e-9}, .effort = 1e-6});
  EXPECT_LT(result.lower(), std::numbers::inv_sqrt3);
  EXPECT_GT(result.upper(), std::numbers::inv_sqrt3);
  EXPECT_EQ(result.warnings.at(0).code, "accuracy_not_reached");
}

// The bounds must hold a range that a second implementation has found for the truth.
::testing::AssertionResult agrees_with_reference(const Comparison& result, const OneWayDistance& way,
                                                 Range truth) {
  constexpr double kRounding = 1e-12;
  if (truth.max - truth.min > result.accuracy / 10) {
    return ::testing::AssertionFailure()
           << "the reference is too loose to tell: " << truth.min << " to " << truth.max;
  }
  if (way.lower <= truth.max + kRounding && truth.min - kRounding <= way.upper &&
      way.upper - way.lower <= result.accuracy && result.warnings.empty()) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure()
         << "[" << way.lower << ", " << way.upper << "] at accuracy " << result.accuracy << " misses ["
         << truth.min << ", " << truth.max << "]";
}

TEST(Distance, RandomPairsAgainstBruteForce) {
  Random random(3);
  const auto scatter = [&] {
    Soup soup;
    for (int vertex = 0; vertex < 7; ++vertex) {
      soup.positions.push_back({between(random, 0, 1), between(random, 0, 1), between(random, 0, 0.3)});
    }
    const auto any = [&] { return static_cast<uint32_t>(below(random, 7)); };
    for (size_t left = 1 + below(random, 6); left > 0; --left) {
      soup.triangles.push_back({any(), any(), any()});
    }
    return soup;
  };
  for (int round = 0; round < 40; ++round) {
    const Soup a = scatter();
    const Soup b = scatter();
    const Comparison result = compare(a, b);
    ASSERT_TRUE(agrees_with_reference(result, result.a_to_b, naive_farthest_distance(a, b, 1e-8))) << round;
    ASSERT_TRUE(agrees_with_reference(result, result.b_to_a, naive_farthest_distance(b, a, 1e-8))) << round;
    // The lower bound is attained at a point of A.
    ASSERT_LT(naive_distance(result.a_to_b.at, a), 1e-12);
    ASSERT_NEAR(naive_distance(result.a_to_b.at, b), result.a_to_b.lower, 1e-12);
  }
}

TEST(Distance, CoarseAndFineBoundsHoldTheTruthOnEveryExecutor) {
  Random random(4);
  for (int round = 0; round < 6; ++round) {
    const Soup a = round == 0 ? torus(21, 13) : random_soup(random);
    const Soup b = round == 0 ? torus(15, 17) : random_soup(random);
    const ComparisonRequest coarsely{.accuracy = {1, true}, .heatmap = true};
    const Comparison coarse = compare(a, b, coarsely);
    const Comparison fine = compare(a, b, {{1e-4, true}});
    const Range there = naive_farthest_distance(a, b, fine.accuracy / 20);
    const Range back = naive_farthest_distance(b, a, fine.accuracy / 20);
    for (const Comparison* result : {&coarse, &fine}) {
      ASSERT_TRUE(agrees_with_reference(*result, result->a_to_b, there)) << round;
      ASSERT_TRUE(agrees_with_reference(*result, result->b_to_a, back)) << round;
    }
    ASSERT_EQ(numbers_of(compare_on(shuffled_backend(), a.obj(), b.obj(), coarsely)), numbers_of(coarse));
  }
}

}  // namespace
}  // namespace meshgauge::testing
