#include <set>

#include "tests/support/remeshing.h"

namespace meshgauge::testing {
namespace {

using enum RepairStep;

Repaired repaired(const Soup& soup) {
  return repair({HostBuffer<Vec3>(soup.positions), HostBuffer<Triangle>(soup.triangles)},
                {.for_floats = true}, 2);
}

// Returns the report of the result, which a second run must leave as it is.
Json expect_mended(const Soup& soup) {
  const Soup result = soup_of(repaired(soup).mesh);
  Json report = report_as_stl(result);
  EXPECT_TRUE(is_closed_manifold(report));
  Repaired again = repaired(result);
  EXPECT_EQ(again.changes.by_step, Changes().by_step);
  EXPECT_TRUE(soup_of(again.mesh).obj() == result.obj());
  return report;
}

void expect_clean_solid(const Soup& soup, double volume, double tolerance, int components = 1) {
  const Json report = expect_mended(soup);
  EXPECT_NEAR(report["volume"]["signed"].get<double>(), volume, tolerance * volume);
  EXPECT_EQ(report["intersections"]["pairs"], 0);
  EXPECT_EQ(report["topology"]["components"], components);
}

double volume_of(const Soup& soup) { return section_of(soup, "volume")["signed"]; }

// The walls of a prism of height 1 over a counter-clockwise outline.
Soup walls(const std::vector<Vec2>& outline) {
  Soup soup;
  const auto count = static_cast<uint32_t>(outline.size());
  for (uint32_t corner = 0; corner < count; ++corner) {
    const uint32_t next = (corner + 1) % count;
    soup.positions.insert(soup.positions.end(), {{outline[corner].x, outline[corner].y, 0},
                                                 {outline[corner].x, outline[corner].y, 1}});
    soup.triangles.insert(soup.triangles.end(),
                          {{2 * corner, 2 * next, 2 * next + 1}, {2 * corner, 2 * next + 1, 2 * corner + 1}});
  }
  return soup;
}

Soup square_walls(Vec2 low, double side) {
  return walls({low, {low.x + side, low.y}, {low.x + side, low.y + side}, {low.x, low.y + side}});
}

// Unit cubes in some cells of a small grid, without the faces between them.
Soup voxels(const std::set<std::array<int, 3>>& cells) {
  Soup soup;
  for (const std::array<int, 3>& cell : cells) {
    const Vec3 low{1.0 * cell[0], 1.0 * cell[1], 1.0 * cell[2]};
    soup.append(without_triangles(shifted(box({1, 1, 1}), low), [&](const Facet& facet) {
      const Vec3 out = facet.scaled_normal();
      return cells.contains({cell[0] + sign_of(out.x), cell[1] + sign_of(out.y), cell[2] + sign_of(out.z)});
    }));
  }
  return soup;
}

TEST(Repair, ASoundMeshStaysAsItIs) {
  const Soup hollow = joined({box({4, 4, 4}), inside_out(shifted(box({1, 1, 1}), {1, 1, 1})),
                              shifted(box({9, 9, 0x1p-13}), {5, 0, 0})});
  const Repaired result = repaired(hollow);
  EXPECT_TRUE(result.changes == Changes());
  EXPECT_EQ(soup_of(result.mesh).obj(), hollow.obj());
}

TEST(Repair, FlatHolesOfAnyOutlineAreFilledWithoutFolds) {
  Random random(1);
  for (const uint32_t corners : {5U, 40U, 700U}) {
    std::vector<Vec2> star;
    double area = 0;
    for (uint32_t corner = 0; corner < corners; ++corner) {
      const double radius = between(random, 0.2, 2);
      star.push_back({radius * cos(2 * kPi * corner / corners), radius * sin(2 * kPi * corner / corners)});
    }
    for (uint32_t corner = 0; corner < corners; ++corner)
      area += orient2d_inexact({}, star[corner], star[(corner + 1) % corners]) / 2;
    expect_clean_solid(tilted(walls(star)), area, 1e-5);
  }
}

TEST(Repair, IslandsStayIslands) {
  const Soup plate = joined({square_walls({0, 0}, 10), inside_out(square_walls({1, 1}, 4)),
                             inside_out(square_walls({6, 5}, 2)), square_walls({2, 2}, 2),
                             inside_out(square_walls({2.5, 2.5}, 1))});
  expect_clean_solid(plate, 100 - 16 - 4 + 4 - 1, 1e-6, 2);
  expect_clean_solid(tilted(plate), 83, 1e-5, 2);
}

TEST(Repair, CurvedHolesAndBeltsAreSpanned) {
  const Soup ball = sphere(5);
  const double volume = volume_of(ball);
  const auto without = [&](const std::function<bool(Vec3)>& goes) {
    return without_triangles(ball, [&](const Facet& each) { return goes(each.center()); });
  };
  expect_clean_solid(without([](Vec3 at) { return fabs(at.z) < 0.1; }), volume, 0.005);
  expect_clean_solid(without([](Vec3 at) { return at.z > 0.8 && at.z < 0.9; }), volume, 0.005);
  expect_clean_solid(without([](Vec3 at) { return fabs(at.z) < 0.1 && at.x > -0.7; }), volume, 0.005);
  const Soup saddle = without([](Vec3 at) { return at.z > 0.6 + 0.3 * at.x * at.x; });
  expect_clean_solid(saddle, section_of(saddle, "solid")["volume"], 0.02);
}

TEST(Repair, TwoMissingSidesOfABoxComeBack) {
  const Soup open = without_triangles(
      box({2, 3, 4}), [](const Facet& each) { return each.center().x == 0 || each.center().y == 0; });
  EXPECT_EQ(expect_mended(open)["intersections"]["pairs"], 0);
}

TEST(Repair, HolesThatTouchAreFilledOneByOne) {
  Random random(2);
  const Soup ball = sphere(3);
  for (const double share : {0.05, 0.1, 0.2, 0.3}) {
    expect_clean_solid(without_triangles(ball, [&](const Facet&) { return between(random, 0, 1) < share; }),
                       volume_of(ball), 0.01);
  }
}

TEST(Repair, ADamagedPartIsNeverLeftHollow) {
  Random random(6);
  const Soup ring = torus(40, 16);
  for (int round = 0; round < 12; ++round) {
    const Vec3 middle = ring.positions[below(random, ring.positions.size())];
    const Soup damaged = without_triangles(ring, [&](const Facet& each) {
      return length(each.center() - middle) < 0.3 || between(random, 0, 1) < 0.02 * round;
    });
    EXPECT_NEAR(expect_mended(damaged)["volume"]["signed"].get<double>(), volume_of(ring),
                0.1 * volume_of(ring))
        << round;
  }
}

TEST(Repair, BodiesThatTouchArePartedForGood) {
  Random random(3);
  for (int round = 0; round < 30; ++round) {
    std::set<std::array<int, 3>> cells;
    for (int cell = 0; cell < 64; ++cell) {
      if (below(random, 2) == 0) cells.insert({cell % 4, cell / 4 % 4, cell / 16});
    }
    const Json report = expect_mended(round % 2 == 0 ? voxels(cells) : inside_out(voxels(cells)));
    EXPECT_NEAR(report["volume"]["signed"].get<double>(), static_cast<double>(cells.size()), 0.01) << round;
    EXPECT_EQ(report["intersections"]["crossing_pairs"], 0) << round;
  }
}

TEST(Repair, AFinGetsABodyAndAnInnerWallGoes) {
  Soup finned = box({1, 1, 1});
  finned.append({{{0, 0, 0}, {0, 0, 1}, {-1, -1, 0.5}}, {{0, 1, 2}}});
  expect_clean_solid(finned, 1 + sqrt(0.5) * 0.003, 1e-3, 2);
  Soup divided = voxels({{0, 0, 0}, {0, 0, 1}});
  divided.append(shifted(striped_square(1, true), {0, 0, 1}));
  expect_clean_solid(divided, 2, 0);
  EXPECT_EQ(repaired(divided).changes[kSheets], 1);
}

TEST(Repair, SheetsGetBodiesThatCrossNothing) {
  const Soup square = striped_square(3, true);
  expect_clean_solid(square, std::hypot(1, 1) / 1000, 1e-4);
  const Soup close_behind = joined({square, shifted(square, {0.1, 0.1, -2e-4})});
  const Soup bowl =
      inside_out(without_triangles(sphere(3), [](const Facet& each) { return each.center().z > 0; }));
  for (const Soup& soup : {tilted(close_behind), bowl}) {
    const Json report = expect_mended(soup);
    EXPECT_EQ(report["intersections"]["pairs"], 0);
    EXPECT_LT(report["volume"]["signed"].get<double>(), 0.03);
  }
}

TEST(Repair, JunctionsAndFlatTrianglesLeaveNoSliver) {
  const Soup coarse = box({2, 3, 4});
  const auto is_lid = [](const Facet& each) { return each.center().z == 4; };
  const Soup lid = without_triangles(subdivided(subdivided(coarse)), std::not_fn(is_lid));
  expect_clean_solid(joined({without_triangles(coarse, is_lid), lid}), 24, 1e-12);

  Soup capped = coarse;
  const auto [a, b, c] = capped.triangles[0];
  capped.positions.push_back((capped.positions[a] + capped.positions[b]) / 2);
  capped.triangles[0] = {a, 8, c};
  capped.triangles.insert(capped.triangles.end(), {{8, b, c}, {a, b, 8}});
  expect_clean_solid(capped, 24, 1e-12);
  EXPECT_EQ(repaired(capped).changes[kDegenerate], 1);
}

TEST(Repair, HairlineCracksAreClosedAndNotLidded) {
  Random random(5);
  const Soup ball = sphere(2);
  for (const double width : {5e-6, 1e-4, 1e-3}) {
    Soup shards;
    for (size_t index = 0; index < ball.triangles.size(); ++index) {
      const auto [a, b, c] = ball.facet(index);
      const Vec3 shift = Vec3{between(random, -1, 1), between(random, -1, 1), between(random, -1, 1)} * width;
      shards.append(shifted({{a, b, c}, {{0, 1, 2}}}, shift));
    }
    expect_clean_solid(shards, volume_of(ball), 0.002);
  }
}

TEST(Repair, ClosingCracksDoesNotCollapseARimWithShortEdges) {
  constexpr uint32_t kSegments = 1024;
  Random random(6);
  const Soup cube = box({4, 4, 4});
  Soup soup = shifted(scaled(disc(kSegments, 0), 0.2), {2, 2, 4.5});
  const Soup shards = subdivided(subdivided(subdivided(cube)));
  for (size_t index = 0; index < shards.triangles.size(); ++index) {
    const auto [a, b, c] = shards.facet(index);
    soup.append(shifted({{a, b, c}, {{0, 1, 2}}}, turned({{{4e-4, 0, 0}}}, random).positions[0]));
  }
  const Json solid = section_of(soup, "solid");
  EXPECT_NEAR(solid["sheet_area"], kPi * 0.2 * 0.2, 0.005);
  EXPECT_NEAR(solid["volume"], 64, 0.1);
}

TEST(Repair, ShellsAreTurnedAndCavitiesStay) {
  const Soup hollow = joined({box({4, 4, 4}), inside_out(shifted(box({2, 2, 2}), {1, 1, 1})),
                              shifted(box({1, 1, 1}), {1.5, 1.5, 1.5})});
  expect_clean_solid(inside_out(hollow), 57, 1e-12, 3);
  expect_clean_solid(joined({hollow, inside_out(shifted(box({1, 1, 1}), {6, 0, 0}))}), 58, 1e-12, 4);
  const Soup overlapping = joined({box({2, 2, 2}), shifted(box({2, 2, 2}), {1, 1, 1})});
  EXPECT_NEAR(expect_mended(inside_out(overlapping))["volume"]["signed"].get<double>(), 16, 1e-12);
}

TEST(Repair, AnyDamageGivesAManifoldThatASecondRunLeavesAlone) {
  Random random(4);
  for (int round = 0; round < 400; ++round) {
    SCOPED_TRACE(round);
    const std::array damaged{random_soup(random), nearly_degenerate_soup(random),
                             moebius_strip(5 + round % 9)};
    expect_mended(
        joined({damaged.at(round % 10 < 7 ? 0 : 1 + round % 2), shifted(box({90, 90, 90}), {20, 0, 0})}));
  }
}

}  // namespace
}  // namespace meshgauge::testing
