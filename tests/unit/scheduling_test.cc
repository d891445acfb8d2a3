// The choice of a back end and the scheduling of files, against fake GPUs.
#include <sys/resource.h>

#include <filesystem>
#include <fstream>
#include <latch>

#include "app/batch/batch.h"
#include "app/batch/scheduler.h"
#include "gpu/devices.h"
#include "tests/support/forwarding_backend.h"
#include "tests/support/meshes.h"
#include "tests/support/multi_mesh.h"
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
  double double_precision_lanes(int ordinal) override {
    on_opening(ordinal);
    return double_lanes;
  }
  std::unique_ptr<Backend> open(int ordinal, unsigned /*threads*/, int /*block_size*/) override {
    on_opening(ordinal);
    ++opened;
    return std::make_unique<ForwardingBackend>([this, ordinal] {
      ++uses.at(ordinal);
      before();
      on_using(ordinal);
    });
  }

  std::unique_ptr<MultiMeshRunner> open_multi_mesh(int ordinal,
                                                   const MultiMeshOptions& /*options*/) override {
    on_opening(ordinal);
    FakeCard own = card;
    own.before_fetch = [this, ordinal] {
      ++fetches.at(ordinal);
      on_fetching(ordinal);
    };
    return shuffled_multi_mesh_runner(own);
  }

  FakeCard card{.memory = 64 << 20};
  std::function<void(int ordinal)> on_fetching = [](int) {};
  std::array<std::atomic<int>, 3> fetches{};
  int present = 1;
  double double_lanes = kMeasuredDoubleLanes;
  std::function<void()> before = [] {};
  std::function<void(int ordinal)> on_opening = [](int) {};
  std::function<void(int ordinal)> on_using = [](int) {};
  std::atomic<int> questions = 0;
  std::atomic<int> opened = 0;
  std::array<std::atomic<int>, 3> uses{};
};

struct Collector final : BatchObserver {
  void take(std::span<const Job> /*jobs*/, std::span<const Outcome> outcomes) override {
    for (const Outcome& outcome : outcomes) records.push_back(outcome.text);
  }
  bool wants_to_go_on() override { return records.size() < enough; }

  size_t enough = SIZE_MAX;
  std::vector<std::string> records;
};

Batch batch_of(Engine& engine) {
  return measuring_batch(engine, {}, {}, [](const Report& report) { return Outcome{json_text(report)}; });
}

Workload full_report_of(uint64_t obj_bytes) { return {obj_bytes, &kObjFormat, Sections().needs()}; }

class Scheduling : public ::testing::Test {
 protected:
  // One large file under many names. Most of it is a comment, so it is quick to write and to read.
  static std::vector<Job> large_files(size_t count) {
    const std::string path = ::testing::TempDir() + "large.obj";
    static const bool written =
        static_cast<bool>(std::ofstream(path) << box({2, 3, 4}).obj() << '#' << std::string(kLarge, ' '));
    EXPECT_TRUE(written);
    return {count, {path, kLarge}};
  }

  std::vector<std::string> run(const DeviceOptions& options, const std::vector<Job>& jobs) {
    Engine engine(options, [&](const std::string& message) { messages.push_back(message); }, gpus);
    Collector collector;
    batch_of(engine).run(jobs, collector);
    profile = engine.multi_mesh_profile();
    return collector.records;
  }

  // What the CPU makes of large_files(count). One is read, since that is slow with sanitizers.
  std::vector<std::string> large_records(size_t count) {
    return {count, run({Kind::kCpu}, large_files(1)).at(0)};
  }

  // Sound and broken ones, of which `auto` is told that each has `claimed_bytes`.
  static std::vector<Job> small_files(size_t count, uint64_t claimed_bytes = 1000) {
    static constexpr std::array kNames{"clean-box.obj",     "cut-short.stl", "fin.obj",
                                       "facet-colours.stl", "colours.off",   "past-last-vertex.obj",
                                       "none.obj"};
    std::vector<Job> jobs;
    while (jobs.size() < count)
      jobs.push_back({std::string("tests/cases/") + kNames.at(jobs.size() % kNames.size()), claimed_bytes});
    return jobs;
  }

  // Returns how many of the files went through groups, counting each try.
  uint64_t expect_records_of_cpu(const DeviceOptions& options, const std::vector<Job>& jobs) {
    const std::vector<std::string> expected = run({Kind::kCpu}, jobs);
    EXPECT_EQ(run(options, jobs), expected);
    return profile.meshes;
  }

  static constexpr size_t kLarge = size_t{20} << 20;
  FakeGpus gpus;
  std::vector<std::string> messages;
  MultiMeshProfile profile;
};

TEST_F(Scheduling, AutoNeverAsksForAGpuForSmallFiles) {
  EXPECT_EQ(run({}, {500, {"tests/cases/clean-box.obj", 124}}).size(), 500);
  EXPECT_EQ(gpus.questions, 0);
}

TEST(Batch, StopsWhenItsObserverHasHadEnough) {
  Engine engine({Kind::kCpu, {}, 2});
  Collector collector;
  collector.enough = 3;
  const std::vector<Job> jobs(100'000, {"tests/cases/clean-box.obj", 124});
  batch_of(engine).run(jobs, collector);
  EXPECT_GE(collector.records.size(), 3);
  EXPECT_LT(collector.records.size(), 2000);
}

TEST_F(Scheduling, AutoStartsAGpuOnlyWhenThatPays) {
  Engine few_cores({.threads = 2}, {}, gpus);
  EXPECT_FALSE(few_cores.prefers_gpu(full_report_of(10'000'000)));
  EXPECT_TRUE(few_cores.prefers_gpu(full_report_of(1'000'000'000)));
  EXPECT_FALSE(Engine({.threads = 64}, {}, gpus).prefers_gpu({200'000'000, &kObjFormat, 0}));
}

TEST_F(Scheduling, ACardWithLittleDoublePrecisionNeedsALargerFile) {
  const Workload workload = full_report_of(1'000'000'000);
  EXPECT_TRUE(Engine({.threads = 16}, {}, gpus).prefers_gpu(workload));
  gpus.double_lanes = 80;  // A T4.
  EXPECT_FALSE(Engine({.threads = 16}, {}, gpus).prefers_gpu(workload));
  EXPECT_TRUE(Engine({.threads = 2}, {}, gpus).prefers_gpu(workload));
}

TEST_F(Scheduling, TheGpuGetsNoCreditForWhatTheHostReads) {
  const Soup soup = torus(200, 100);
  const std::string padding(size_t{1} << 20, '\n');
  const std::string draco = R"({"extensionsUsed":["KHR_draco_mesh_compression"]})" + padding;
  for (const auto& [name, bytes, host_reads] : {std::tuple("a.stl", soup.stl(), false),
                                                {"a.ply", soup.ply() + padding, false},
                                                {"b.ply", soup.text_ply(), false},
                                                {"a.glb", soup.glb(), false},
                                                {"b.gltf", draco, true},
                                                {"a.dae", "<COLLADA>" + padding, true}}) {
    const std::string path = ::testing::TempDir() + name;
    std::ofstream(path) << bytes;
    EXPECT_EQ(workload_of(input_of(bytes), {}, {}).host_reads, host_reads) << name;
    EXPECT_EQ(guess_workload(path, bytes.size(), {}, {}).host_reads, host_reads) << name;
  }
  Workload workload = full_report_of(700'000'000);
  for (const bool host_reads : {false, true}) {
    workload.host_reads = host_reads;
    EXPECT_EQ(Engine({.threads = 16}, {}, gpus).prefers_gpu(workload), !host_reads);
  }
}

TEST_F(Scheduling, AnOldOrBusyGpuLeavesTheOthersAtWork) {
  gpus.present = 3;
  gpus.on_opening = [](int ordinal) {
    if (ordinal == 0) throw Error(ErrorCode::kNoDevice, "too old");
    if (ordinal == 1) throw Error(ErrorCode::kDeviceMemory, "full");
  };
  for (const auto& [kind, files] : {std::pair(Kind::kGpu, 1), {Kind::kGpu, 20}, {Kind::kAuto, 20}}) {
    gpus.uses[2] = 0;
    messages.clear();
    EXPECT_EQ(run({kind, {}, 2}, large_files(files)), large_records(files));
    EXPECT_EQ(gpus.uses[2], files);
    std::ranges::sort(messages);
    EXPECT_EQ(messages,
              (std::vector<std::string>{"full; going on without GPU 1", "too old; going on without GPU 0"}));
  }
  for (const std::string& record : run({Kind::kGpu, 0, 2}, large_files(5))) {
    EXPECT_EQ(Json::parse(record)["error"]["message"], "too old");
  }
}

TEST_F(Scheduling, AFileGoesToAnotherGpuWhenOneFaultsOrIsFull) {
  gpus.present = 3;
  gpus.on_using = [](int ordinal) {
    if (ordinal < 2) throw Error(ordinal == 0 ? ErrorCode::kDeviceFault : ErrorCode::kDeviceMemory, "failed");
  };
  EXPECT_EQ(run({Kind::kGpu, {}, 1}, large_files(3)), large_records(3));
  EXPECT_EQ((std::array<int, 3>{gpus.uses[0], gpus.uses[1], gpus.uses[2]}), (std::array{1, 3, 3}));
}

TEST(Devices, NeedComputeCapability75) {
  EXPECT_EQ(gpu::why_unusable(7, 0, false), "its compute capability is 7.0, and 7.5 is needed");
  EXPECT_EQ(gpu::why_unusable(7, 5, false), "");
  EXPECT_EQ(gpu::why_unusable(12, 0, false), "");
  EXPECT_NE(gpu::why_unusable(9, 0, true), "");
}

TEST_F(Scheduling, AFaultOfOurOwnIsNotBlamedOnTheFile) {
  gpus.before = [] { std::ignore = std::vector<int>().at(1); };
  EXPECT_EQ(Json::parse(run({Kind::kGpu}, large_files(1))[0])["error"]["code"], "internal");
}

TEST_F(Scheduling, AFileThatLackedMemoryBesideOthersIsTriedAgainAlone) {
  std::atomic<int> calls = 0;
  gpus.before = [&] {
    if (++calls == 2) throw std::bad_alloc();
  };
  EXPECT_EQ(run({Kind::kGpu, {}, 2}, large_files(4)), large_records(4));
  EXPECT_EQ(calls, 5);
}

TEST_F(Scheduling, AFileThatIsRewrittenWhileItIsMeasuredGetsAnError) {
  const std::string path = ::testing::TempDir() + "rewritten.obj";
  std::ofstream(path) << box({2, 3, 4}).obj();
  std::filesystem::last_write_time(path, std::filesystem::last_write_time(path) - std::chrono::seconds(1));
  gpus.before = [&] { std::ofstream(path) << box({2, 3, 5}).obj(); };
  EXPECT_EQ(Json::parse(run({Kind::kGpu}, {{path}})[0])["error"]["message"],
            "the file changed while it was being read");
}

TEST_F(Scheduling, LargeFilesShareEveryGpuThroughLanesThatAreReused) {
  gpus.present = 3;
  std::latch all_lanes_busy(6);
  std::atomic<int> calls = 0;
  gpus.before = [&] {
    if (++calls <= 6) all_lanes_busy.arrive_and_wait();
  };
  EXPECT_EQ(run({Kind::kGpu, {}, 8}, large_files(12)), large_records(12));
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
  EXPECT_EQ(run({.threads = 2}, large_files(20)), large_records(20));
  EXPECT_EQ(messages, std::vector<std::string>{"the GPU failed; going on with the CPU"});
  EXPECT_LE(gpus.uses[0], 4);
}

TEST_F(Scheduling, ShortMemoryCostsAutoOneFileAndFailsGpu) {
  gpus.before = [] { throw Error(ErrorCode::kDeviceMemory, "out of memory"); };
  EXPECT_EQ(run({.threads = 2}, large_files(20)), large_records(20));
  EXPECT_EQ(gpus.uses[0], 20);
  EXPECT_EQ(Json::parse(run({Kind::kGpu}, large_files(1))[0])["error"]["code"], "device_memory");
}

TEST_F(Scheduling, WithoutAGpuAutoIsQuietAndGpuFails) {
  gpus.present = 0;
  EXPECT_EQ(run({.threads = 2}, large_files(20)), large_records(20));
  EXPECT_TRUE(messages.empty());
  EXPECT_EQ(Json::parse(run({Kind::kGpu}, large_files(1))[0])["error"]["code"], "no_device");
}

TEST_F(Scheduling, SmallFilesGoInGroupsAndLargeOnesAloneAndAllStayInOrder) {
  std::vector<Job> jobs = small_files(6000);
  for (const size_t place : {0, 17, 18, 5999}) jobs[place] = large_files(1)[0];
  for (const unsigned threads : {1, 3}) {
    gpus.uses[0] = 0;
    EXPECT_EQ(expect_records_of_cpu({Kind::kGpu, {}, threads}, jobs), 5996);
    EXPECT_LT(profile.groups, 40);
    EXPECT_EQ(gpus.uses[0], 4);
  }
}

TEST_F(Scheduling, AGroupHoldsNoFilesOpen) {
  rlimit usual{};
  getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit few{50, usual.rlim_max};
  setrlimit(RLIMIT_NOFILE, &few);
  EXPECT_EQ(expect_records_of_cpu({Kind::kGpu, {}, 1}, small_files(500)), 500);
  setrlimit(RLIMIT_NOFILE, &usual);
}

TEST_F(Scheduling, AGroupThatDoesNotFitIsSplitAndAFileThatFitsNoneGoesAlone) {
  const auto written = [](const char* name, const Soup& soup) {
    std::ofstream(::testing::TempDir() + name) << soup.stl();
    return Job{::testing::TempDir() + name, 1};
  };
  std::vector<Job> jobs(60, written("medium.stl", torus(30, 20)));
  jobs[7] = written("huge.stl", torus(300, 100));
  for (const FakeCard& card :
       {FakeCard{.memory = 4 << 20}, FakeCard{.memory = 16 << 20, .free_memory = 4 << 20}}) {
    gpus.card = card;
    gpus.uses[0] = 0;
    EXPECT_GT(expect_records_of_cpu({Kind::kGpu, {}, 1}, jobs), jobs.size());
    EXPECT_EQ(gpus.uses[0], 1);
  }
}

TEST_F(Scheduling, GroupsUseEveryGpuAndOutliveTheFaultOfOne) {
  gpus.present = 3;
  std::latch all_at_work(3);
  gpus.on_fetching = [&](int ordinal) {
    if (gpus.fetches.at(ordinal) == 1) all_at_work.arrive_and_wait();
    if (ordinal == 1 && gpus.fetches[1] > 5) throw Error(ErrorCode::kDeviceFault, "failed");
  };
  expect_records_of_cpu({Kind::kGpu, {}, 3}, small_files(3000));
  EXPECT_EQ(messages, std::vector<std::string>{"failed; going on without GPU 1"});
}

TEST_F(Scheduling, WithAutoTheCoresGoOnWhileTheGpuIsSlowOrHasFailed) {
  gpus.on_fetching = [&](int) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    if (gpus.fetches[0] > 50) throw Error(ErrorCode::kDeviceFault, "failed");
  };
  const uint64_t gathered = expect_records_of_cpu({.threads = 2}, small_files(20'000, 100'000));
  EXPECT_GT(gathered, 0);
  EXPECT_LT(gathered, 5000);
  EXPECT_EQ(messages, std::vector<std::string>{"failed; going on with the CPU"});
}

TEST_F(Scheduling, WithoutAGpuSmallFilesFareAsLargeOnes) {
  gpus.present = 0;
  EXPECT_EQ(expect_records_of_cpu({.threads = 2}, small_files(200, 4'000'000)), 0);
  EXPECT_GT(gpus.questions, 0);
  EXPECT_TRUE(messages.empty());
  EXPECT_EQ(Json::parse(run({Kind::kGpu}, small_files(5))[0])["error"]["code"], "no_device");
}

TEST_F(Scheduling, AutoJudgesTheWholeCollectionByTheCard) {
  const auto uses_multi_mesh = [&](size_t count, unsigned threads) {
    const std::vector<Workload> files(count, full_report_of(200'000));
    Engine engine({.threads = threads}, {}, gpus);
    return engine.multi_mesh_threads(files) > 0 && engine.multi_mesh_runner(0, 1, files) != nullptr;
  };
  EXPECT_FALSE(uses_multi_mesh(1000, 16));
  EXPECT_TRUE(uses_multi_mesh(2000, 2));
  EXPECT_TRUE(uses_multi_mesh(8000, 16));
  gpus.double_lanes = 20;
  EXPECT_FALSE(uses_multi_mesh(8000, 16));
  EXPECT_TRUE(uses_multi_mesh(100'000, 16));
}

TEST(Scheduler, KeepsOrderAndStaysWithinItsBudget) {
  constexpr size_t kJobs = 3000;
  const auto plan = [](size_t job) { return Resources{job % 7 == 0 ? 3U : 1U, job % 5 * 25}; };
  std::atomic<uint64_t> cores = 0;
  std::atomic<uint64_t> memory = 0;
  std::atomic<size_t> taken = 0;
  Scheduler scheduler(kJobs, {4, 100}, plan, [&](size_t job, std::atomic<uint64_t>&) {
    EXPECT_LE(cores += plan(job).cores, 4);
    EXPECT_LE(memory += plan(job).memory, 100);
    EXPECT_LE(job, taken + 2048);
    std::this_thread::yield();
    cores -= plan(job).cores;
    memory -= plan(job).memory;
    return Outcome{std::to_string(job)};
  });
  while (taken < kJobs) {
    for (const Outcome& outcome : scheduler.take(std::chrono::seconds(1))) {
      ASSERT_EQ(outcome.text, std::to_string(taken++));
    }
  }
}

}  // namespace
}  // namespace meshgauge::testing
