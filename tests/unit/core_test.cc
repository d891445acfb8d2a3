#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <numeric>

#include "core/cpu/executor.h"
#include "core/machine.h"
#include "gpu/launch_size.h"
#include "io/text.h"
#include "tests/support/meshes.h"

namespace meshgauge::testing {
namespace {

TEST(Angles, MatchTheMathsLibrary) {
  Random random(1);
  for (int round = 0; round < 100'000; ++round) {
    const double y = std::ldexp(between(random, 0, 1), static_cast<int>(below(random, 40)) - 30);
    const double x = between(random, -1, 1);
    const auto expected = static_cast<double>(atan2l(y, x) * 180 / std::numbers::pi_v<long double>);
    ASSERT_NEAR(atan2_degrees(y, x), expected, 1e-15 * expected);
  }
  EXPECT_EQ(atan2_degrees(3, -3), 135);
  EXPECT_EQ(degrees_from_cotangent(-kInfinity), 180);
}

TEST(LaunchSize, BlocksAreWholeWarpsThatTheKernelCanRun) {
  EXPECT_EQ(gpu::block_size_for(0, 256, 1024), 256);
  EXPECT_EQ(gpu::block_size_for(1, 256, 1024), 32);
  EXPECT_EQ(gpu::block_size_for(33, 256, 1024), 64);
  EXPECT_EQ(gpu::block_size_for(1024, 256, 650), 640);
}

TEST(LaunchSize, GridsCoverSmallWorkAndStayBoundedForLarge) {
  EXPECT_EQ(gpu::grid_size_for(1, 256, 100), 1);
  EXPECT_EQ(gpu::grid_size_for(257, 256, 100), 2);
  EXPECT_EQ(gpu::grid_size_for(size_t{1} << 50, 32, 100), 3200);
}

TEST(HostBuffer, LargeOnesThatShareFreedMemoryKeepTheirContents) {
  Random random(1);
  std::array<HostBuffer<uint8_t>, 5> buffers;
  for (int round = 0; round < 60; ++round) {
    const auto own = static_cast<uint8_t>(random() % buffers.size());
    HostBuffer<uint8_t>& buffer = buffers.at(own);
    ASSERT_EQ(std::ranges::count(buffer, own), buffer.size());
    if (round % 3 != 0) buffer = {};
    buffer.resize(random() % (12 << 20), own);
    if (round % 4 == 0) buffer.trim();
  }
}

TEST(Workers, FinishEachRoundWhetherTheyAreAwakeAsleepOrEnded) {
  Workers workers(4);
  for (size_t round = 0; round < 3000; ++round) {
    std::vector<size_t> done(round % 9);
    workers.run(done.size(), [&](size_t task, unsigned) { done[task] += round; });
    ASSERT_EQ(std::ranges::count(done, round), done.size());
    if (round % 100 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    if (round % 700 == 0) workers.end_threads();
  }
}

TEST(Workers, RunEachTaskOnceAndRethrowTheLowestFailure) {
  Workers workers(7);
  for (int round = 0; round < 200; ++round) {
    std::vector<int> runs(round);
    workers.run(runs.size(), [&](size_t task, unsigned) { ++runs[task]; });
    ASSERT_EQ(std::ranges::count(runs, 1), round);
    try {
      workers.run(50, [](size_t task, unsigned) {
        if (task >= 20) throw std::runtime_error(std::to_string(task));
      });
      FAIL() << "nothing was thrown";
    } catch (const std::runtime_error& error) {
      ASSERT_STREQ(error.what(), "20");
    }
  }
}

TEST(HostBuffer, KeepsItsContentsAsItGrows) {
  HostBuffer<uint64_t> buffer;
  for (uint64_t value = 0; value < 3'000'000; ++value) buffer.push_back(value);
  EXPECT_EQ(std::reduce(buffer.begin(), buffer.end()), uint64_t{3'000'000} * 2'999'999 / 2);
}

TEST(HostBuffer, BlocksThatAreFreedAndTakenAgainNeverOverlap) {
  Random random(3);
  std::vector<HostBuffer<uint8_t>> buffers(6);
  for (int round = 0; round < 60; ++round) {
    const size_t chosen = below(random, buffers.size());
    if (below(random, 2) == 0) buffers[chosen] = {};
    buffers[chosen].resize(1 + below(random, 20 << 20), chosen);
    if (below(random, 2) == 0) buffers[chosen].trim();
    for (size_t each = 0; each < buffers.size(); ++each) {
      for (size_t at = 0; at < buffers[each].size(); at += 100'003) ASSERT_EQ(buffers[each][at], each);
    }
  }
}

TEST(CpuSelect, FindsWhatSortingWould) {
  Random random(3);
  Workers workers(3);
  // With a shift, most keys share a bin, and with the largest they are nearly all equal.
  for (const auto& [count, shift] :
       {std::pair(1U, 0), {999U, 0}, {600'001U, 0}, {600'001U, 17}, {300'000U, 63}}) {
    std::vector<uint64_t> keys(count);
    for (uint64_t& key : keys) key = random() >> shift;
    std::vector<uint64_t> sorted = keys;
    std::ranges::sort(sorted);
    const std::array<size_t, 5> places{0, count / 2, count / 2, count - 1 - count / 20, count - 1};
    const std::vector<uint64_t> found = cpu::Executor(workers).select(keys, places);
    for (size_t index = 0; index < places.size(); ++index)
      EXPECT_EQ(found.at(index), sorted[places.at(index)]) << count;
  }
}

TEST(CpuSort, IsStable) {
  Random random(2);
  Workers workers(3);
  for (const int bits : {1, 11, 12, 37, 64}) {
    HostBuffer<uint64_t> keys;
    HostBuffer<uint32_t> values;
    std::vector<std::pair<uint64_t, uint32_t>> expected;
    for (uint32_t index = 0; index < 100'003; ++index) {
      keys.push_back(random() >> (64 - bits));
      values.push_back(index);
      expected.emplace_back(keys[index], index);
    }
    std::ranges::sort(expected);
    cpu::Executor(workers).sort(keys, values, bits);
    for (size_t index = 0; index < expected.size(); ++index) {
      ASSERT_EQ(std::pair(keys[index], values[index]), expected[index]);
    }
  }
}

TEST(Machine, TakesTheTightestCgroupLimitOfEitherVersion) {
  const std::filesystem::path root = ::testing::TempDir() + "cgroup";
  const auto write = [&](const char* name, const char* text) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  };
  write("v2", "0::/a/b\n");
  write("a/cpu.max", "250000 100000\n");
  write("a/b/cpu.max", "max 100000\n");
  write("a/b/memory.max", "1000\n");
  EXPECT_EQ(cgroup_cores({root / "v2", root}), 3);
  EXPECT_EQ(cgroup_memory({root / "v2", root}), 1000);
  write("v1", "4:cpuset:/\n3:cpu,cpuacct:/job\n");
  write("cpu/job/cpu.cfs_quota_us", "50000\n");
  write("cpu/job/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cgroup_cores({root / "v1", root}), 1);
  EXPECT_EQ(cgroup_memory({root / "v1", root}), std::nullopt);
  write("v1", "5:memory:/job\n");
  write("memory/job/memory.limit_in_bytes", "3000\n");
  write("memory/memory.limit_in_bytes", "2000\n");
  EXPECT_EQ(cgroup_memory({root / "v1", root}), 2000);
  EXPECT_EQ(cgroup_cores({root / "missing", root}), std::nullopt);
}

TEST(Text, StaysText) {
  EXPECT_EQ(printable("a\x1B[2J\n\xC2\x9B\xFF é"), "a\\x1b[2J\\x0a\\xc2\\x9b\\xff é");
  EXPECT_EQ(as_utf8("caf\xE9"), "café");
  for (const char* bad : {"\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"}) {
    EXPECT_FALSE(is_utf8(bad));
  }
  EXPECT_TRUE(is_utf8("\xF0\x9F\x98\x80"));
}

}  // namespace
}  // namespace meshgauge::testing
