// The sections thickness and overhang, and their fields.
#include <numbers>

#include "algorithms/solid/shape.h"
#include "algorithms/solid/thickness.h"
#include "core/cpu/executor.h"
#include "tests/support/solids.h"
#include "tests/support/tables.h"

namespace meshgauge::testing {
namespace {

TEST(Thickness, ABoxIsAsThickAsItsSides) {
  Random random(1);
  // The faces across 2, 3 and 4 have areas of 24, 16 and 12.
  const Json found = section_of(turned(box({2, 3, 4}), random), "thickness", {.min_wall = 2.5});
  EXPECT_TRUE(
      agrees(found, {{"min", 2.0}, {"p1", 2.0}, {"p5", 2.0}, {"p50", 3.0}, {"samples", 20'000}}, 1e-9));
  EXPECT_NEAR(found["mean"], (24 * 2 + 16 * 3 + 12 * 4) / 52.0, 0.02);
  EXPECT_NEAR(found["thin_area"], 24, 0.6);
}

TEST(Thickness, AWallAtTheLimitIsNotThin) {
  Random random(2);
  EXPECT_EQ(cpu_record(turned(box({0.8, 30, 40}), random).stl(),
                       with_only({"thickness"}, {.min_wall = 0.8}))["thickness"]["thin_area"],
            0);
}

TEST(Thickness, ACavityEndsTheWallWhicheverWayTheShellsFace) {
  const Soup hollow = joined({box({10, 10, 10}), shifted(inside_out(box({8, 8, 8.5})), {1, 1, 1})});
  for (const Soup& soup : {hollow, inside_out(hollow)}) {
    const Json found = section_of(soup, "thickness");
    EXPECT_TRUE(agrees(found, {{"min", 0.5}, {"p5", 0.5}, {"p50", 1.0}}, 1e-9));
    EXPECT_GE(found["at"][2], 9.5);
  }
}

TEST(Thickness, BuriedSurfaceNeitherStartsNorEndsAWall) {
  const Soup cube = box({4, 4, 4});
  EXPECT_TRUE(agrees(section_of(joined({cube, shifted(box({1, 1, 0.1}), {1, 1, 1})}), "thickness"),
                     {{"min", 4.0}, {"mean", 4.0}}, 1e-9));
  // These make bars of 4 x 4 x 7 and 4 x 4 x 8.
  for (const double height : {3, 4}) {
    const Json found = section_of(joined({cube, shifted(subdivided(cube), {0, 0, height})}), "thickness");
    EXPECT_TRUE(agrees(found, {{"min", 4.0}, {"p50", 4.0}}, 1e-5)) << height;
    EXPECT_GT(found["mean"], 4.4) << height;
  }
}

TEST(Thickness, AHoleIsSpanned) {
  Soup open = box({1, 8, 8});
  open.triangles.resize(10);
  EXPECT_TRUE(agrees(section_of(open, "thickness"), {{"p5", 1.0}, {"p50", 1.0}}, 0.02));
}

bool rays_take_oriented_boxes(const Soup& soup) {
  Workers workers(1);
  cpu::Executor executor(workers);
  const PackedView mesh = soup.view();
  Surface<cpu::Executor> surface(executor, mesh);
  MeasureThickness from_centers{.mesh = mesh};
  EXPECT_TRUE(prepare_rays(Shape<cpu::Executor>::of(surface).solid({}), mesh.triangle_count, from_centers,
                           kInfinity));
  return from_centers.rays.caster.bvh.oriented_numbers != nullptr;
}

TEST(Thickness, ATiltedCylinderOfSliversIsAsThickAsItIsWide) {
  constexpr uint32_t kSegments = 4096;
  const Soup slivers = tilted(cylinder(kSegments, 0));
  ASSERT_TRUE(rays_take_oriented_boxes(slivers));
  const double across_flats = 2 * cos(std::numbers::pi / kSegments);
  EXPECT_TRUE(agrees(section_of(slivers, "thickness"),
                     {{"min", across_flats}, {"p50", across_flats}, {"samples", 20'000}}, 1e-9));
}

TEST(Thickness, RaysKeepToAabbsWhereThoseSeldomOverlap) { EXPECT_FALSE(rays_take_oriented_boxes(sphere(5))); }

TEST(Thickness, ASheetHasNone) {
  EXPECT_TRUE(
      agrees(section_of(disc(30, 0), "thickness"), {{"min", nullptr}, {"at", nullptr}, {"samples", 0}}, 0));
}

// A leg of 1 x 1 x 3 goes half a unit into a top of 4 x 4 x 1.
Soup table() {
  return joined({shifted(box({1, 1, 3.5}), {1.2, 1.7, 0}), shifted(box({4, 4, 1}), {0, 0, 3})});
}

TEST(Overhang, ATableOverhangsBesideItsLeg) {
  for (const Soup& soup : {table(), inside_out(table()), shifted(table(), {4e5, 5e6, 300})}) {
    const Json found = section_of(soup, "overhang");
    EXPECT_TRUE(agrees(found, {{"bed_area", 1.0}, {"height", 4.0}}, 1e-8));
    EXPECT_NEAR(found["area"], 15, 0.15);
  }
  EXPECT_TRUE(agrees(section_of(table(), "overhang", {.up = UpAxis::kMinusZ}),
                     {{"area", 0}, {"bed_area", 16.0}, {"at", nullptr}}, 1e-9));
}

TEST(Overhang, FlushFacesOfBodiesThatOverlapCountOnce) {
  const Soup pair = joined({box({10, 10, 1}), shifted(box({10, 10, 1}), {5, 0, 0})});
  const Json overhang = section_of(joined({pair, shifted(pair, {0, 0, 3})}), "overhang");
  EXPECT_NEAR(overhang["bed_area"], 150, 2);
  EXPECT_NEAR(overhang["area"], 150, 2);
}

TEST(Overhang, ATwoSidedSheetCountsTowardsTheHeight) {
  const Soup fin{{{0, 0, -3}, {1, 0, -1}, {0, 1, -1}}, {{0, 1, 2}, {2, 1, 0}}};
  EXPECT_TRUE(agrees(section_of(joined({box({2, 3, 4}), fin}), "overhang"),
                     {{"height", 7.0}, {"bed_area", 0}, {"area", 6.0}}, 1e-9));
}

TEST(Overhang, OfASphereIsACap) {
  for (const double degrees : {20, 45, 70}) {
    const Json found =
        section_of(sphere(6), "overhang", {.up = UpAxis::kY, .overhang_degrees = degrees, .layer = Length()});
    EXPECT_NEAR(found["area"], 2 * kPi * (1 - sin(degrees * kPi / 180)), 0.03);
    EXPECT_EQ(found["bed_area"], 0);
  }
}

TEST(Overhang, AChamferAtTheLimitNeedsNoSupport) {
  const Soup leaning = box({1, 1, 1}).moved([](Vec3 p) { return Vec3{0.1 + p.x + p.z, p.y, p.z}; });
  EXPECT_EQ(cpu_record(leaning.stl(), with_only({"overhang"}))["overhang"]["area"], 0);
  EXPECT_NEAR(section_of(leaning, "overhang", {.overhang_degrees = 44})["area"], sqrt(2.0), 1e-12);
}

TEST(Overhang, TheFieldIsTheAngleOfWhatFacesDownOffTheBed) {
  const Soup leaning =
      box({1, 1, 1}).moved([](Vec3 p) { return Vec3{p.x + p.z / std::numbers::sqrt3, p.y, p.z}; });
  const Table degrees(*make_cpu_backend(1), leaning.obj(), {{ArrayField::kTriangleOverhang}});
  for (size_t row = 0; row < 12; ++row) EXPECT_NEAR(degrees.at(row), row >= 10 ? 30 : 0, 1e-9) << row;
}

TEST(Thickness, TheFieldHasAValueForEachTriangleOfTheFile) {
  Soup soup = joined({box({2, 3, 4}), shifted(box({1, 1, 1}), {0.5, 0.5, 0.5})});
  std::swap(soup.triangles[0].a, soup.triangles[0].b);
  const Table thickness(*make_cpu_backend(1), soup.obj(), {{ArrayField::kTriangleThickness}});
  ASSERT_EQ(thickness.rows(), 24);
  for (size_t row = 0; row < 12; ++row) {
    EXPECT_NEAR(thickness.at(row), (std::array{4, 3, 2}.at(row / 4)), 1e-9) << row;
    EXPECT_TRUE(std::isnan(thickness.at(12 + row))) << "it is buried";
  }
}

}  // namespace
}  // namespace meshgauge::testing
