// The operations that take their commands' options.
#include <meshgauge/meshgauge.hpp>

#include <filesystem>
#include <fstream>

#include "tests/support/meshes.h"
#include "tests/support/on_gpu.h"

namespace meshgauge::testing {
namespace {

std::string scratch_path(const char* name) { return std::filesystem::path(::testing::TempDir()) / name; }

SurfaceRef open_soup(const Soup& soup, const char* device) {
  const std::string path = scratch_path("operations.obj");
  std::ofstream(path) << soup.obj();
  Options options;
  options.device = device;
  return open_surface(path.c_str(), options);
}

Soup box_with_hole() {
  Soup soup = box({2, 3, 4});
  soup.triangles.pop_back();
  return soup;
}

std::string message_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const Failure& failure) {
    return std::string(failure.code()) + ": " + failure.what();
  }
  return "no failure";
}

void expect_a_hole_to_be_found_and_filled(const char* device) {
  const SurfaceRef open = open_soup(box_with_hole(), device);
  EXPECT_EQ(open.inspect({"--for", "simulation"})["passed"], 0);
  EXPECT_EQ(open.repair({"--max-hole", "2"}).record["changes.holes"], 0);
  const auto [repaired, record] = open.repair();
  EXPECT_EQ(record["changes.holes"], 1);
  EXPECT_DOUBLE_EQ(repaired.measure()["volume.enclosed"], 24);
  const meshgauge_mesh arrays = repaired.arrays();
  EXPECT_EQ(arrays.triangles.rows, 12);
  meshgauge_result* owned = nullptr;
  ASSERT_EQ(meshgauge_measure(&arrays, nullptr, &owned), 0);
  EXPECT_DOUBLE_EQ(Result(owned)["area.total"], 52);
}

void expect_distances_to_follow_the_formula(const char* device) {
  const SurfaceRef cube = open_soup(box({2, 2, 2}), device);
  const std::array<float, 8> points{1, 1, 0.25, -7, 5, 6, 1, -7};
  const Result asked = cube.query(Rows<const float>{points.data(), 2, 16}, {"--field", "sdf,inside"});
  ASSERT_EQ(std::pair(asked.rows(), asked.columns()), std::pair(size_t{2}, size_t{2}));
  EXPECT_EQ(std::vector(asked.values(), asked.values() + 4), (std::vector<double>{-0.25, 1, 5, 0}));

  const Result grid = cube.grid({"-n", "2", "--padding", "0"});
  EXPECT_EQ(std::vector(grid.values(), grid.values() + grid.rows()), std::vector(8, -0.5));
  EXPECT_EQ(grid["origin[0]"], 0.5);

  const Result inside = cube.sample_with({"-n", "50", "--space", "inside"});
  ASSERT_EQ(inside.rows() * inside.columns(), 150);
  EXPECT_TRUE(std::all_of(inside.values(), inside.values() + 150, [](double x) { return x > 0 && x < 2; }));
}

TEST(Operations, AHoleIsFoundAndFilled) { expect_a_hole_to_be_found_and_filled("cpu"); }
TEST(Operations, DistancesFollowTheFormula) { expect_distances_to_follow_the_formula("cpu"); }

using OperationsOnGpu = OnGpu;
TEST_F(OperationsOnGpu, AHoleIsFoundAndFilled) { expect_a_hole_to_be_found_and_filled("gpu"); }
TEST_F(OperationsOnGpu, DistancesFollowTheFormula) { expect_distances_to_follow_the_formula("gpu"); }

TEST(Operations, ARepairStaysSoundInTheFormatThatItIsSavedAs) {
  // The boxes share an edge, and an STL's reader joins equal positions.
  Soup boxes = box({1, 1, 1});
  boxes.append(box({1, 1, 1}).moved([](Vec3 p) { return p + Vec3{1, 1, 0}; }));
  const SurfaceRef repaired = open_soup(boxes, "cpu").repair().surface;
  const std::string path = scratch_path("repaired.stl");
  repaired.save(path.c_str());
  const Result saved = measure_file(path.c_str());
  EXPECT_EQ(saved["topology.manifold"], 1);
  EXPECT_NEAR(saved["volume.enclosed"], 2, 1e-4);
}

TEST(Operations, AScaledCopyIsAlignedAndFoundAsADuplicate) {
  const std::string small = scratch_path("small.obj");
  const std::string large = scratch_path("large.obj");
  std::ofstream(small) << box({2, 3, 4}).obj();
  std::ofstream(large) << tilted(box({4, 6, 8})).obj();
  DiffOptions options;
  options.align = "similar";
  EXPECT_NEAR(open_surface(small.c_str()).diff(open_surface(large.c_str()), options)["alignment.scale"], 0.5,
              1e-6);
  EXPECT_NEAR(duplicates({large.c_str(), small.c_str()})["groups[0].files[1].scale"], 2, 1e-6);
}

TEST(Operations, APictureHasItsPixelsAndItsFile) {
  const std::string path = scratch_path("box.png");
  const Result picture = open_soup(box({2, 3, 4}), "cpu").render(path.c_str(), {"--size", "96x64"});
  ASSERT_EQ(std::pair(picture["width"], picture["height"]), std::pair(96.0, 64.0));
  constexpr size_t kCentre = size_t{3} * (32 * 96 + 48);
  EXPECT_NE(picture.pixels()[kCentre], picture.pixels()[0]);
  std::string signature;
  std::ifstream(path) >> signature;
  EXPECT_EQ(signature, "\x89PNG");
}

TEST(Operations, ViewsComeWithTheirMapsAndCameras) {
  // The one camera looks at the side where y is 0, from the front.
  const Result views = open_soup(box({2, 3, 4}), "cpu")
                           .render(nullptr, {"--views", "1", "--size", "32", "--maps", "depth", "--up", "z"});
  const auto* depths = static_cast<const float*>(views.views("depth"));
  EXPECT_NEAR(depths[16 * 32 + 16], -views["frames[0].transform_matrix[1][3]"], 1e-5);
  EXPECT_EQ(depths[0], 0);
  EXPECT_EQ(views.views("mask"), nullptr);
}

TEST(Operations, ASimplifiedSurfaceHasItsBound) {
  const auto [surface, record] = open_soup(torus(40, 20), "cpu").simplify({"--triangles", "300"});
  EXPECT_EQ(surface.measure()["counts.triangles"], 300);
  EXPECT_LE(open_soup(torus(40, 20), "cpu").diff(surface)["hausdorff.lower"], record["max_distance"]);
}

TEST(Operations, CollisionShapesHoldTheSurface) {
  const SurfaceRef ring = open_soup(torus(40, 20), "cpu");
  const auto [parts, record] = ring.collision({"--max-parts", "5"});
  EXPECT_EQ(parts.measure()["counts.objects"], 5);
  EXPECT_NEAR(parts.measure()["volume.signed"] / ring.measure()["volume.signed"], record["volume_ratio"],
              1e-9);
  EXPECT_GT(record["volume_ratio"], 1);
  EXPECT_TRUE(message_of([&] { ring.save_robot("ring.urdf"); }).starts_with("usage: robot takes a URDF"));
}

TEST(Operations, BadArgumentsAreUsageErrorsThatNameThem) {
  const SurfaceRef cube = open_soup(box({1, 1, 1}), "cpu");
  EXPECT_EQ(message_of([&] { cube.repair({"--max-hol", "3"}); }),
            "usage: there is no option '--max-hol'; did you mean '--max-hole'?");
  EXPECT_TRUE(message_of([&] { cube.save("part.step"); }).starts_with("usage: 'part.step' must end in .obj"));
  EXPECT_TRUE(
      message_of([&] { cube.grid({"-n", "2", "--dtype", "float32"}); }).starts_with("usage: a table"));
  EXPECT_EQ(meshgauge_surface_repair(cube.get(), nullptr, nullptr, nullptr), 2);
  EXPECT_EQ(meshgauge_surface_query(cube.get(), nullptr, nullptr, nullptr), 2);
}

}  // namespace
}  // namespace meshgauge::testing
