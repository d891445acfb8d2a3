// The GPU gives the CPU's bytes. Without a GPU these are skipped, unless MESHGAUGE_REQUIRE_GPU is set.
#include "gpu/devices.h"
#include "gpu/executor.h"
#include "gpu/probes/count_visits.h"
#include "tests/support/dialects.h"
#include "tests/support/on_gpu.h"
#include "tests/support/remeshing.h"
#include "tests/support/solids.h"

namespace meshgauge::testing {
namespace {

using Parity = OnGpu;

::testing::AssertionResult same_on_both(Backend& gpu, const std::string& bytes, const Asked& asked,
                                        std::string* reader = nullptr) {
  const Json expected = cpu_record(bytes, asked, 4);
  const Json actual = record_from(gpu, bytes, asked, reader);
  if (actual.dump() == expected.dump()) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << Json::diff(expected, actual).dump().substr(0, 1000);
}

// It needs every step of mending.
Soup flawed_solid() {
  Soup sides = box({2, 3, 4});
  const Soup lid = subdivided({sides.positions, {sides.triangles[10], sides.triangles[11]}});
  sides.triangles.resize(10);
  std::swap(sides.triangles[0].a, sides.triangles[0].b);
  sides.triangles.push_back(sides.triangles[2]);
  Soup ball = sphere(2);
  ball.triangles.pop_back();
  return joined({sides, shifted(lid, {1e-7, 0, 0}), ball});
}

TEST_F(Parity, SamplesAndTheirErrors) {
  for (const auto& [name, bytes] : sample_files()) {
    Asked asked = everything(PartKind::kMaterial);
    asked.name = name;
    EXPECT_TRUE(same_on_both(gpu(), bytes, asked)) << name;
  }
}

TEST_F(Parity, DialectsWithTheCommonOnesParsedOnTheDevice) {
  Random style(1);
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const Asked asked = in_detail(static_cast<PartKind>(seed % 4));
    std::string reader;
    ASSERT_TRUE(same_on_both(gpu(), random_obj(seed, Dialect::kCommon, style), asked, &reader));
    ASSERT_EQ(reader, "gpu");
    std::string damaged = random_obj(seed, seed % 2 == 0 ? Dialect::kRare : Dialect::kCommon, style);
    damaged[below(style, damaged.size())] = "9x\\-"[below(style, 4)];
    ASSERT_TRUE(same_on_both(gpu(), damaged, asked));
  }
}

TEST_F(Parity, RandomAndAwkwardMeshesInEachPackedFormat) {
  Random random(2);
  std::map<std::string, Soup> soups = awkward_meshes(30'000);
  for (int round = 0; round < 20; ++round) soups[std::to_string(round)] = random_soup(random);
  for (const auto& [name, soup] : soups) {
    for (const std::string& bytes : {soup.obj(), soup.stl(), soup.ply()}) {
      ASSERT_TRUE(same_on_both(gpu(), bytes, in_detail())) << name;
    }
  }
}

TEST_F(Parity, PlainTextsAndGlbAreReadOnTheDevice) {
  Random random(7);
  for (int round = 0; round < 12; ++round) {
    const Soup soup = joined({torus(3 + 17 * round, 40), random_soup(random)});
    for (std::string bytes : {soup.off(), soup.text_ply(), soup.text_stl(), soup.glb()}) {
      std::string reader;
      ASSERT_TRUE(same_on_both(gpu(), bytes, in_detail(PartKind::kObject), &reader)) << round;
      ASSERT_EQ(reader, "gpu");
      bytes[below(random, bytes.size())] = "9x\n-"[below(random, 4)];
      ASSERT_TRUE(same_on_both(gpu(), bytes, in_detail())) << round;
    }
  }
}

TEST_F(Parity, TheOptionalSectionsOfRandomAndAwkwardMeshes) {
  Random random(6);
  std::map<std::string, Soup> soups = awkward_meshes(100);
  for (int round = 0; round < 8; ++round) soups[std::to_string(round)] = random_soup(random);
  for (const auto& [name, soup] : soups) ASSERT_TRUE(same_on_both(gpu(), soup.obj(), everything())) << name;
}

TEST_F(Parity, PairsThatOnlyExactArithmeticDecides) {
  Random random(4);
  for (int round = 0; round < 45; ++round) {
    const Soup soup =
        scaled(nearly_degenerate_soup(random), std::array{1.0, 0x1p150, 0x1p-150}.at(round % 3));
    ASSERT_TRUE(same_on_both(gpu(), soup.obj(), with_only({"intersections"}))) << round;
  }
}

TEST_F(Parity, SolidsThatOverlapOrAreOpen) {
  Random random(5);
  for (int round = 0; round < 20; ++round) {
    Soup soup;
    for (const Soup& body : convex_bodies(random)) soup.append(body);
    soup.triangles.resize(soup.triangles.size() - round % 4);
    ASSERT_TRUE(same_on_both(gpu(), soup.obj(), everything())) << round;
  }
}

TEST_F(Parity, SheetsWallsLayersAndOutliers) {
  for (const auto& [name, soup] : open_surfaces())
    EXPECT_TRUE(same_on_both(gpu(), soup.obj(), everything())) << name;
}

TEST_F(Parity, ShellsThatTouchNestOrOverlap) {
  Random random(8);
  const Soup block = box({1, 1, 1});
  const Soup ring = torus(60, 30);
  const Soup hollow = joined({shifted(box({4, 4, 4}), {-2, -2, -2}), inside_out(ring)});
  const Soup tube = joined({cylinder(20'000, 0), inside_out(scaled(cylinder(20'000, 0), 0.99))});
  for (const Soup& soup :
       {hollow, joined({hollow, ring}), joined({hollow, inside_out(shifted(block, {2, 0, 0}))}),
        joined({block, shifted(block, {0.5, 0, 0})}), joined(convex_bodies(random)), tube}) {
    EXPECT_TRUE(same_on_both(gpu(), soup.obj(), with_only({"volume"})));
    EXPECT_TRUE(same_on_both(gpu(), turned(soup, random).stl(), with_only({"volume"})));
  }
}

TEST_F(Parity, TheLimitOnWorkEndsTheSameSearches) {
  EXPECT_TRUE(same_on_both(gpu(), triangles_through_a_point(20'000).ply(), with_only({"intersections"})));
}

TEST_F(Parity, SizesAroundEachTileBoundaryAtSeveralBlockSizes) {
  for (const int block : {1, 96, 1024}) {
    const auto backend = cuda_gpus().open(0, 1 + block % 5, block);
    for (const size_t size : {0, 1, 30, 31, 32, 33, 1022, 1023, 1024, 1025, 2049}) {
      ASSERT_TRUE(same_on_both(*backend, strip(size).obj(), in_detail()))
          << size << " triangles, block " << block;
    }
    ASSERT_TRUE(same_on_both(*backend, flawed_solid().obj(), everything())) << "block " << block;
  }
  for (const size_t size :
       {kTileItems * kTileItems - 1, kTileItems * kTileItems, kTileItems * kTileItems + 1}) {
    ASSERT_TRUE(same_on_both(gpu(), strip(size).ply(), in_detail())) << size;
  }
}

TEST_F(Parity, LinesAcrossEachBoundaryOfTheText) {
  const std::string tail = "\r\nv 0.25 1e1 -3\r\nv 1 0 0\rv 0 1 0\ng x\r\nf -1 -2 -3";
  for (const size_t boundary : {size_t{64}, 64 * kTileItems, gpu::PinnedRing::kSlotBytes}) {
    for (size_t length = boundary - tail.size() - 1; length <= boundary; length += 3) {
      std::string text(length, '#');
      for (size_t at = 50; at < length; at += 50) text[at] = '\n';
      std::string reader;
      ASSERT_TRUE(same_on_both(gpu(), text + tail, {}, &reader));
      ASSERT_EQ(reader, "gpu");
    }
  }
}

// Few launches that reach every kernel of a report, since racecheck takes long over each launch.
TEST_F(Parity, OneMeshOfEachKind) {
  Random random(3);
  Soup soup = torus(70, 40);
  soup.append(awkward_meshes(9000)["book"]);
  soup.append(random_soup(random));
  for (const std::string& bytes : {soup.obj(), soup.stl(), soup.ply()}) {
    EXPECT_TRUE(same_on_both(gpu(), bytes, in_detail()));
  }
  const Soup ring = torus(30, 20);
  for (const std::string& bytes : {ring.off(), ring.text_stl(), ring.glb()}) {
    EXPECT_TRUE(same_on_both(gpu(), bytes, {}));
  }
  EXPECT_TRUE(same_on_both(gpu(), random_obj(1, Dialect::kCommon, random), in_detail(PartKind::kGroup)));
  EXPECT_TRUE(
      same_on_both(gpu(), joined({box({3, 3, 3}), shifted(sphere(2), {3, 3, 3})}).obj(), everything()));
  EXPECT_TRUE(same_on_both(gpu(), flawed_solid().obj(), everything()));
}

TEST_F(Parity, AHugeLineGoesToTheHost) {
  std::string reader;
  ASSERT_TRUE(
      same_on_both(gpu(), "#" + std::string(3 << 20, 'x') + "\n" + box({1, 2, 3}).obj(), {}, &reader));
  EXPECT_EQ(reader, "host");
}

using Launchers = OnGpu;

TEST_F(Launchers, RunEachItemOfAnOperationThatFetchesOnce) {
  const gpu::DeviceScope scope(0);
  Workers workers(1);
  gpu::Executor executor(workers, {});
  for (const size_t count : {1, 255, 257, 513, 100'001}) {
    auto visits = executor.filled<uint32_t>(count, 0);
    executor.for_each(count, gpu::CountVisits{visits.data()});
    EXPECT_EQ(std::ranges::count(executor.download(visits.data(), count), 1), count);
  }
}

using Device = OnGpu;

TEST_F(Device, CopiesGoOnWhereMemoryCannotBePinned) {
  const gpu::DeviceScope scope(0);
  Workers workers(3);
  gpu::Executor executor(workers, {});
  constexpr unsigned kNoSuchFlag = 1U << 30;
  for (const unsigned flags : {0U, kNoSuchFlag}) {
    gpu::PinnedRing ring(0, executor.stream(), flags);
    auto bytes = executor.filled<char>(40 * gpu::PinnedRing::kSlotBytes + 5, 0);
    const auto mark_of = [](size_t offset) {
      return static_cast<char>(1 + offset / gpu::PinnedRing::kSlotBytes);
    };
    ring.upload(workers, bytes.data(), bytes.size(),
                [&](size_t offset, std::span<char> piece) { std::ranges::fill(piece, mark_of(offset)); });
    std::atomic<size_t> right = 0;
    ring.download(workers, bytes.data(), bytes.size(), [&](size_t offset, std::span<char> piece) {
      right += std::ranges::count(piece, mark_of(offset));
    });
    EXPECT_EQ(right, bytes.size());
    EXPECT_EQ(ring.is_pinned(), flags == 0);
  }
}

TEST_F(Device, SaysHowManyLanesItHasForDoubles) {
  const GpuDescription card = cuda_gpus().describe(0);
  const double each = cuda_gpus().double_precision_lanes(0) / card.multiprocessors;
  EXPECT_TRUE(card.compute_capability == "9.0" ? each == 64 : each >= 1 && each <= 64) << each;
  EXPECT_EQ(card.why_unusable, "");
}

TEST_F(Device, RunningOutOfMemoryIsAnErrorThatItSurvives) {
  const gpu::DeviceScope scope(0);
  Workers workers(2);
  gpu::Executor executor(workers, {});
  try {
    executor.allocate<char>(size_t{1} << 44);
    FAIL() << "16 TiB were allocated";
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ErrorCode::kDeviceMemory);
  }
  HostBuffer<uint64_t> values;
  for (uint64_t value = 0; value < 3'000'001; ++value) values.push_back(value);
  EXPECT_TRUE(
      std::ranges::equal(executor.download(executor.upload<uint64_t>(values).data(), values.size()), values));
}

}  // namespace
}  // namespace meshgauge::testing
