// Distances between surfaces of long, thin triangles.
#include "tests/support/meshes.h"
#include "tests/support/tables.h"

namespace meshgauge::testing {
namespace {

// With a tenth of the usual cap on work, which cutting each sliver along all that it crosses would exceed.
// The sheets of these tests face either way.
Comparison compare(const Soup& a, const Soup& b, double limit) {
  return compare_on(
      *make_cpu_backend(2), a.obj(), b.obj(),
      {.max_distance = Length{limit}, .effort = 0.1, .ignored = {DifferenceKind::kOrientation}});
}

::testing::AssertionResult passes(const Comparison& result, double distance, double chamfer) {
  const double found = *result.a_to_b.mean + *result.b_to_a.mean;
  if (result.passed() && result.warnings.empty() && result.lower() <= distance &&
      distance <= result.upper() && fabs(found - chamfer) <= 0.01 * chamfer + 1e-14) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "[" << result.lower() << ", " << result.upper() << "], chamfer "
                                       << found << " " << warnings_json(result.warnings);
}

Soup rounded(const Soup& soup) {
  const auto six_decimals = [](double value) { return round(value * 1e6) / 1e6; };
  return soup.moved([&](Vec3 p) { return Vec3{six_decimals(p.x), six_decimals(p.y), six_decimals(p.z)}; });
}

TEST(Slivers, EqualSurfacesPassAtLooseAndTightLimits) {
  for (const auto& [a, b] : {std::pair(disc(720, 0), disc(720, 240)),
                             std::pair(striped_square(1000, false), striped_square(1000, true))}) {
    for (const double limit : {1e-3, 1e-10}) {
      EXPECT_TRUE(passes(compare(a, b, limit), 0, 0)) << limit;
      EXPECT_TRUE(passes(compare(tilted(a), tilted(b), limit), 0, 0)) << limit;
    }
    EXPECT_TRUE(compare(rounded(tilted(a)), rounded(tilted(b)), 1e-5).passed());
  }
}

// Strips in two pieces, each cut at a place of its own.
Soup bricks(uint32_t strips, bool along_x) {
  Soup soup;
  for (uint32_t strip = 0; strip < strips; ++strip) {
    const std::array<double, 3> ends{0, 0.1 + strip * 5 % 7 / 8.0, 1};
    for (size_t piece = 0; piece < 2; ++piece) {
      soup.append(striped_square(1, true).moved([&](Vec3 p) {
        const Vec2 place{ends[piece + (p.x > 0 ? 1 : 0)], (strip + p.y) / strips};
        return along_x ? Vec3{place.x, place.y, 0} : Vec3{place.y, place.x, 0};
      }));
    }
  }
  return soup;
}

TEST(Slivers, TJunctionsAndBackFacesLeaveARegionWhole) {
  const Soup a = tilted(bricks(1000, false));
  const Soup b = tilted(bricks(1000, true));
  EXPECT_TRUE(passes(compare(a, b, 1e-9), 0, 0));
  EXPECT_TRUE(compare(rounded(a), rounded(b), 1e-4).passed());
  Soup two_sided = tilted(striped_square(1000, true));
  for (const auto [first, second, third] : std::vector(two_sided.triangles)) {
    two_sided.triangles.push_back({first, third, second});
  }
  EXPECT_TRUE(passes(compare(a, two_sided, 1e-9), 0, 0));
}

// It is zipped like a seam, and must still count in the bound.
TEST(Slivers, ACrackAtATJunctionIsWithinTheBounds) {
  constexpr double kOpening = 2e-5;
  Soup cracked = bricks(256, true);
  for (Vec3& p : cracked.positions) {
    if (p.y == 0.5 && p.x == 0.1 + 128 * 5 % 7 / 8.0) p.y += kOpening;
  }
  const Comparison result = compare(striped_square(256, false), cracked, 1e-3);
  EXPECT_GE(result.a_to_b.upper, kOpening / 2);
  EXPECT_TRUE(compare(striped_square(256, false), cracked, 0.6 * kOpening).passed());
  EXPECT_FALSE(compare(striped_square(256, false), cracked, 0.4 * kOpening).passed());
}

TEST(Slivers, ATiltedCylinderTurnedByHalfASegment) {
  // An edge stands a sagitta off the other's face. The gap falls evenly to 0 between, over 2/3 of the area.
  const double sagitta = 1 - cos(kPi / 10'000);
  for (const double limit : {1e-3, 1e-6}) {
    EXPECT_TRUE(passes(compare(tilted(cylinder(10'000, 0)), tilted(cylinder(10'000, 0.5)), limit), sagitta,
                       2 * sagitta / 2 * 2 / 3));
  }
}

TEST(Slivers, ParallelSheetsAreTheirGapApart) {
  const Soup raised = striped_square(1000, true).moved([](Vec3 p) { return p + Vec3{0, 0, 0.01}; });
  EXPECT_TRUE(passes(compare(tilted(striped_square(1000, false)), tilted(raised), 0.011), 0.01, 0.02));
}

// Strips along x in three columns. The middle one lacks a rectangle, or has it at another height.
Soup square_with_flaw(Vec2 columns, uint32_t first_row, uint32_t rows, std::optional<double> height) {
  constexpr uint32_t kRows = 256;
  Soup soup;
  const std::array<double, 4> ends{0, columns.x, columns.y, 1};
  for (size_t column = 0; column < 3; ++column) {
    for (uint32_t row = 0; row < kRows; ++row) {
      const bool is_flawed = column == 1 && row >= first_row && row < first_row + rows;
      if (is_flawed && !height) continue;
      soup.append(striped_square(1, true).moved([&](Vec3 p) {
        return Vec3{ends[column + (p.x > 0 ? 1 : 0)], (row + p.y) / kRows, is_flawed ? *height : 0};
      }));
    }
  }
  return soup;
}

TEST(Slivers, AHoleOrAStepWithinAFlatRegionIsFound) {
  Random random(1);
  const Soup whole = tilted(striped_square(300, false));
  for (int round = 0; round < 12; ++round) {
    const double left = between(random, 0.1, 0.8);
    const double width = round % 2 == 0 ? between(random, 1e-3, 3e-3) : 0.1;
    const auto rows = static_cast<uint32_t>(1 + below(random, 2));
    const std::optional<double> height = round % 3 == 0 ? std::optional(2e-4) : std::nullopt;
    const Soup flawed = tilted(square_with_flaw({left, left + width}, 1 + below(random, 250), rows, height));
    const double truth = height.value_or(std::min(width, rows / 256.0) / 2);
    const ComparisonRequest request{.accuracy = {2e-5}};
    const Comparison result = compare_on(*make_cpu_backend(2), whole.obj(), flawed.obj(), request);
    EXPECT_NEAR(result.a_to_b.lower, truth - 1e-5, 1e-5 + 1e-12) << round;
    EXPECT_NEAR(result.a_to_b.upper, truth + 1e-5, 1e-5 + 1e-12) << round;
    if (round > 1) continue;
    EXPECT_EQ(numbers_of(compare_on(shuffled_backend(), whole.obj(), flawed.obj(), request)),
              numbers_of(result));
  }
}

// The corners of the finer polygon that lie between those of the coarser stick out by its sagitta.
TEST(Slivers, WhatSticksOutOverAnOutlineIsFound) {
  const double sagitta = 1 - cos(kPi / 200);
  const Comparison result = compare(tilted(disc(400, 7)), tilted(disc(200, 90)), 0.99 * sagitta);
  EXPECT_FALSE(result.passed());
  EXPECT_NEAR(result.a_to_b.lower, sagitta, 1e-12);
  EXPECT_TRUE(compare(tilted(disc(400, 7)), tilted(disc(200, 90)), 1.01 * sagitta).passed());
}

}  // namespace
}  // namespace meshgauge::testing
