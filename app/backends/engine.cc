#include "app/backends/engine.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <system_error>
#include <thread>

#include "core/machine.h"
#include "core/memory_budget.h"
#include "io/dependencies.h"
#include "io/formats/points/points.h"

namespace meshgauge {

using Kind = DeviceOptions::Kind;

namespace {

// CUDA and the pinned buffers take host memory that can't spill.
constexpr uint64_t kHostMemoryForGpu = uint64_t{512} << 20;
constexpr uint64_t kHostMemoryForMultiMesh = uint64_t{1} << 30;

// For work that only saves time.
template <class Work>
std::jthread in_the_background(Work work) {
  try {
    return std::jthread(std::move(work));
  } catch (const std::system_error&) {
    return {};  // Under a process limit, it is merely slower.
  }
}

// Until the thread is dropped. `source` may be null.
std::jthread start_reading_ahead(const Source* source) {
  if (source == nullptr) return {};
  return in_the_background([source](const std::stop_token& stop) { source->read_ahead(stop); });
}

}  // namespace

Input open_input(const std::string& path, const LoadOptions& options, const OpenOptions& open_options,
                 const Streaming* streaming) {
  if (open_options.dependencies != nullptr) open_options.dependencies->note_input(path, open_options.origin);
  const Origin origin = open_options.origin != nullptr ? *open_options.origin : locate(path);
  OpenedFile file = origin.open();
  if (file.source) file.source->count_reads_into(open_options.progress);
  Input input{.path = path,
              .asset_root = options.asset_root,
              .named_folders = open_options.named_folders,
              .dependencies = open_options.dependencies,
              .archive = origin.archive,
              .member = origin.member};
  identify(file, options.format, streaming, input);
  return input;
}

Input open_mesh_or_points(const std::string& path, const LoadOptions& options,
                          const OpenOptions& open_options) {
  if (options.format != nullptr || !is_named_as_point_list(path))
    return open_input(path, options, open_options);
  Input input = open_input(path, {.format = &kPointListFormat}, open_options);
  return holds_mesh(input) ? open_input(path, options, open_options) : std::move(input);
}

Engine::Engine(const DeviceOptions& options, Notify notify, Gpus& gpus)
    : options_(options),
      notify_(std::move(notify)),
      gpus_(gpus),
      threads_(options.threads == 0 ? usable_cores() : options.threads) {}

std::vector<int> Engine::ordinals() {
  std::vector<int> all(gpus_.count());
  std::iota(all.begin(), all.end(), 0);
  return options_.ordinal ? std::vector{*options_.ordinal} : all;
}

// Having no GPU is ordinary, and one that can't answer says nothing of the others.
double Engine::best_double_lanes() {
  const auto or_nothing = []<class Ask>(const Ask& ask) {
    try {
      return ask();
    } catch (const Error&) {
      return std::invoke_result_t<Ask>();
    }
  };
  double best = 0;
  for (const int ordinal : or_nothing([&] { return ordinals(); })) {
    best = std::max(best, or_nothing([&] { return gpus_.double_precision_lanes(ordinal); }));
  }
  return best;
}

double Engine::double_lanes(const Source* source) {
  std::call_once(cards_asked_, [&] {
    const std::jthread reading_ahead = start_reading_ahead(source);
    double_lanes_ = best_double_lanes();
  });
  return double_lanes_;
}

// Asking about the cards loads the driver, so that waits until the best of cards would pay.
bool Engine::gpu_saves_over(double seconds, std::span<const Workload> files) {
  const auto saved_with = [&](double lanes) {
    double saved = 0;
    for (const Workload& file : files) {
      saved += std::max(0.0, seconds_saved_by_gpu(file, threads_, lanes));
    }
    return saved;
  };
  if (saved_with(kMeasuredDoubleLanes) <= seconds || memory_limit() < kHostMemoryForGpu) return false;
  const double best = double_lanes(files[0].source);
  return best > 0 && saved_with(best) > seconds;
}

void Engine::expect(std::span<const Workload> files) {
  is_batch_ = is_batch_ || files.size() > 1;
  if (files.size() > 1 && options_.kind == Kind::kAuto && gpu_saves_over(kGpuStartSeconds, files))
    start_is_paid_ = true;
}

bool Engine::prefers_gpu(const Workload& workload) {
  if (options_.kind != Kind::kAuto) return options_.kind == Kind::kGpu;
  return !gave_up_ && gpu_saves_over(start_is_paid_ ? 0 : kGpuStartSeconds, {&workload, 1});
}

void Engine::list_lanes() {
  for (int round = 0; round < (is_batch_ ? 2 : 1); ++round) {
    for (const int ordinal : ordinals()) lanes_.push_back({ordinal});
  }
}

// Null if every GPU is retired or has been tried.
Engine::Lane* Engine::acquire_lane(const std::set<int>& tried, const Source* source) {
  std::unique_lock lock(mutex_);
  if (lanes_.empty()) {
    const std::jthread reading_ahead = start_reading_ahead(source);
    list_lanes();
  }
  const auto may_serve = [&](const Lane& lane) {
    return !retired_.contains(lane.ordinal) && !tried.contains(lane.ordinal);
  };
  while (std::ranges::any_of(lanes_, may_serve)) {
    for (Lane& lane : lanes_) {
      if (may_serve(lane) && !std::exchange(lane.busy, true)) return &lane;
    }
    lane_freed_.wait(lock);
  }
  // Files after the last GPU's failure get its cause.
  if (options_.kind == Kind::kGpu && tried.empty()) throw Error(*last_retirement_);
  return nullptr;
}

void Engine::release_lane(Lane& lane) {
  const std::scoped_lock lock(mutex_);
  lane.busy = false;
  lane_freed_.notify_all();
}

void Engine::retire(int ordinal, const Error& cause) {
  const std::scoped_lock lock(mutex_);
  if (!retired_.insert(ordinal).second) return;
  last_retirement_ = cause;
  gave_up_ = std::ranges::all_of(lanes_, [&](const Lane& lane) { return retired_.contains(lane.ordinal); });
  if (notify_ && !gave_up_) {
    notify_(fmt::format("{}; going on without GPU {}", cause.what(), ordinal));
  }
  if (notify_ && gave_up_ && options_.kind == Kind::kAuto) {
    notify_(std::string(cause.what()) + "; going on with the CPU");
  }
  lane_freed_.notify_all();
}

void Engine::start(Lane& lane, const Source* source) {
  if (lane.backend) return;
  const std::jthread reading_ahead = start_reading_ahead(start_is_paid_ ? nullptr : source);
  lane.backend = gpus_.open(lane.ordinal, is_batch_ ? divide_up(threads_, lanes_.size()) : threads_,
                            options_.block_size);
  start_is_paid_ = true;
}

// One GPU's trouble is no other's, so each gets its turn.
bool Engine::try_gpus(const Source* source, const std::function<void(Backend&)>& work) {
  const auto release = [this](Lane* lane) { release_lane(*lane); };
  std::set<int> tried;
  std::optional<Error> failure;
  while (const std::unique_ptr<Lane, decltype(release)> lane{acquire_lane(tried, source), release}) {
    try {
      start(*lane, source);
      work(*lane->backend);
      return true;
    } catch (const Error& error) {
      // A fault is sticky, so no later call would succeed. A mesh that is too large says nothing of the next.
      const bool is_lasting = error.code() == ErrorCode::kNoDevice || error.code() == ErrorCode::kDeviceFault;
      if (!is_lasting && error.code() != ErrorCode::kDeviceMemory) throw;
      if (is_lasting || !lane->backend) retire(lane->ordinal, error);
      tried.insert(lane->ordinal);
      failure = error;
    }
  }
  if (options_.kind == Kind::kGpu) throw Error(*failure);
  return false;
}

void Engine::run(const Workload& workload, unsigned cpu_threads, const std::function<void(Backend&)>& work) {
  if (prefers_gpu(workload) && try_gpus(workload.source, work)) return;
  work(*make_cpu_backend(cpu_threads == 0 ? threads_ : cpu_threads));
}

// The length of a stream is known only at its end, and by then the GPU should be ready. The best guess is
// that half of it has come.
std::jthread Engine::start_gpu_once_it_pays(Workload workload,
                                            const std::shared_ptr<const std::atomic<uint64_t>>& bytes) {
  if (options_.kind == Kind::kCpu || start_is_paid_) return {};
  return in_the_background([=, this](const std::stop_token& stop) mutable {
    std::mutex own;
    std::unique_lock lock(own);
    try {
      for (; !stop.stop_requested(); workload.bytes = 2 * *bytes) {
        if (prefers_gpu(workload)) return static_cast<void>(try_gpus(nullptr, [](Backend&) {}));
        std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(10),
                                               [] { return false; });
      }
    } catch (const std::exception&) {
      return;  // The run itself will meet the cause again.
    }
  });
}

Report Engine::measure(const std::string& path, const LoadOptions& options, const Request& request,
                       unsigned cpu_threads, const OpenOptions& open_options, Backend* backend) {
  const Needs needs = request.sections.needs();
  Timeline start;
  std::jthread starting_gpu;
  const auto on_start = [&](const Format& format, const auto& bytes) {
    if (backend == nullptr) starting_gpu = start_gpu_once_it_pays({0, &format, needs, true}, bytes);
  };
  const Streaming streaming{options.reading_for(needs), cpu_threads == 0 ? threads_ : cpu_threads, on_start};
  const Input input =
      open_input(path, options, open_options, streaming.options.keep_colours ? nullptr : &streaming);
  starting_gpu = {};
  start.lap("open");
  Report report;
  const auto measure_on = [&](Backend& chosen) {
    Timeline timeline = start;
    report = chosen.measure(input, options, request, timeline);
    if (options.timing) report.run = std::move(timeline);
  };
  if (backend != nullptr) {
    measure_on(*backend);
  } else {
    run(workload_of(input, options, needs).for_request(request), cpu_threads, measure_on);
  }
  return report;
}

unsigned Engine::multi_mesh_threads(std::span<const Workload> files) const {
  // More only wait for the driver's locks.
  constexpr size_t kMaxThreads = 16;
  constexpr size_t kFilesForAThread = 32;
  const size_t small =
      std::ranges::count_if(files, [](const Workload& file) { return multi_mesh_memory(file) > 0; });
  if (options_.kind == Kind::kCpu || gave_up_ || small < 2) return 0;
  if (options_.kind == Kind::kAuto && seconds_saved_by_multi_mesh(files, threads_, kMeasuredDoubleLanes) <= 0)
    return 0;
  if (options_.kind == Kind::kAuto && memory_limit() < kHostMemoryForMultiMesh) return 0;
  return static_cast<unsigned>(std::min({size_t{threads_}, kMaxThreads, divide_up(small, kFilesForAThread)}));
}

std::vector<int> Engine::working_ordinals() {
  const std::scoped_lock lock(mutex_);
  try {
    if (lanes_.empty()) list_lanes();
    std::vector<int> working = ordinals();
    std::erase_if(working, [&](int ordinal) { return retired_.contains(ordinal); });
    return working;
  } catch (const Error&) {
    return {};  // Each file's own record will say that there is no GPU.
  }
}

Engine::MultiMeshLane& Engine::multi_mesh_lane(unsigned number) {
  const std::scoped_lock lock(mutex_);
  return multi_mesh_lanes_[number];
}

MultiMeshRunner* Engine::multi_mesh_runner(unsigned number, unsigned threads,
                                           std::span<const Workload> files) {
  if (options_.kind == Kind::kAuto) {
    const double best = double_lanes(nullptr);
    if (best == 0 || (best < kMeasuredDoubleLanes && seconds_saved_by_multi_mesh(files, threads_, best) <= 0))
      return nullptr;
  }
  MultiMeshLane& lane = multi_mesh_lane(number);
  for (std::vector<int> working; !(working = working_ordinals()).empty();) {
    if (lane.multi_mesh_runner && std::ranges::count(working, lane.ordinal) > 0)
      return lane.multi_mesh_runner.get();
    lane = {working[number % working.size()]};
    try {
      const auto sharers = static_cast<unsigned>(divide_up(threads, working.size()));
      lane.multi_mesh_runner = gpus_.open_multi_mesh(lane.ordinal, {sharers, options_.block_size});
      start_is_paid_ = true;
    } catch (const Error& error) {
      // The other threads may have taken the memory.
      if (error.code() == ErrorCode::kDeviceMemory) break;
      retire(lane.ordinal, error);
    }
  }
  return nullptr;
}

void Engine::retire_multi_mesh(unsigned number, const Error& cause) {
  retire(multi_mesh_lane(number).ordinal, cause);
}

MultiMeshProfile Engine::multi_mesh_profile() const {
  MultiMeshProfile all;
  for (const auto& [number, lane] : multi_mesh_lanes_) {
    if (lane.multi_mesh_runner) all.merge(lane.multi_mesh_runner->profile());
  }
  return all;
}

}  // namespace meshgauge
