// Which of shape and orientation `diff` finds to differ.
#include "tests/support/solids.h"
#include "tests/support/tables.h"

namespace meshgauge::testing {
namespace {

constexpr DifferenceKind kShape = DifferenceKind::kShape;
constexpr DifferenceKind kOrientation = DifferenceKind::kOrientation;
using Kinds = std::vector<DifferenceKind>;

Kinds differences(const Soup& a, const Soup& b, std::optional<double> limit) {
  ComparisonRequest request;
  if (limit) request.max_distance = Length{*limit};
  const Comparison result = compare_on(*make_cpu_backend(2), a.obj(), b.obj(), request);
  return result.differences;
}

Soup with_one_flipped(Soup soup) {
  std::swap(soup.triangles[7].a, soup.triangles[7].b);
  return soup;
}

TEST(Orientation, TheSameTrianglesThatFaceAnotherWay) {
  const Soup ring = torus(40, 30);
  for (const std::optional<double> limit : {std::optional<double>(), std::optional(10.0)}) {
    EXPECT_EQ(differences(ring, inside_out(ring), limit), Kinds{kOrientation});
    EXPECT_EQ(differences(ring, with_one_flipped(ring), limit), Kinds{kOrientation});
  }
}

TEST(Orientation, OtherTrianglesThatFaceAnotherWay) {
  const Soup ring = torus(40, 30);
  EXPECT_EQ(differences(ring, torus(37, 21), 0.05), Kinds{});
  EXPECT_EQ(differences(ring, inside_out(torus(37, 21)), 0.05), Kinds{kOrientation});
  EXPECT_EQ(differences(ring, inside_out(torus(37, 21)), 1e-4), (Kinds{kShape, kOrientation}));
  EXPECT_EQ(differences(ring, with_one_flipped(subdivided(ring)), 0.05), Kinds{kOrientation});
  EXPECT_EQ(differences(disc(40, 0), inside_out(disc(31, 3)), 0.05), Kinds{kOrientation});
}

TEST(Orientation, AThinWallThatMovedByItsThicknessIsNoFlip) {
  const Soup plate = box({10, 10, 0.1});
  EXPECT_EQ(differences(plate, shifted(plate, {0, 0, 0.1}), 0.2), Kinds{});
  EXPECT_EQ(differences(plate, inside_out(shifted(plate, {0, 0, 0.1})), 0.2), Kinds{kOrientation});
}

TEST(Orientation, FacesThatLieBackToBackMatchEitherWay) {
  const Soup touching = joined({box({1, 1, 1}), shifted(box({1, 1, 1}), {1, 0, 0})});
  EXPECT_EQ(differences(touching, subdivided(touching), 1e-6), Kinds{});
  const Soup sheet = disc(20, 0);
  EXPECT_EQ(differences(joined({sheet, inside_out(sheet)}), sheet, 1e-6), Kinds{kOrientation});
}

// The square has a sliver along each of many lines, and rounding has turned those over.
TEST(Orientation, SliversThatRoundingTurnsOverDontCount) {
  const auto striped = [](double width) {
    Soup soup;
    for (uint32_t line = 0; line < 200; ++line) {
      const double y = line / 200.0;
      const double next = (line + 1) / 200.0;
      soup.append({{{0, y, 0}, {1, y, 0}, {0.5, y + width, 0}, {1, next, 0}, {0, next, 0}},
                   {{0, 1, 2}, {2, 1, 3}, {2, 3, 4}, {0, 2, 4}}});
    }
    return soup;
  };
  EXPECT_EQ(differences(striped(1e-7), shifted(striped(-1e-7), {0, 0, 1e-7}), 1e-4), Kinds{});
}

}  // namespace
}  // namespace meshgauge::testing
