// diff, tables, points, pictures and remeshing give the CPU's bytes.
#include "tests/support/aligning.h"
#include "tests/support/enclosing.h"
#include "tests/support/on_gpu.h"
#include "tests/support/pictures.h"
#include "tests/support/points.h"
#include "tests/support/remeshing.h"
#include "tests/support/simplifying.h"
#include "tests/support/solids.h"
#include "tests/support/uniting.h"

namespace meshgauge::testing {
namespace {

using Commands = OnGpu;

TEST_F(Commands, Distances) {
  Random random(1);
  const ComparisonRequest request{.heatmap = true};
  const std::vector<std::pair<Soup, Soup>> pairs = {{torus(61, 43), torus(49, 51)},
                                                    {torus(61, 43), inside_out(torus(49, 51))},
                                                    {torus(9, 7), inside_out(torus(9, 7))},
                                                    {strip(1), strip(2)},
                                                    {tilted(disc(300, 0)), tilted(disc(200, 70))},
                                                    {striped_square(200, false), striped_square(200, true)},
                                                    {tilted(cylinder(2000, 0)), tilted(cylinder(300, 0.5))},
                                                    {box({1, 2, 3}), box({1, 2, 3})},
                                                    {random_soup(random), random_soup(random)},
                                                    {awkward_meshes(300)["point"], random_soup(random)}};
  for (const auto& [a, b] : pairs) {
    EXPECT_EQ(numbers_of(compare_on(gpu(), a.obj(), b.ply(), request)),
              numbers_of(compare_on(*make_cpu_backend(4), a.obj(), b.ply(), request)));
  }
}

TEST_F(Commands, Aligning) { expect_same_alignments(gpu()); }

TEST_F(Commands, Remeshing) { expect_same_remeshing(gpu(), 70); }

TEST_F(Commands, Uniting) { expect_same_uniting(gpu(), 120); }

TEST_F(Commands, Simplifying) { expect_same_simplifying(gpu(), 60); }

TEST_F(Commands, CollisionShapes) { expect_same_collision_shapes(gpu()); }

TEST_F(Commands, Pictures) { expect_same_pictures(gpu(), 280); }

TEST_F(Commands, Tables) {
  Random random(2);
  auto awkward = awkward_meshes(5000);
  for (const std::string& bytes :
       {random_soup(random).obj(), random_soup(random).stl(), awkward["hub"].obj(), awkward["book"].ply(),
        awkward["islands"].obj(), sample_files().at("uv-seams.obj"),
        sample_files().at("concave-prism.obj")}) {
    for (const TableRequest& request : every_table()) {
      EXPECT_TRUE(Table(gpu(), bytes, request).has_bytes_of(Table(*make_cpu_backend(4), bytes, request)));
    }
  }
  for (const char* name : {"overhang.obj", "pinhole.obj", "walls.obj"}) {
    const std::string& bytes = sample_files().at(name);
    EXPECT_TRUE(
        Table(gpu(), bytes, wall_table()).has_bytes_of(Table(*make_cpu_backend(4), bytes, wall_table())));
  }
}

TEST_F(Commands, Points) {
  expect_same_points(gpu(), 3000);
  const PointRequest coloured{.count = 50'000, .fields = {PointField::kColor}};
  const std::string& textured = sample_files().at("cut-out.glb");
  EXPECT_TRUE(Table::of_points(gpu(), textured, coloured)
                  .has_bytes_of(Table::of_points(*make_cpu_backend(4), textured, coloured)));
  const PointRequest lights{.count = 2'200'000, .weight = SampleWeight::kEmission};
  const std::string& scene = sample_files().at("scene.glb");
  EXPECT_TRUE(Table::of_points(gpu(), scene, lights)
                  .has_bytes_of(Table::of_points(*make_cpu_backend(4), scene, lights)));
}

}  // namespace
}  // namespace meshgauge::testing
