// Many meshes in each launch give the CPU's bytes.
#include "tests/support/multi_mesh.h"

#include "tests/support/aligning.h"
#include "tests/support/on_gpu.h"
#include "tests/support/pictures.h"
#include "tests/support/points.h"
#include "tests/support/simplifying.h"

namespace meshgauge::testing {
namespace {

using Groups = OnGpu;

TEST_F(Groups, MixedFilesAtSeveralBlockSizes) {
  NamedFiles files = mixed_files(60);
  for (const auto& [name, soup] : awkward_meshes(30'000)) files.emplace_back(name, soup.stl());
  for (const int block : {0, 32, 1024}) {
    const auto runner = cuda_gpus().open_multi_mesh(0, {.block_size = block});
    EXPECT_TRUE(
        same_as_on_cpu(*runner, files, in_detail(block == 0 ? PartKind::kComponent : PartKind::kMaterial)))
        << block;
  }
}

TEST_F(Groups, TheOptionalSections) {
  EXPECT_TRUE(same_as_on_cpu(*cuda_gpus().open_multi_mesh(0, {}), mixed_files(4), everything()));
}

TEST_F(Groups, Points) { expect_same_points_in_a_group(*cuda_gpus().open_multi_mesh(0, {}), 3000); }

TEST_F(Groups, Simplifying) { expect_same_simplifying_in_a_group(*cuda_gpus().open_multi_mesh(0, {}), 40); }

TEST_F(Groups, Aligning) { expect_same_alignments_in_a_group(*cuda_gpus().open_multi_mesh(0, {})); }

TEST_F(Groups, Pictures) { expect_same_pictures_in_a_group(*cuda_gpus().open_multi_mesh(0, {}), 280); }

// Few launches, since racecheck takes long over each.
TEST_F(Groups, OneMeshOfEachKind) {
  const Soup soup = joined({torus(40, 30), awkward_meshes(500)["book"]});
  EXPECT_TRUE(same_as_on_cpu(*cuda_gpus().open_multi_mesh(0, {}),
                             {{"a", soup.obj()}, {"b", soup.stl()}, {"c", soup.glb()}}, in_detail()));
}

}  // namespace
}  // namespace meshgauge::testing
