#include "tests/support/solids.h"

namespace meshgauge::testing {
namespace {

Json solid_of(const Soup& soup, const ShapeOptions& options = {}) {
  return section_of(soup, "solid", options);
}

double miss_of(const Json& solid, double truth) { return fabs(solid["volume"].get<double>() - truth); }

Soup without_triangles_near(Soup soup, Vec3 point, double reach) {
  std::erase_if(soup.triangles,
                [&](Triangle each) { return length(soup.positions[each.a] - point) < reach; });
  return soup;
}

Json words(std::initializer_list<const char*> list) {
  return std::vector<std::string>(list.begin(), list.end());
}

TEST(Solid, TheOracleKnowsTwoBoxesThatOverlap) {
  const Weighed both = union_of({box({2, 2, 2}), shifted(box({2, 2, 2}), {1, 1, 1})});
  EXPECT_NEAR(both.volume, 15, 1e-12);
  EXPECT_NEAR(both.centroid.x, 1.5, 1e-12);
}

TEST(Solid, TheTruthLiesWithinTheErrorAtTheStatedRate) {
  constexpr int kUnions = 300;
  Random random(1);
  int misses = 0;
  int beyond_a_tenth = 0;
  for (int round = 0; round < kUnions; ++round) {
    const std::vector<Soup> bodies = convex_bodies(random);
    const Weighed truth = union_of(bodies);
    const Json solid = solid_of(joined(bodies));
    const double error = solid["error"].get<double>() + 1e-12;
    ASSERT_LE(error, 1e-3 * solid["volume"].get<double>()) << round;
    ASSERT_LE(miss_of(solid, truth.volume), 2 * error) << round;
    ASSERT_LT(length(vector_in(solid["centroid"]) - truth.centroid), 2e-3) << round;
    misses += miss_of(solid, truth.volume) > error ? 1 : 0;
    beyond_a_tenth += miss_of(solid, truth.volume) > error / 10 ? 1 : 0;
  }
  // Three standard errors are exceeded 0.8 times in 300, and more than 4 times in one run of 600.
  EXPECT_LE(misses, 4);
  EXPECT_GT(beyond_a_tenth, kUnions / 10) << "the error is too timid to be of use";
}

TEST(Solid, MovingTurningScalingRenumberingAndSubdividingStayWithinTheErrors) {
  Random random(2);
  for (int round = 0; round < 16; ++round) {
    Soup soup = joined(convex_bodies(random));
    if (round % 2 == 1) soup = without_triangles_near(subdivided(soup), soup.positions[0], 0.3);
    const Json first = solid_of(soup);
    const auto expect_same = [&](const char* change, const Soup& changed, double scale) {
      const Json solid = solid_of(changed);
      const double cube = scale * scale * scale;
      // Another fill may be as good.
      const double guessed = first["doubt"].get<double>() * first["volume"].get<double>();
      EXPECT_NEAR(solid["volume"].get<double>() / cube, first["volume"].get<double>(),
                  solid["error"].get<double>() / cube + first["error"].get<double>() + guessed + 1e-8)
          << change << " " << round;
      EXPECT_EQ(solid["closed"], first["closed"]) << change << " " << round;
    };
    expect_same("moved to map coordinates", shifted(soup, {4e5, 5e6, 300}), 1);
    expect_same("turned", turned(soup, random), 1);
    expect_same("huge", scaled(soup, 3e45), 3e45);
    expect_same("tiny", scaled(soup, 7e-45), 7e-45);
    expect_same("renumbered", soup.renumbered(random), 1);
    expect_same("subdivided", subdivided(soup), 1);
    // With a large hole, that would be a bowl.
    if (first["closed"]) expect_same("inside out", inside_out(soup), 1);
  }
}

TEST(Solid, AFinerAccuracyIsReached) {
  Random random(3);
  const std::vector bodies{turned(box({1, 2, 3}), random), turned(sphere(2), random)};
  const Json solid = solid_of(joined(bodies), {.solid = {.accuracy = 2e-5}});
  const double truth = union_of(bodies).volume;
  EXPECT_LE(solid["error"], 2e-5 * truth);
  EXPECT_LE(miss_of(solid, truth), solid["error"]);
}

TEST(Solid, TheDoubtCoversAnotherWayToSpanACurvedHole) {
  Random random(4);
  for (const double reach : {0.5, 0.8, 1.1}) {
    const Soup soup = turned(without_triangles_near(sphere(2), {0.36, 0.48, 0.8}, reach), random);
    const double truth = volume_by_solid_angles(soup);
    const Json solid = solid_of(soup, {.solid = {.accuracy = 1e-3}});
    EXPECT_LE(miss_of(solid, truth), solid["doubt"].get<double>() * truth / 2) << reach;
    EXPECT_TRUE(agrees(solid, {{"closed", false}, {"mended", words({"holes"})}, {"bodies", nullptr}}, 0));
    EXPECT_LT(solid["doubt"], reach * reach * reach / 2);
  }
}

TEST(Solid, AFlatHoleChangesNothingButTheDoubt) {
  Random random(5);
  for (int round = 0; round < 40; ++round) {
    const Vec3 size{between(random, 0.3, 2), between(random, 0.3, 2), between(random, 0.3, 2)};
    Soup soup = turned(box(size), random);
    soup.triangles.resize(10);
    const Json solid = solid_of(soup);
    ASSERT_EQ(solid["error"], 0);
    ASSERT_GT(solid["doubt"], 0);
    ASSERT_NEAR(solid["flaws"]["holes"]["area"], size.y * size.z, 1e-12);
    ASSERT_LT(miss_of(solid, size.x * size.y * size.z), 1e-12);
  }
}

TEST(Solid, NestedShellsAreExact) {
  Random random(6);
  const auto cube = [](double side) { return shifted(box({side, side, side}), Vec3{side, side, side} / -2); };
  const auto expect = [&](const Soup& soup, double volume, int bodies, int cavities, const Json& mended) {
    EXPECT_TRUE(agrees(solid_of(turned(soup, random).renumbered(random)),
                       {{"volume", volume},
                        {"error", 0},
                        {"doubt", 0},
                        {"bodies", bodies},
                        {"cavities", cavities},
                        {"mended", mended}},
                       1e-12));
  };
  expect(joined({cube(4), inside_out(cube(3))}), 64 - 27, 1, 1, words({}));
  expect(joined({cube(4), inside_out(cube(3)), cube(2), inside_out(cube(1))}), 64 - 27 + 8 - 1, 2, 2,
         words({}));
  expect(inside_out(joined({cube(4), inside_out(cube(3))})), 64 - 27, 1, 1, words({"flipped"}));
  expect(joined({cube(4), cube(3)}), 64, 1, 0, words({"overlaps"}));
  expect(joined({cube(4), shifted(inside_out(cube(1)), {9, 0, 0})}), 65, 2, 0, words({"flipped"}));
  expect(joined({cube(4), cube(4)}), 64, 1, 0, words({"doubled"}));
}

TEST(Solid, AFlippedMinorityIsTurnedBack) {
  Random random(7);
  const Soup sound = torus(20, 12);
  const Json expected = cpu_record(sound.obj())["volume"];
  Soup soup = sound;
  int flipped = 0;
  for (Triangle& triangle : soup.triangles) {
    if (below(random, 4) != 0) continue;
    std::swap(triangle.a, triangle.b);
    ++flipped;
  }
  const Json solid = solid_of(soup);
  EXPECT_TRUE(
      agrees(solid, {{"volume", expected["signed"]}, {"inertia", expected["inertia"]}, {"error", 0}}, 1e-12));
  EXPECT_EQ(solid["flaws"]["flipped"]["count"], flipped);
}

TEST(Solid, SeamsCloseUpToTheGap) {
  Random random(8);
  const Soup whole = box({2, 3, 4});
  Soup cracked;
  for (size_t triangle = 0; triangle < whole.triangles.size(); ++triangle) {
    const auto [a, b, c] = whole.facet(triangle);
    cracked.append(shifted({{a, b, c}, {{0, 1, 2}}}, turned({{{1e-4, 0, 0}}}, random).positions[0]));
  }
  EXPECT_EQ(solid_of(cracked, {.solid = {.gap = Length{1e-6, false}}})["closed"], false);
  for (const std::optional<Length> gap : {std::optional(Length{3e-4, false}), std::optional<Length>()}) {
    EXPECT_TRUE(agrees(solid_of(cracked, {.solid = {.gap = gap}}),
                       {{"volume", 24.0}, {"closed", true}, {"error", 0}, {"mended", words({"seams"})}},
                       1e-3));
  }
}

TEST(Solid, TJunctionsAreClosed) {
  Random random(9);
  Soup coarse = box({2, 3, 4});
  const Soup lid = subdivided(subdivided({coarse.positions, {coarse.triangles[10], coarse.triangles[11]}}));
  coarse.triangles.resize(10);
  const Soup soup = joined({coarse, lid});
  for (const std::string& bytes : {soup.obj(), turned(soup, random).obj(), turned(soup, random).stl()}) {
    EXPECT_TRUE(agrees(cpu_record(bytes, with_only({"solid"}))["solid"],
                       {{"volume", 24.0}, {"closed", true}, {"doubt", 0}, {"error", 0}}, 1e-6));
  }
}

TEST(Solid, CrowdedSheetsAddNothing) {
  Soup soup = awkward_meshes(1000)["book"];
  soup.append(shifted(box({1, 1, 1}), {0, 0, 3}));
  const Json report = cpu_record(soup.obj(), with_only({"solid"}));
  EXPECT_LE(miss_of(report["solid"], 1), report["solid"]["error"].get<double>() + 1e-12);
  EXPECT_GT(report["solid"]["sheet_area"], 0);
}

TEST(Solid, PrincipalAxesAreThoseOfATurnedBox) {
  Random random(10);
  const Soup soup = turned(box({2, 3, 4}), random);
  const Json principal = solid_of(soup)["principal"];
  EXPECT_TRUE(agrees(principal["moments"], {26.0, 40.0, 50.0}, 1e-12));
  const Json& axes = principal["axes"];
  EXPECT_NEAR(fabs(dot(vector_in(axes[0]), soup.positions[4])), 4, 1e-12);
  EXPECT_NEAR(dot(cross(vector_in(axes[0]), vector_in(axes[1])), vector_in(axes[2])), 1, 1e-12);
}

TEST(Solid, WhatEnclosesNothingHasNoCentroid) {
  const Json none{
      {"volume", 0}, {"error", 0}, {"centroid", nullptr}, {"inertia", nullptr}, {"principal", nullptr}};
  EXPECT_TRUE(agrees(solid_of(disc(40, 0)), none, 0));
  EXPECT_TRUE(agrees(solid_of(tilted(disc(40, 0))), none, 0));
  EXPECT_TRUE(agrees(solid_of({{{0, 0, 0}, {1, 1, 1}, {2, 2, 2}}, {{0, 1, 2}}}), none, 0));
  EXPECT_TRUE(agrees(solid_of({{{1, 2, 3}}, {{0, 0, 0}}}), none, 0));
  EXPECT_TRUE(agrees(solid_of({box({1, 2, 3}).positions}), {{"volume", nullptr}, {"centroid", nullptr}}, 0));
}

TEST(Solid, EverySectionHasTheSameBytesInAnyOrderOfWork) {
  Random random(11);
  for (int round = 0; round < 12; ++round) {
    Soup soup = joined(convex_bodies(random));
    if (round % 2 == 1) soup = without_triangles_near(soup, soup.positions[0], 0.3);
    const Json expected = cpu_record(soup.obj(), everything());
    ASSERT_EQ(cpu_record(soup.obj(), everything(), 3).dump(), expected.dump());
    ASSERT_EQ(record_from(shuffled_backend(), soup.obj(), everything()).dump(), expected.dump());
    for (const char* section : {"intersections", "solid", "hull", "thickness", "overhang"}) {
      ASSERT_EQ(section_of(soup, section, everything().request.shape), expected[section])
          << "it depends on what else is asked";
    }
  }
}

TEST(Solid, SoDoThoseOfRandomAndAwkwardMeshes) {
  Random random(12);
  std::map<std::string, Soup> soups = awkward_meshes(100);
  for (int round = 0; round < 10; ++round) soups[std::to_string(round)] = random_soup(random);
  for (const auto& [name, soup] : soups) {
    const Json expected = cpu_record(soup.obj(), everything());
    ASSERT_FALSE(expected.contains("error")) << name << expected;
    ASSERT_EQ(record_from(shuffled_backend(), soup.obj(), everything()).dump(), expected.dump()) << name;
  }
}

}  // namespace
}  // namespace meshgauge::testing
