// Many meshes in each launch, on a device that the CPU plays.
#include "tests/support/multi_mesh.h"

#include "tests/support/remeshing.h"

namespace meshgauge::testing {
namespace {

std::map<std::string, size_t> count_by_error(const std::vector<Json>& records) {
  std::map<std::string, size_t> counts;
  for (const Json& record : records) ++counts[record.contains("error") ? record["error"]["code"] : "none"];
  return counts;
}

TEST(MultiMeshRunner, ARecordIsTheSameInAnyGroupAndOnTheCpu) {
  const auto runner = shuffled_multi_mesh_runner();
  NamedFiles files = mixed_files(24);
  EXPECT_TRUE(same_as_on_cpu(*runner, files, {}));
  std::ranges::reverse(files);
  EXPECT_TRUE(same_as_on_cpu(*runner, files, in_detail(PartKind::kMaterial)));
  EXPECT_TRUE(same_as_on_cpu(*runner, {files[1]}, in_detail()));
}

TEST(MultiMeshRunner, ServesTheOptionalSections) {
  NamedFiles files;
  for (const char* name : {"hollow.obj", "no-lid.obj", "inner-wall.obj", "lines-only.obj", "cut-short.stl"})
    files.emplace_back(name, sample_files().at(name));
  for (const auto& [name, soup] : open_surfaces()) files.emplace_back(name, soup.obj());
  files.emplace_back("crossing", joined({box({3, 3, 3}), shifted(sphere(2), {3, 3, 3})}).stl());
  EXPECT_TRUE(same_as_on_cpu(*shuffled_multi_mesh_runner(), files, everything()));
}

TEST(MultiMeshRunner, MoreMeshesTakeNoMoreLaunches) {
  const auto launches_for = [](size_t copies) {
    NamedFiles files;
    for (size_t copy = 0; copy < copies; ++copy) {
      files.emplace_back("closed", torus(10 + copy, 9).stl());
      files.emplace_back("open", strip(50 + copy).obj());
      files.emplace_back("broken", "v 0 0 0\nf 1 2 3\n");
    }
    const auto runner = shuffled_multi_mesh_runner();
    EXPECT_EQ(count_by_error(records_from(*runner, files, {}))["none"], 2 * copies);
    return runner->profile().launches;
  };
  EXPECT_EQ(launches_for(60), launches_for(1));
}

TEST(MultiMeshRunner, MeshesThatFindNoRoomFailAndMemoryStaysBounded) {
  const NamedFiles files(40, {"mesh", torus(30, 20).stl()});
  const auto runner = shuffled_multi_mesh_runner({.memory = 4 << 20});
  for (int run = 0; run < 3; ++run) {
    const std::vector<Json> records = records_from(*runner, files, {});
    const size_t measured = std::ranges::count(records, cpu_record(files[0].second));
    EXPECT_TRUE(same_as_on_cpu(*runner, {files[0], files[1]}, {}));
    EXPECT_LT(measured, files.size());
    EXPECT_EQ(count_by_error(records)["device_memory"], files.size() - measured);
    EXPECT_LE(runner->profile().device_bytes, 5 << 20);
  }
}

TEST(MultiMeshRunner, AFaultInAnyRoundGivesErrorsOrRightRecordsAndIsForgotten) {
  const NamedFiles files{{"mesh", torus(9, 9).stl()}, {"mesh", strip(20).obj()}};
  int fetches_left = 0;
  const auto runner = shuffled_multi_mesh_runner({.memory = 8 << 20, .before_fetch = [&] {
                                                    if (fetches_left-- == 0)
                                                      throw Error(ErrorCode::kDeviceFault, "the GPU failed");
                                                  }});
  for (int round = 0; fetches_left <= 0; ++round) {
    fetches_left = round;
    const std::vector<Json> records = records_from(*runner, files, {});
    EXPECT_EQ(count_by_error(records)["device_fault"] > 0, fetches_left < 0);
    for (size_t mesh = 0; mesh < files.size(); ++mesh) {
      EXPECT_TRUE(records[mesh].contains("error") || records[mesh] == cpu_record(files[mesh].second))
          << round;
    }
  }
}

}  // namespace
}  // namespace meshgauge::testing
