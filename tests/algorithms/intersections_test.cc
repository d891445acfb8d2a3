// tests/cli/test_intersections.py checks whole pairs against rational arithmetic.
#include "core/geometry/triangle_intersection.h"
#include "tests/support/solids.h"
#include "tests/support/tables.h"

namespace meshgauge::testing {
namespace {

using Wide = __int128;

int sign_of_wide(Wide value) { return (value > 0 ? 1 : 0) - (value < 0 ? 1 : 0); }

// For whole coordinates below 2^40.
int side_in_integers(const Facet& facet, Vec3 point) {
  const auto from_a = [&](Vec3 to, int axis) {
    return static_cast<Wide>(to[axis % 3]) - static_cast<Wide>(facet.a[axis % 3]);
  };
  Wide sum = 0;
  for (int i = 0; i < 3; ++i) {
    sum += from_a(point, i) * (from_a(facet.b, i + 1) * from_a(facet.c, i + 2) -
                               from_a(facet.b, i + 2) * from_a(facet.c, i + 1));
  }
  return sign_of_wide(sum);
}

Vec3 whole_point(Random& random, double reach) {
  const auto whole = [&] { return std::round(between(random, -reach, reach)); };
  return {whole(), whole(), whole()};
}

TEST(Predicates, SidesOfNearlyFlatTetrahedraAreThoseOfIntegerArithmetic) {
  Random random(1);
  std::map<int, int> seen;
  int rounding_errs = 0;
  for (int round = 0; round < 30'000; ++round) {
    // A needle, since only its plane has whole points that are within rounding of it.
    const Vec3 a = whole_point(random, 0x1p36);
    const Vec3 along = whole_point(random, 0x1p36);
    const Facet facet{a, a + along, a + along * 2 + whole_point(random, 1.4)};
    const Vec3 point = a + along * 3 + whole_point(random, 1.4);
    const int expected = side_in_integers(facet, point);
    // Powers of two change no sign. These span the coordinates that are allowed, and go into subnormals.
    const double scale = std::ldexp(1, std::array{0, -36, 120, -400, -1074}.at(round % 5));
    const ExactPlane plane({facet.a * scale, facet.b * scale, facet.c * scale});
    ASSERT_EQ(plane.orient3d(point * scale), expected) << round;
    ++seen[expected];
    rounding_errs += scale == 1 && sign_of(plane.height_of(point)) != expected ? 1 : 0;
  }
  EXPECT_GT(std::min({seen[-1], seen[0], seen[1], rounding_errs}), 100);
}

TEST(Predicates, TurnsNearALineAreExact) {
  // Kettner and others' classroom example: the turn is that of y - x, which doubles get wrong in patches.
  for (int x = 0; x < 64; ++x) {
    for (int y = 0; y < 64; ++y) {
      ASSERT_EQ(orient2d({0.5 + x * 0x1p-53, 0.5 + y * 0x1p-53}, {12, 12}, {24, 24}), sign_of_wide(y - x));
    }
  }
}

TEST(Predicates, ATinyOffsetCountsBesideHugeCoordinates) {
  const ExactPlane plane({{1e50, 1e50, 0}, {-1e50, -1e50, 0}, {0, 0, 1e50}});
  EXPECT_EQ(plane.orient3d({0, 0, 7}), 0);
  EXPECT_EQ(plane.orient3d({0, 5e-324, 7}), 1);
  EXPECT_EQ(plane.orient3d({5e-324, 0, 7}), -1);
}

Json by_all_pairs(Soup soup) {
  std::map<std::array<double, 3>, uint32_t> numbers;
  const auto first_at = [&](uint32_t vertex) {
    const auto [x, y, z] = soup.positions[vertex];
    return numbers.try_emplace({x, y, z}, vertex).first->second;
  };
  for (Triangle& each : soup.triangles) each = {first_at(each.a), first_at(each.b), first_at(each.c)};
  std::erase_if(soup.triangles, [&](Triangle each) {
    return is_collinear({soup.positions[each.a], soup.positions[each.b], soup.positions[each.c]});
  });
  uint64_t pairs = 0;
  std::map<size_t, double> areas;
  for (size_t one = 0; one < soup.triangles.size(); ++one) {
    for (size_t other = 0; other < one; ++other) {
      if (!is_intersecting_pair(soup.facet(one), soup.triangles[one], soup.facet(other),
                                soup.triangles[other]))
        continue;
      ++pairs;
      for (const size_t each : {one, other}) areas[each] = soup.facet(each).area();
    }
  }
  double area = 0;
  for (const auto& [triangle, own] : areas) area += own;
  return {{"pairs", pairs}, {"triangles", areas.size()}, {"area", area}};
}

TEST(Intersections, TheSearchFindsWhatTestingAllPairsDoes) {
  Random random(2);
  std::vector<Soup> soups;
  for (int round = 0; round < 20; ++round) {
    soups.push_back(random_soup(random));
    soups.push_back(shifted(nearly_degenerate_soup(random), {round * 1e5, 0, 0}));
  }
  for (auto& [name, soup] : awkward_meshes(150)) soups.push_back(std::move(soup));
  for (const Soup& soup : soups) {
    const Json found = cpu_record(soup.obj(), with_only({"intersections"}), 2);
    ASSERT_TRUE(agrees(found["intersections"], by_all_pairs(soup), 1e-9)) << soup.obj();
    ASSERT_EQ(record_from(shuffled_backend(), soup.obj(), with_only({"intersections"})), found);
  }
}

TEST(Intersections, AFanThatWindsTwiceMeetsItself) {
  // Each triangle is fine beside its neighbours, which is all that a short cut at the hub would see.
  Soup star{{{0, 0, 0}}};
  for (uint32_t corner = 0; corner < 5; ++corner) {
    star.positions.push_back({cos(corner * 4 * kPi / 5), sin(corner * 4 * kPi / 5), 0});
    star.triangles.push_back({0, 1 + corner, 1 + (corner + 1) % 5});
  }
  EXPECT_EQ(section_of(star, "intersections")["pairs"], 5);
}

TEST(Intersections, SliversAreSearchedWithOrientedBoxes) {
  // A needle of a triangle goes through the wall of a tube of slivers.
  Soup soup = tilted(
      joined({cylinder(6000, 0), {{{0.9, 1e-4, 0.5}, {1.1, 1e-4, 0.5}, {1.1, 1e-4, 0.50001}}, {{0, 1, 2}}}}));
  const int before = shuffled_launches("fill_oriented_boxes");
  const Json found =
      record_from(shuffled_backend(), soup.obj(), with_only({"intersections"}))["intersections"];
  EXPECT_GT(shuffled_launches("fill_oriented_boxes"), before);
  EXPECT_EQ(found["pairs"], 1);
  EXPECT_LT(length(vector_in(found["at"]) - tilted({{{1, 1e-4, 0.5}}}).positions[0]), 1e-4);
}

TEST(Intersections, TrianglesThatMeetInOnePointDontCross) {
  // Each has corners on both sides of the other's plane, and two of their edges cross at the origin.
  const Soup pair{{{0, -1, 0}, {0, 1, 0}, {-1, 0, 0}, {0, 0, -1}, {0, 0, 1}, {1, 0, 0}},
                  {{0, 1, 2}, {3, 4, 5}}};
  const Json found = section_of(pair, "intersections");
  EXPECT_EQ(found["pairs"], 1);
  EXPECT_EQ(found["crossing_pairs"], 0);
}

TEST(Intersections, BodiesThatTouchDontCross) {
  const Json touching =
      section_of(joined({box({2, 2, 2}), shifted(box({1, 1, 1}), {0.5, 0.25, 2})}), "intersections");
  EXPECT_GT(touching["pairs"], 0);
  EXPECT_EQ(touching["crossing_pairs"], 0);
  EXPECT_EQ(touching["at"][2], 2);
  const Vec3 just_above{0.5, 0.25, std::nextafter(2.0, 3.0)};
  EXPECT_EQ(
      section_of(joined({box({2, 2, 2}), shifted(box({1, 1, 1}), just_above)}), "intersections")["pairs"], 0);
}

TEST(Intersections, AllPairsAreCountedBelowTheLimitOnWork) {
  EXPECT_EQ(section_of(triangles_through_a_point(300), "intersections")["pairs"], 300 * 299 / 2);
}

TEST(Intersections, PastTheLimitThereIsAWarningAndNoNumber) {
  const Json record = cpu_record(triangles_through_a_point(20'000).ply(), with_only({"intersections"}));
  EXPECT_EQ(record["intersections"]["pairs"], nullptr);
  EXPECT_EQ(record["warnings"][0]["code"], "work_limit");
}

TEST(Intersections, TheTrianglesOfAPairHaveADefectBit) {
  const Soup soup = joined({box({2, 2, 2}), {{{0.5, 0.2, 1}, {0.6, 0.2, 3}, {0.7, 0.2, 3}}, {{0, 1, 2}}}});
  const Table defects(*make_cpu_backend(1), soup.obj(), {{ArrayField::kTriangleDefects}});
  std::vector<size_t> marked;
  for (size_t row = 0; row < defects.rows(); ++row) {
    if ((static_cast<uint32_t>(defects.at(row)) & 2048) != 0) marked.push_back(row);
  }
  EXPECT_EQ(marked, (std::vector<size_t>{2, 12}));
}

}  // namespace
}  // namespace meshgauge::testing
