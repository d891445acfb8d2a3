// The choice of a back end and the scheduling of files, against fake GPUs.
#include <filesystem>
#include <fstream>
#include <latch>

#include "cli/batch/batch.h"
#include "tests/support/forwarding_backend.h"
#include "tests/support/meshes.h"
#include "tests/support/reports.h"

namespace meshgauge::testing {
namespace {

using Kind = DeviceOptions::Kind;

// Measures on the CPU, after `before` has had its say.
class FakeGpus final : public Gpus {
 public:
  int count() override {
    ++questions;
    if (present == 0) throw Error(ErrorCode::kNoDevice, "there is no usable GPU: none");
    return present;
  }
  GpuDescription describe(int /*ordinal*/) override { return {}; }
  std::unique_ptr<Backend> open(int ordinal, unsigned /*threads*/, int /*block_size*/) override {
    ++opened;
    return std::make_unique<ForwardingBackend>([this, ordinal] {
      ++uses.at(ordinal);
      before();
    });
  }

  int present = 1;
  std::function<void()> before = [] {};
  std::atomic<int> questions = 0;
  std::atomic<int> opened = 0;
  std::array<std::atomic<int>, 3> uses{};
};

class Scheduling : public ::testing::Test {
 protected:
  // One large file under many names. Most of it is a comment, so it is quick to write and to read.
  static std::vector<cli::Job> large_files(size_t count) {
    const std::string path = ::testing::TempDir() + "large.obj";
    static const bool written =
        static_cast<bool>(std::ofstream(path) << box({2, 3, 4}).obj() << '#' << std::string(kLarge, ' '));
    EXPECT_TRUE(written);
    return {count, {path, kLarge}};
  }

  std::vector<std::string> run(const DeviceOptions& options, const std::vector<cli::Job>& jobs) {
    Engine engine(options, [&](const std::string& message) { messages.push_back(message); }, gpus);
    std::vector<std::string> records;
    const cli::Batch batch{engine,
                           {},
                           {},
                           cli::ProgressMode::kNever,
                           [](const cli::Job&, const Json& record) { return cli::Outcome{record.dump()}; },
                           [&](std::span<const cli::Outcome> outcomes) {
                             for (const cli::Outcome& outcome : outcomes) records.push_back(outcome.text);
                           }};
    batch.run(jobs);
    return records;
  }

  static constexpr size_t kLarge = size_t{20} << 20;
  FakeGpus gpus;
  std::vector<std::string> messages;
};

TEST_F(Scheduling, AutoNeverAsksForAGpuForSmallFiles) {
  EXPECT_EQ(run({}, {500, {"tests/cases/clean-box.obj", 124}}).size(), 500);
  EXPECT_EQ(gpus.questions, 0);
}

TEST_F(Scheduling, AutoStartsAGpuOnlyWhenThatPays) {
  const Engine few_cores({.threads = 2}, {}, gpus);
  EXPECT_FALSE(few_cores.prefers_gpu({10'000'000, Format::kObj, {}}));
  EXPECT_TRUE(few_cores.prefers_gpu({1'000'000'000, Format::kObj, {}}));
  EXPECT_FALSE(Engine({.threads = 64}, {}, gpus).prefers_gpu({200'000'000, Format::kObj, Sections::none()}));
}

TEST_F(Scheduling, LargeFilesShareEveryGpuThroughLanesThatAreReused) {
  gpus.present = 3;
  std::latch all_lanes_busy(6);
  std::atomic<int> calls = 0;
  gpus.before = [&] {
    if (++calls <= 6) all_lanes_busy.arrive_and_wait();
  };
  const auto jobs = large_files(12);
  EXPECT_EQ(run({Kind::kGpu, {}, 8}, jobs), run({Kind::kCpu}, jobs));
  EXPECT_EQ(gpus.opened, 6);
  for (const auto& uses : gpus.uses) EXPECT_GE(uses, 2);
}

TEST_F(Scheduling, ANamedGpuIsTheOnlyOneUsed) {
  gpus.present = 3;
  run({Kind::kGpu, 2, 4}, large_files(4));
  EXPECT_EQ(gpus.uses[2], 4);
}

TEST_F(Scheduling, AfterAFaultAutoWarnsOnceAndFinishesOnTheCpu) {
  gpus.before = [&] {
    if (gpus.uses[0] > 2) throw Error(ErrorCode::kDeviceFault, "the GPU failed");
  };
  const auto jobs = large_files(20);
  EXPECT_EQ(run({.threads = 2}, jobs), run({Kind::kCpu}, jobs));
  EXPECT_EQ(messages, std::vector<std::string>{"the GPU failed; going on with the CPU"});
  EXPECT_LE(gpus.uses[0], 4);
}

TEST_F(Scheduling, ShortMemoryCostsAutoOneFileAndFailsGpu) {
  gpus.before = [] { throw Error(ErrorCode::kDeviceMemory, "out of memory"); };
  const auto jobs = large_files(20);
  EXPECT_EQ(run({.threads = 2}, jobs), run({Kind::kCpu}, jobs));
  EXPECT_EQ(gpus.uses[0], 20);
  EXPECT_EQ(Json::parse(run({Kind::kGpu}, large_files(1))[0])["error"]["code"], "device_memory");
}

TEST_F(Scheduling, WithoutAGpuAutoIsQuietAndGpuFails) {
  gpus.present = 0;
  const auto jobs = large_files(20);
  EXPECT_EQ(run({.threads = 2}, jobs), run({Kind::kCpu}, jobs));
  EXPECT_TRUE(messages.empty());
  EXPECT_EQ(Json::parse(run({Kind::kGpu}, large_files(1))[0])["error"]["code"], "no_device");
}

TEST(Scheduler, KeepsOrderAndStaysWithinItsBudget) {
  constexpr size_t kJobs = 3000;
  const auto plan = [](size_t job) { return cli::Resources{job % 7 == 0 ? 3U : 1U, job % 5 * 25}; };
  std::atomic<uint64_t> cores = 0;
  std::atomic<uint64_t> memory = 0;
  std::atomic<size_t> taken = 0;
  cli::Scheduler scheduler(kJobs, {4, 100}, plan, [&](size_t job, std::atomic<uint64_t>&) {
    EXPECT_LE(cores += plan(job).cores, 4);
    EXPECT_LE(memory += plan(job).memory, 100);
    EXPECT_LE(job, taken + 2048);
    std::this_thread::yield();
    cores -= plan(job).cores;
    memory -= plan(job).memory;
    return cli::Outcome{std::to_string(job)};
  });
  while (taken < kJobs) {
    for (const cli::Outcome& outcome : scheduler.take(std::chrono::seconds(1))) {
      ASSERT_EQ(outcome.text, std::to_string(taken++));
    }
  }
}

}  // namespace
}  // namespace meshgauge::testing
