// The spaces and methods of `sample`.
#include "algorithms/points/farthest.h"
#include "algorithms/points/gaussian.h"
#include "tests/support/points.h"

namespace meshgauge::testing {
namespace {

using enum PointSource;

Table sample(const Soup& soup, const PointRequest& request) {
  return Table::of_points(*make_cpu_backend(2), soup.obj(), request);
}

// Kolmogorov's test, at a level of 0.1%, of values that should be uniform from 0 to 1.
::testing::AssertionResult is_uniform(const Table& table, const std::function<double(Vec3)>& share_of) {
  std::vector<double> shares(table.rows());
  for (size_t row = 0; row < shares.size(); ++row) shares[row] = share_of(table.vector_at(row));
  std::ranges::sort(shares);
  const auto count = static_cast<double>(shares.size());
  double widest = 0;
  for (size_t rank = 0; rank < shares.size(); ++rank)
    widest = greater(widest, fabs(shares[rank] - static_cast<double>(rank) / count));
  if (widest * sqrt(count) < 1.95 && shares.front() >= 0 && shares.back() <= 1)
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure()
         << widest << " off, from " << shares.front() << " to " << shares.back();
}

TEST(Sampling, TheLogarithmIsTheLibrarys) {
  Random random(1);
  for (int round = 0; round < 10'000; ++round) {
    const double value = std::exp2(between(random, -100, 1));
    ASSERT_NEAR(logarithm(value), std::log(value), 1e-15 * fabs(std::log(value)));
  }
}

TEST(Sampling, NearIsTheSurfacesPointAndAnIndependentGaussian) {
  const Soup soup = torus(9, 9);
  const Table on = sample(soup, {.count = 20'000, .seed = 2});
  const Table near = sample(soup, {.source = kNear, .count = 20'000, .seed = 2, .sigma = {0.125}});
  for (const Vec3 direction : {Vec3{1, 0, 0}, Vec3{0, 0, 1}, Vec3{0.48, -0.6, 0.64}}) {
    size_t row = 0;
    EXPECT_TRUE(is_uniform(near, [&](Vec3 point) {
      return std::erfc(dot(point - on.vector_at(row++), direction) / (0.125 * sqrt(2.0))) / 2;
    }));
  }
}

TEST(Sampling, TheBoxIsFilledEvenlyWithItsPadding) {
  const Table points =
      sample(box({3, 4, 12}), {.source = kBox, .count = 20'000, .padding = Length{10, true}});
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_TRUE(
        is_uniform(points, [&](Vec3 point) { return (point[axis] + 1.3) / (Vec3{3, 4, 12}[axis] + 2.6); }));
  }
}

TEST(Sampling, OverlappingBodiesAndThinShellsAreFilledEvenly) {
  const Soup pair = joined({box({2, 1, 1}), shifted(box({2, 1, 1}), {1, 0, 0})});
  EXPECT_TRUE(
      is_uniform(sample(pair, {.source = kInside, .count = 5000}), [](Vec3 point) { return point.x / 3; }));
  const Soup shell = joined({shifted(box({2, 2, 2}), {-1, -1, -1}),
                             inside_out(shifted(box({1.99, 1.99, 1.99}), {-0.995, -0.995, -0.995}))});
  const Table points = sample(shell, {.source = kInside, .count = 5000});
  const double hollow = std::pow(0.995, 3);
  EXPECT_TRUE(is_uniform(points, [&](Vec3 point) {
    return (std::pow(max_component(abs_components(point)), 3) - hollow) / (1 - hollow);
  }));
  // Across a face, too: the middle one of a point's three magnitudes is the larger of two uniform values.
  EXPECT_TRUE(is_uniform(points, [](Vec3 point) {
    const Vec3 size = abs_components(point);
    return std::pow(
        (manhattan_length(size) - max_component(size) - min_component(size)) / max_component(size), 2);
  }));
}

TEST(Sampling, ASeedGivesOneSequenceWhateverItsLength) {
  for (const PointSource space : {kSurface, kNear, kBox, kInside}) {
    const auto tenth = [&](uint64_t count, uint64_t seed) {
      return sample(torus(9, 9), {.source = space, .count = count, .seed = seed}).vector_at(9);
    };
    EXPECT_EQ(tenth(10, 3), tenth(2000, 3));
    EXPECT_NE(tenth(10, 3), tenth(10, 4));
  }
}

// It comes in pieces of 2^20.
TEST(Sampling, ALongRunInTheSolidSkipsNoCandidateBetweenItsPieces) {
  constexpr size_t kCount = (1 << 20) + 50;
  const Soup ends = joined({box({2, 1, 1}), shifted(box({2, 1, 1}), {2.5, 0, 0})});
  const Table inside = sample(ends, {.source = kInside, .count = kCount});
  const Table candidates = sample(ends, {.source = kBox, .count = kCount * 6 / 5});
  size_t next = 0;
  for (size_t row = 0; row < candidates.rows() && next < kCount; ++row) {
    if (fabs(candidates.at(row) - 2.25) > 0.25) {
      ASSERT_EQ(inside.vector_at(next++), candidates.vector_at(row));
    }
  }
  EXPECT_EQ(next, kCount);
}

TEST(Sampling, FarthestIsTheGreedyOrder) {
  Random random(2);
  for (const size_t size : {1, 25, 49, 700}) {
    std::vector<Vec3> points(size);
    for (Vec3& point : points)
      point = {floor(between(random, 0, 9)), floor(between(random, 0, 9)), floor(between(random, 0, 4))};
    std::vector<double> squares(size, kInfinity);
    for (const uint32_t chosen : farthest_point_order(points, size)) {
      ASSERT_EQ(chosen, std::ranges::max_element(squares) - squares.begin());
      for (size_t other = 0; other < size; ++other)
        squares[other] = lesser(squares[other], squared_length(points[other] - points[chosen]));
      squares[chosen] = -1;
    }
  }
}

TEST(Sampling, NormalisingMovesPointsAndScalesLengthsAndDensities) {
  const Soup soup = shifted(box({3, 4, 12}), {100, -7, 0.1});
  for (const auto& [normalizing, scale] :
       {std::pair{Normalizing::kBox, 1 / 12.0}, {Normalizing::kSphere, 1 / 6.5}}) {
    for (const PointSource space : {kSurface, kNear}) {
      PointRequest request{.source = space, .count = 300, .fields = {PointField::kSdf}};
      const Table plain = sample(soup, request);
      request.normalizing = normalizing;
      const Table moved = sample(soup, request);
      for (size_t row = 0; row < plain.rows(); ++row) {
        ASSERT_LT(length(moved.vector_at(row) - (plain.vector_at(row) - Vec3{101.5, -5, 6.1}) * scale),
                  1e-14);
        ASSERT_NEAR(moved.at(row, moved.columns() - 1), plain.at(row, plain.columns() - 1) * scale, 1e-14);
        ASSERT_TRUE(space == kNear || (fabs(moved.at(row, 7) * 192 * scale * scale - 1) < 1e-14 &&
                                       fabs(moved.at(row, 2)) <= 6 * scale));
      }
    }
  }
}

}  // namespace
}  // namespace meshgauge::testing
