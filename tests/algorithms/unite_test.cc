#include <gtest/gtest.h>

#include "algorithms/solid/unite/arrangement.h"
#include "tests/support/multi_mesh.h"
#include "tests/support/uniting.h"

namespace meshgauge::testing {
namespace {

void expect_one_clean_solid(const UnitedSoup& united, double volume, double tolerance, bool as_floats) {
  EXPECT_TRUE(united.is_settled);
  const Json record = cpu_record(as_floats ? united.soup.stl() : united.soup.obj(),
                                 with_only({"topology", "volume", "quality", "intersections"}));
  for (const char* field : {"watertight", "manifold", "oriented"})
    EXPECT_EQ(record["topology"][field], true) << field;
  EXPECT_EQ(record["intersections"]["pairs"], 0);
  EXPECT_EQ(record["quality"]["degenerate_triangles"], 0);
  EXPECT_NEAR(record["volume"]["signed"].get<double>(), volume, tolerance);
  EXPECT_FALSE(unite_on(*make_cpu_backend(1), united.soup, {as_floats, 0, 1}).has_changed);
}

TEST(ExactReals, AgreeWithWideIntegers) {
  Random random(0);
  for (int round = 0; round < 2000; ++round) {
    const auto any = [&] {
      return static_cast<int64_t>(below(random, size_t{1} << 41)) - (int64_t{1} << 40);
    };
    const std::array terms{any(), any(), any(), any()};
    const int exponent = static_cast<int>(below(random, 1200)) - 600;
    const auto exact = [&](size_t term) {
      return ExactReal(std::ldexp(static_cast<double>(terms.at(term)), exponent));
    };
    const __int128_t wide = __int128_t{terms[0]} * terms[1] - __int128_t{terms[2]} * terms[3];
    const ExactReal::Quotient found =
        (exact(0) * exact(1) - exact(2) * exact(3))
            .divided_by(ExactReal(std::ldexp(1.0, exponent)) * ExactReal(std::ldexp(1.0, exponent)));
    EXPECT_EQ(found.nearest, static_cast<double>(wide));
    EXPECT_EQ(found.is_exact, static_cast<__int128_t>(found.nearest) == wide);
  }
}

TEST(ExactReals, DivideAsDoublesDoAndLoseNoTinyTerm) {
  Random random(1);
  for (int round = 0; round < 20'000; ++round) {
    const double top = between(random, -9, 9);
    const double bottom = between(random, 1e-3, 9);
    const ExactReal factor = ExactReal(between(random, 1, 2)) + ExactReal(1e-200);
    ASSERT_EQ((ExactReal(top) * factor).divided_by(ExactReal(bottom) * factor).nearest, top / bottom);
  }
  EXPECT_EQ((ExactReal(1e50) + ExactReal(5e-324) - ExactReal(1e50)).sign(), 1);
}

TEST(Uniting, BoxesOnAGridFillTheirCells) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::set<std::array<int, 3>> cells;
    const Soup boxes = boxes_on_a_grid(random, cells);
    const bool as_floats = seed % 2 == 0;
    const UnitedSoup united =
        unite_on(*make_cpu_backend(1), seed % 3 == 0 ? boxes : turned(boxes, random), {as_floats, 0, 1});
    expect_one_clean_solid(united, static_cast<double>(cells.size()), 5e-3, as_floats);
  }
}

TEST(Uniting, ABuriedBodyGoesAndACavityStays) {
  const Soup inner = shifted(box({1, 1, 1}), {1, 1, 1});
  const UnitedSoup filled = unite_on(*make_cpu_backend(1), joined({box({3, 3, 3}), inner}));
  EXPECT_EQ(filled.soup.triangles, box({3, 3, 3}).triangles);
  EXPECT_EQ(filled.area_removed, 6);
  EXPECT_FALSE(unite_on(*make_cpu_backend(1), joined({box({3, 3, 3}), inside_out(inner)})).has_changed);
}

// A cavity that is flush with the top leaves a lid without thickness.
TEST(Uniting, AFinGetsAThinBody) {
  const Soup soup = joined({box({3, 3, 3}), inside_out(shifted(box({1, 1, 1}), {1, 1, 2}))});
  expect_one_clean_solid(unite_on(*make_cpu_backend(1), soup, {false, 0, 1}), 26, 1e-9, false);
  expect_one_clean_solid(unite_on(*make_cpu_backend(1), soup, {false, 0.125, 1}), 26.125, 1e-4, false);
}

TEST(Uniting, ALeafThatRoundingWouldWipeOutGetsAThinBody) {
  const Soup soup = joined({box({3, 3, 3}), shifted(box({4, 1, 3e-8}), {1, 1, 1.5})});
  const Json record = cpu_record(unite_on(*make_cpu_backend(1), soup, {true, 0.125, 1}).soup.stl(),
                                 with_only({"bounds", "volume"}));
  EXPECT_EQ(record["bounds"]["max"][0], 5);
  EXPECT_NEAR(record["volume"]["signed"].get<double>(), 27 + 2 * 0.25, 1e-4);
}

TEST(Uniting, QuadraticWorkIsRefused) {
  Soup plates;
  for (int place = 0; place < 450; ++place) {
    plates.append(shifted(box({0.5, 451, 1}), {place + 0.25, 0, place / 1000.0}));
    plates.append(shifted(box({451, 0.5, 1}), {0, place + 0.25, 0.5}));
  }
  try {
    unite_on(*make_cpu_backend(2), plates);
    ADD_FAILURE() << "it was united";
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ErrorCode::kLimit);
    EXPECT_NE(std::string(error.what()).find("--remesh"), std::string::npos);
  }
}

TEST(Uniting, EveryBackEndAgrees) { expect_same_uniting(shuffled_backend(), 24); }

}  // namespace
}  // namespace meshgauge::testing
