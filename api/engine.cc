#include "api/engine.h"

#include <algorithm>
#include <system_error>
#include <thread>

#include "api/cost.h"
#include "core/machine.h"

namespace meshgauge {

using Kind = DeviceOptions::Kind;

namespace {

std::jthread start_reading_ahead(const Source& source) {
  try {
    return std::jthread([&source](const std::stop_token& stop) { source.read_ahead(stop); });
  } catch (const std::system_error&) {
    return {};  // Under a process limit, it is merely slower.
  }
}

}  // namespace

Input open_input(const std::string& path, const LoadOptions& options, std::atomic<uint64_t>* progress) {
  Source source = Source::open(path);
  source.count_reads_into(progress);
  return identify(std::move(source), path, options.format);
}

Engine::Engine(const DeviceOptions& options, Notify notify, Gpus& gpus)
    : options_(options),
      notify_(std::move(notify)),
      gpus_(gpus),
      threads_(options.threads == 0 ? usable_cores() : options.threads) {}

void Engine::expect(double seconds_saved, size_t files) {
  is_batch_ = files > 1;
  start_is_paid_ = is_batch_ && seconds_saved > kGpuStartSeconds;
}

bool Engine::prefers_gpu(const Workload& workload) const {
  if (options_.kind != Kind::kAuto) return options_.kind == Kind::kGpu;
  return !gave_up_ && seconds_saved_by_gpu(workload.bytes, workload.format, workload.sections, threads_) >
                          (start_is_paid_ ? 0 : kGpuStartSeconds);
}

Engine::Lane* Engine::acquire_lane() {
  std::unique_lock lock(mutex_);
  if (lanes_.empty()) {
    const int count = gpus_.count();
    for (int round = 0; round < (is_batch_ ? 2 : 1); ++round) {
      for (int ordinal = 0; ordinal < (is_batch_ && !options_.ordinal ? count : 1); ++ordinal) {
        lanes_.push_back({options_.ordinal.value_or(ordinal)});
      }
    }
  }
  lane_freed_.wait(lock, [&] { return gave_up_ || !std::ranges::all_of(lanes_, &Lane::busy); });
  if (gave_up_) return nullptr;
  Lane& lane = *std::ranges::find(lanes_, false, &Lane::busy);
  lane.busy = true;
  return &lane;
}

void Engine::release_lane(Lane& lane) {
  const std::scoped_lock lock(mutex_);
  lane.busy = false;
  lane_freed_.notify_all();
}

void Engine::give_up_on_gpus(const Error& cause) {
  const std::scoped_lock lock(mutex_);
  // Having no GPU is ordinary. A fault is sticky, so no later call would succeed.
  if (!gave_up_.exchange(true) && cause.code() == ErrorCode::kDeviceFault && notify_) {
    notify_(std::string(cause.what()) + "; going on with the CPU");
  }
  lane_freed_.notify_all();
}

bool Engine::try_gpu(const Source* source, const std::function<void(Backend&)>& work) {
  const auto release = [this](Lane* lane) { release_lane(*lane); };
  std::unique_ptr<Lane, decltype(release)> lane(nullptr, release);
  try {
    std::jthread reading_ahead;
    if (source != nullptr && !start_is_paid_) reading_ahead = start_reading_ahead(*source);
    lane.reset(acquire_lane());
    if (!lane) return false;
    if (!lane->backend) {
      lane->backend = gpus_.open(lane->ordinal, divide_up(threads_, lanes_.size()), options_.block_size);
    }
    start_is_paid_ = true;
    reading_ahead.request_stop();
    work(*lane->backend);
    return true;
  } catch (const Error& error) {
    if (options_.kind == Kind::kGpu) throw;
    if (error.code() == ErrorCode::kNoDevice || error.code() == ErrorCode::kDeviceFault) {
      give_up_on_gpus(error);
    } else if (error.code() != ErrorCode::kDeviceMemory) {
      throw;
    }
    return false;
  }
}

void Engine::run(const Workload& workload, unsigned cpu_threads, const std::function<void(Backend&)>& work) {
  if (prefers_gpu(workload) && try_gpu(workload.source, work)) return;
  work(*make_cpu_backend(cpu_threads == 0 ? threads_ : cpu_threads));
}

Report Engine::measure(const std::string& path, const LoadOptions& options, const Request& request,
                       unsigned cpu_threads, std::atomic<uint64_t>* progress) {
  Timeline opening;
  const Input input = open_input(path, options, progress);
  opening.lap("open");
  Report report;
  run({input.source.size(), input.format, request.sections, &input.source}, cpu_threads,
      [&](Backend& backend) {
        Timeline timeline = opening;
        report = backend.measure(input, options, request, timeline);
        if (options.timing) report.run = std::move(timeline);
      });
  return report;
}

}  // namespace meshgauge
