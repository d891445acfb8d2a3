// volume.enclosed of surfaces with several shells.
#include "core/geometry/floats.h"
#include "tests/support/solids.h"

namespace meshgauge::testing {
namespace {

Json volume_section_of(const Soup& soup) {
  const Json volume = section_of(soup, "volume");
  EXPECT_EQ(record_from(shuffled_backend(), soup.obj(), with_only({"volume"}))["volume"], volume);
  return volume;
}

Soup cube(double side, Vec3 corner = {}) { return shifted(box({side, side, side}), corner); }

::testing::AssertionResult encloses(const Soup& soup, double truth, double tolerance = 1e-12) {
  return agrees(volume_section_of(soup), {{"enclosed", truth}}, tolerance);
}

::testing::AssertionResult overlaps(const Soup& soup) {
  return agrees(volume_section_of(soup),
                {{"enclosed", nullptr}, {"centroid", nullptr}, {"inertia", nullptr}, {"caveat", "overlaps"}},
                0);
}

TEST(Enclosure, ASeparateBodyCountsWhicheverWayItFaces) {
  const Soup pair = joined({cube(2), inside_out(cube(1, {5, 0.5, 0.5}))});
  EXPECT_TRUE(agrees(
      volume_section_of(pair),
      {{"signed", 7.0}, {"enclosed", 9.0}, {"centroid", {1.5, 1.0, 1.0}}, {"caveat", "several_shells"}},
      1e-12));
  // Each cube's own side^5 / 6, and 8 * 0.5^2 + 4^2 for their distances from the centroid.
  EXPECT_NEAR(volume_section_of(pair)["inertia"][1][1].get<double>(), 33.0 / 6 + 18, 1e-12);
  EXPECT_TRUE(encloses(joined({cube(2), inside_out(cube(2, {3, 0, 0}))}), 16));
  EXPECT_TRUE(encloses(joined({cube(2), inside_out(cube(1, {2, 0.5, 0.5}))}), 9));
}

TEST(Enclosure, ABodyInAnothersBoxIsNotInThatBody) {
  const Soup ring = torus(24, 12);
  const double own = volume_section_of(ring)["enclosed"];
  const Soup small = shifted(scaled(box({1, 1, 1}), 0.1), {-0.05, -0.05, -0.05});
  EXPECT_TRUE(encloses(joined({ring, small}), own + 1e-3));
  EXPECT_TRUE(encloses(joined({ring, inside_out(small)}), own + 1e-3));
}

TEST(Enclosure, CavitiesAndWhatLiesInThem) {
  const Soup hollow = joined({cube(6), inside_out(cube(4, {1, 1, 1}))});
  EXPECT_TRUE(encloses(hollow, 152));
  EXPECT_TRUE(encloses(inside_out(hollow), 152));
  EXPECT_TRUE(encloses(joined({hollow, cube(1, {2, 2, 2})}), 153));
  EXPECT_TRUE(encloses(joined({hollow, inside_out(cube(1, {2, 2, 2}))}), 153));
  EXPECT_TRUE(encloses(joined({hollow, cube(2, {2, 2, 1})}), 160));
  EXPECT_TRUE(encloses(joined({hollow, cube(4, {1, 1, 1})}), 216));
}

TEST(Enclosure, ShellsThatCrossOrAreBuriedHaveNone) {
  EXPECT_TRUE(overlaps(joined({cube(2), cube(2, {1, 1, 1})})));
  EXPECT_TRUE(overlaps(joined({cube(2), cube(2, {1.99, 0, 0})})));
  EXPECT_TRUE(overlaps(joined({cube(2), inside_out(cube(2, {1, 0, 0}))})));
  EXPECT_TRUE(overlaps(joined({cube(4), cube(2, {1, 1, 1})})));
  EXPECT_TRUE(overlaps(joined({cube(2), cube(2)})));
  EXPECT_TRUE(overlaps(joined({cube(2), inside_out(cube(2))})));
  // Its equator lies in the plate's face, so no two triangles pass through each other.
  EXPECT_TRUE(overlaps(joined({shifted(box({9, 9, 2}), {-3, -4, -2}), sphere(2)})));
  // Neither has a vertex or the middle of a face in the other.
  EXPECT_TRUE(overlaps(joined({box({100, 1, 1}), shifted(box({0.5, 100, 0.5}), {90, -3, 0.25})})));
}

TEST(Enclosure, AFarBodyHidesNoOverlap) {
  EXPECT_TRUE(overlaps(joined({cube(2), cube(2, {1, 1, 1}), cube(1, {1e8, 0, 0})})));
}

TEST(Enclosure, ShellsThatShareAVertexAreToldApart) {
  Asked asked = with_only({"volume"});
  asked.load.weld = true;
  const auto welded = [&](const Soup& soup) { return cpu_record(soup.obj(), asked)["volume"]; };
  EXPECT_TRUE(agrees(welded(joined({cube(2), inside_out(cube(1, {2, 2, 2}))})),
                     {{"enclosed", 9.0}, {"caveat", "nonmanifold"}}, 1e-12));
  EXPECT_EQ(welded(joined({cube(2), cube(1)}))["caveat"], "overlaps");
}

TEST(Enclosure, ATwoSidedSheetChangesNothing) {
  const Soup sheet{{{-1, 1, 1}, {5, 1, 1}, {1, 1, 5}}, {{0, 1, 2}, {2, 1, 0}}};
  EXPECT_TRUE(encloses(joined({cube(2), sheet}), 8));
}

TEST(Enclosure, BodiesThatTouchAlongACurvedFaceAddUpAlsoAsFloats) {
  Random random(1);
  const Soup core = torus(24, 12);
  const Soup filled = joined({cube(4, {-2, -2, -2}), inside_out(core), core});
  for (int round = 0; round < 10; ++round)
    EXPECT_TRUE(encloses(turned(filled, random).moved(rounded_to_floats), 64, 1e-5)) << round;
}

TEST(Enclosure, TurnedBodiesAgreeWithInclusionAndExclusion) {
  Random random(2);
  int apart = 0;
  for (int round = 0; round < 100; ++round) {
    std::vector<Soup> bodies = convex_bodies(random);
    double sum = 0;
    for (Soup& body : bodies) {
      body = shifted(body, Vec3{between(random, -2, 2), between(random, -2, 2), between(random, -2, 2)});
      sum += union_of({body}).volume;
    }
    const double truth = union_of(bodies).volume;
    apart += sum - truth < 1e-12 ? 1 : 0;
    EXPECT_TRUE(sum - truth < 1e-12 ? encloses(joined(bodies), truth, 1e-9) : overlaps(joined(bodies)))
        << round;
  }
  EXPECT_GT(apart, 10);
  EXPECT_LT(apart, 90);
}

// Blocks on a grid touch and overlap in every flush way, and its cells have their winding numbers.
TEST(Enclosure, BlocksOnAGridAgreeWithItsCells) {
  Random random(3);
  int known = 0;
  for (int round = 0; round < 400; ++round) {
    const bool all_face_outward = round % 2 == 0;
    std::map<std::array<size_t, 3>, int> windings;
    Soup soup;
    for (size_t count = 2 + below(random, 3); count > 0; --count) {
      const std::array corner{below(random, 4), below(random, 4), below(random, 3)};
      const std::array size{1 + below(random, 3), 1 + below(random, 3), 1 + below(random, 3)};
      const int sign = all_face_outward || below(random, 2) == 0 ? 1 : -1;
      const auto as_vector = [](const std::array<size_t, 3>& counts) {
        return Vec3{static_cast<double>(counts[0]), static_cast<double>(counts[1]),
                    static_cast<double>(counts[2])};
      };
      const Soup block = shifted(box(as_vector(size)), as_vector(corner));
      soup.append(sign > 0 ? block : inside_out(block));
      for (size_t cell = 0; cell < size[0] * size[1] * size[2]; ++cell) {
        windings[{corner[0] + cell % size[0], corner[1] + cell / size[0] % size[1],
                  corner[2] + cell / size[0] / size[1]}] += sign;
      }
    }
    const auto solid = std::ranges::count_if(windings, [](const auto& cell) { return cell.second != 0; });
    const bool is_doubled =
        std::ranges::any_of(windings, [](const auto& cell) { return abs(cell.second) > 1; });
    const Json volume =
        volume_section_of(round % 4 < 2 ? soup : turned(soup, random).moved(rounded_to_floats));
    if (all_face_outward) {
      ASSERT_EQ(volume["enclosed"].is_null(), is_doubled) << round;
    }
    if (volume["enclosed"].is_null()) continue;
    ++known;
    ASSERT_NEAR(volume["enclosed"].get<double>(), static_cast<double>(solid), 1e-4) << round;
  }
  EXPECT_GT(known, 150);
}

TEST(Enclosure, NestedSliversTakeOrientedBoxes) {
  const Soup outer = cylinder(20'000, 0);
  const double own = volume_section_of(outer)["enclosed"];
  const int before = shuffled_launches("fill_oriented_boxes");
  const Soup cavity = inside_out(outer.moved([](Vec3 p) { return p * 0.99 + Vec3{0, 0, 0.01}; }));
  EXPECT_TRUE(encloses(tilted(joined({outer, cavity})), own * (1 - pow(0.99, 3)), 1e-9));
  EXPECT_GT(shuffled_launches("fill_oriented_boxes"), before);
}

// A square tube that winds about z, with flat ends.
Soup coil(double turns, double pitch) {
  const auto steps = static_cast<uint32_t>(48 * turns);
  Soup soup;
  for (uint32_t step = 0; step <= steps; ++step) {
    const double angle = 2 * kPi * step / 48;
    for (const auto [radius, height] : {Vec2{2, 0}, Vec2{3, 0}, Vec2{3, 1}, Vec2{2, 1}})
      soup.positions.push_back({radius * cos(angle), radius * sin(angle), height + pitch * step / 48});
    for (uint32_t side = 0; side < 4 && step < steps; ++side) {
      const uint32_t own = 4 * step + side;
      const uint32_t next = 4 * step + (side + 1) % 4;
      soup.triangles.insert(soup.triangles.end(), {{own, own + 4, next + 4}, {own, next + 4, next}});
    }
  }
  const uint32_t last = 4 * steps;
  soup.triangles.insert(soup.triangles.end(),
                        {{0, 1, 2}, {0, 2, 3}, {last, last + 2, last + 1}, {last, last + 3, last + 2}});
  return soup;
}

TEST(Enclosure, AShellThatPassesThroughItselfHasNoVolume) {
  Random random(3);
  for (const double pitch : {0.5, 0.85}) {
    EXPECT_TRUE(overlaps(coil(4, pitch)));
    EXPECT_TRUE(overlaps(inside_out(turned(coil(4, pitch), random))));
  }
  // Each turn is a ring of 48 sides.
  EXPECT_TRUE(encloses(coil(4, 1.1), 4 * 24 * sin(2 * kPi / 48) * (9 - 4), 0.01));
}

}  // namespace
}  // namespace meshgauge::testing
