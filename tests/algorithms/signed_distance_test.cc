// Signed distances against formulas, and against trying every triangle.
#include "tests/support/multi_mesh.h"
#include "tests/support/naive_distance.h"
#include "tests/support/points.h"

namespace meshgauge::testing {
namespace {

Table query(const Soup& soup, const std::vector<Vec3>& points, const std::vector<PointField>& fields) {
  return query_on(*make_cpu_backend(2), soup, points, fields);
}

std::vector<Vec3> points_in(Random& random, double reach, size_t count) {
  std::vector<Vec3> points(count);
  for (Vec3& point : points)
    point = {between(random, -reach, reach), between(random, -reach, reach), between(random, -reach, reach)};
  return points;
}

double box_formula(Vec3 point, Vec3 half) {
  const Vec3 beyond = abs_components(point) - half;
  return length({greater(beyond.x, 0.0), greater(beyond.y, 0.0), greater(beyond.z, 0.0)}) +
         lesser(max_component(beyond), 0.0);
}

Soup centred_box(Vec3 half) { return shifted(box(half * 2), half * -1); }

Soup unwelded(const Soup& soup, Random& random) {
  Soup apart;
  for (size_t index = 0; index < soup.triangles.size(); ++index) {
    const auto [a, b, c] = soup.facet(index);
    apart.append({{a, b, c}, {{0, 1, 2}}});
  }
  return apart.moved([&](Vec3 point) { return point + Vec3{between(random, -1e-8, 1e-8), 0, 0}; });
}

Soup partly_flipped(Soup soup) {
  for (size_t index = 0; index < soup.triangles.size(); index += 5)
    std::swap(soup.triangles[index].a, soup.triangles[index].b);
  return soup;
}

Soup holed(Soup soup) {
  for (const size_t index : {soup.triangles.size() / 2, soup.triangles.size() / 7})
    soup.triangles.erase(soup.triangles.begin() + static_cast<ptrdiff_t>(index));
  return soup;
}

struct Body {
  std::string name;
  Soup soup;
  std::function<double(Vec3)> formula;
  double tolerance;  // How far its triangles stray from the formula.
  double hole;       // The size of one.
};

std::vector<Body> bodies() {
  const auto ring = [](Vec3 point) { return std::hypot(std::hypot(point.x, point.y) - 1, point.z) - 0.25; };
  return {{"box", subdivided(subdivided(subdivided(centred_box({1, 0.75, 0.5})))),
           [](Vec3 point) { return box_formula(point, {1, 0.75, 0.5}); }, 1e-7, 0.1},
          {"sphere", sphere(4), [](Vec3 point) { return length(point) - 1; }, 4e-3, 0.06},
          {"torus", torus(80, 32), ring, 3e-3, 0.04}};
}

TEST(SignedDistances, FollowTheFormulasWhateverTheFlaw) {
  Random random(1);
  const std::vector<Vec3> points = points_in(random, 1.3, 3000);
  for (const Body& body : bodies()) {
    const Soup& soup = body.soup;
    const std::map<std::string, Soup> flawed{{"sound", soup},
                                             {"inside out", inside_out(soup)},
                                             {"unwelded", unwelded(soup, random)},
                                             {"two-sided", joined({soup, inside_out(soup)})},
                                             {"doubled", joined({soup, soup})},
                                             {"flipped", partly_flipped(soup)},
                                             {"holed", holed(soup)},
                                             {"holed and inside out", inside_out(holed(soup))}};
    for (const auto& [flaw, mesh] : flawed) {
      const Table found = query(mesh, points, {PointField::kSdf, PointField::kInside});
      const double tolerance = body.tolerance + (flaw.starts_with("holed") ? body.hole : 0);
      for (size_t row = 0; row < points.size(); ++row) {
        const double expected = body.formula(points[row]);
        ASSERT_NEAR(found.at(row), expected, 2 * tolerance) << body.name << ", " << flaw;
        ASSERT_EQ(found.at(row, 1), found.at(row) <= 0 ? 1 : 0);
        ASSERT_TRUE(fabs(expected) < 2 * body.tolerance || (found.at(row) < 0) == (expected < 0))
            << body.name << ", " << flaw;
      }
    }
  }
}

TEST(SignedDistances, OverlapsCountOnceAndCavitiesNot) {
  Random random(2);
  const std::vector<Vec3> points = points_in(random, 1.6, 3000);
  const Vec3 step{0.31, 0.22, 0.13};
  for (const Body& body : bodies()) {
    const Table found = query(joined({body.soup, shifted(body.soup, step)}), points,
                              {PointField::kSdf, PointField::kWinding});
    for (size_t row = 0; row < points.size(); ++row) {
      const Vec2 own{body.formula(points[row]), body.formula(points[row] - step)};
      const double nearest = lesser(fabs(own.x), fabs(own.y));
      if (nearest < 2 * body.tolerance) continue;
      // Inside, the union is at least as deep as either body, and less than a step deeper.
      const double least = lesser(own.x, own.y);
      ASSERT_LE(found.at(row), least + body.tolerance) << body.name;
      ASSERT_GE(found.at(row), least - (least < 0 ? length(step) : 0) - body.tolerance) << body.name;
      ASSERT_EQ(found.at(row, 1), (own.x < 0 ? 1 : 0) + (own.y < 0 ? 1 : 0)) << body.name;
    }
  }
  const Soup hollow = joined({centred_box({1, 1, 1}), inside_out(centred_box({0.5, 0.5, 0.5}))});
  const Table found = query(hollow, {{0, 0, 0}, {0.875, 0, 0}}, {PointField::kSdf});
  EXPECT_EQ(found.at(0), 0.5);
  EXPECT_EQ(found.at(1), -0.125);
}

// Its points lie on faces, edges and corners, and in line with all of those.
TEST(SignedDistances, AreExactOnAGridThatIsAlignedWithTheFaces) {
  for (const Vec3 place : {Vec3{}, Vec3{0x1p22, -0x1p21, 64}}) {
    const Soup cube = shifted(subdivided(centred_box({1, 1, 1})), place);
    for (const Soup& soup : {cube, inside_out(cube)}) {
      const Table grid = Table::of_points(*make_cpu_backend(2), soup.obj(),
                                          {.source = PointSource::kGrid,
                                           .count = 13,
                                           .fields = {PointField::kSdf, PointField::kInside},
                                           .padding = Length{0.625}});
      for (size_t row = 0; row < grid.rows(); ++row) {
        const auto along = [](size_t cell) { return static_cast<double>(cell % 13) / 4 - 1.5; };
        const double expected = box_formula({along(row / 169), along(row / 13), along(row)}, {1, 1, 1});
        ASSERT_EQ(bits_as<uint64_t>(grid.at(row)), bits_as<uint64_t>(without_negative_zero(expected))) << row;
        ASSERT_EQ(grid.at(row, 1), expected <= 0 ? 1 : 0) << row;
      }
    }
  }
}

TEST(SignedDistances, PointsOfATurnedSurfaceAreInsideAtZero) {
  Random random(3);
  const Soup soup = turned(torus(12, 7), random);
  std::vector<Vec3> points;
  for (size_t index = 0; index < soup.triangles.size(); ++index) {
    const Facet facet = soup.facet(index);
    points.insert(points.end(), {facet.a, (facet.a + facet.b) / 2, facet.center()});
  }
  const Table found = query(soup, points, {PointField::kSdf, PointField::kInside, PointField::kClosest});
  for (size_t row = 0; row < points.size(); ++row) {
    ASSERT_TRUE(found.at(row) == 0 && found.at(row, 1) == 1 && found.vector_at(row, 2) == points[row]) << row;
  }
}

double winding_by_all_triangles(const Soup& soup, Vec3 point) {
  double sum = 0;
  for (size_t index = 0; index < soup.triangles.size(); ++index) {
    const Facet facet = soup.facet(index);
    const Vec3 a = normalized(facet.a - point);
    const Vec3 b = normalized(facet.b - point);
    const Vec3 c = normalized(facet.c - point);
    sum += std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a)) / (2 * kPi);
  }
  return sum;
}

TEST(SignedDistances, TheWindingNumberOfAnOpenSurfaceHoldsOnItsCapsToo) {
  Random random(4);
  const Soup tube = without_triangles(centred_box({1, 1, 0.5}),
                                      [](const Facet& each) { return each.scaled_normal().z != 0; });
  std::vector<Vec3> points = points_in(random, 1.4, 600);
  for (size_t row = 0; row < points.size(); row += 2) points[row].z = 0.5;
  for (const Soup& soup :
       {tube, without_triangles(torus(30, 20), [](const Facet& each) { return each.a.x > 0.6; })}) {
    const Table found = query(soup, points, {PointField::kWinding});
    for (size_t row = 0; row < points.size(); ++row)
      ASSERT_NEAR(found.at(row), winding_by_all_triangles(soup, points[row]), 1e-3);
  }
}

TEST(Nearest, IsThatOfTryingEveryTriangleFromNearAndFar) {
  Random random(5);
  std::vector<Soup> soups{tilted(cylinder(150, 0)), tilted(disc(200, 3)), striped_square(90, true),
                          nearly_degenerate_soup(random)};
  for (int round = 0; round < 6; ++round) soups.push_back(random_soup(random));
  for (const auto& [name, soup] : awkward_meshes(150)) soups.push_back(soup);
  for (const Soup& soup : soups) {
    if (soup.triangles.empty()) continue;
    std::vector<Vec3> points;
    for (const double reach : {1e-6, 0.05, 2.0, 30.0, 1e7}) {
      for (const Vec3 step : points_in(random, reach, 30))
        points.push_back(soup.facet(below(random, soup.triangles.size())).center() + step);
    }
    const Table found =
        query(soup, points, {PointField::kDistance, PointField::kTriangle, PointField::kClosest});
    for (size_t row = 0; row < points.size(); ++row) {
      const double expected = naive_distance(points[row], soup);
      const double tolerance = 1e-12 * (10 + length(points[row]));
      const Facet nearest = soup.facet(static_cast<size_t>(found.at(row, 1)));
      ASSERT_NEAR(found.at(row), expected, tolerance);
      ASSERT_NEAR(naive_distance(points[row], nearest), expected, tolerance);
      ASSERT_NEAR(length(found.vector_at(row, 2) - points[row]), expected, tolerance);
      ASSERT_NEAR(naive_distance(found.vector_at(row, 2), nearest), 0, tolerance);
    }
  }
}

TEST(Nearest, AmongEqualsIsTheFirst) {
  const Table found =
      query(joined({strip(3), box({2, 2, 2}), box({2, 2, 2})}), {{0.5, 1.25, 3}}, {PointField::kTriangle});
  EXPECT_TRUE(found.at(0) >= 3 && found.at(0) < 15) << found.at(0);
}

TEST(SignedDistances, ASurfaceWithoutAnInsideIsRefusedButHasDistances) {
  const Soup sheet = tilted(disc(20, 0));
  for (const Soup& soup : {sheet, joined({sheet, inside_out(sheet)}), box({1, 1, 0})}) {
    EXPECT_THROW(query(soup, {{1, 2, 3}}, {PointField::kSdf}), Error);
    EXPECT_NEAR(query(soup, {{1, 2, 3}}, {PointField::kDistance}).at(0), naive_distance({1, 2, 3}, soup),
                1e-14);
  }
  EXPECT_EQ(query(box({1, 1, 1e-5}), {{0.5, 0.25, 5e-6}}, {PointField::kInside}).at(0), 1);
}

// The CPU takes points in runs, where each starts from the answer before it. The others take each alone.
TEST(Points, TheBytesDoNotDependOnTheOrderOfItemsOrOnAGroup) {
  expect_same_points(shuffled_backend(), 1000);
  expect_same_points_in_a_group(*shuffled_multi_mesh_runner(), 500);
}

}  // namespace
}  // namespace meshgauge::testing
