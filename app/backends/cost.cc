#include "app/backends/cost.h"

#include <algorithm>
#include <cmath>

namespace meshgauge {
namespace {

constexpr size_t kHeadBytes = 1024;

bool host_reads(const Format& format, bool is_packed, const LoadOptions& options) {
  return &format == &kObjFormat ? options.use_tinyobjloader : !is_packed && format.line_layout_of == nullptr;
}

double density_of(const Workload& workload) {
  return workload.is_packed ? workload.format->packed->density : workload.format->density;
}
bool is_full(const Workload& workload) { return (workload.needs & needs::kAdjacency) != 0; }
bool has_shape(const Workload& workload) { return (workload.needs & needs::kShape) != 0; }
bool simplifies(const Workload& workload) { return (workload.needs & needs::kSimplifying) != 0; }

// For a gigabyte. Memory bounds the measured card, which hides its arithmetic. Most cards have 30 to 100
// times fewer lanes.
double seconds_of_arithmetic(const Workload& workload, double double_lanes) {
  return density_of(workload) *
         ((is_full(workload) ? 0.002 : 0.0002) + (has_shape(workload) ? 0.02 : 0) +
          (simplifies(workload) ? 0.5 : 0) + (workload.compares ? 0.05 : 0)) *
         kMeasuredDoubleLanes / double_lanes;
}

// The searches are mostly in single precision, so a card with few double lanes is only a few times slower.
double gpu_seconds_for_points(const Workload& workload, double double_lanes) {
  return workload.point_seconds / 400 * std::sqrt(kMeasuredDoubleLanes / double_lanes);
}

// For bringing them to the host.
constexpr double kSecondsToFetchAPoint = 4e-9;

}  // namespace

Workload Workload::for_request(const Request& request) const {
  Workload own = *this;
  own.samples_walls = request.sections.shows("thickness");
  own.sorting = (request.percentiles && is_full(own) ? 8 : 0) + (request.parts ? 1 : 0);
  return own;
}

Workload workload_of(const Input& input, const LoadOptions& options, Needs needs) {
  const Format& format = *input.format;
  if (input.streamed_mesh) return {input.streamed_bytes, &format, needs, true};
  const bool is_packed =
      input.is_binary_stl ||
      (format.packed && format.packed->recognises(input.source.peek(0, kHeadBytes), input.source.size()));
  return {input.source.size(), &format,  needs, host_reads(format, is_packed, options),
          &input.source,       is_packed};
}

Workload guess_workload(const std::string& path, uint64_t bytes, const LoadOptions& options, Needs needs) {
  constexpr uint64_t kUsualCompression = 5;
  constexpr uint64_t kWorthALook = uint64_t{1} << 20;
  const bool compressed = plain_name(path).size() < path.size();
  const Format* format = options.format != nullptr ? options.format : format_of_name(path);
  if (format == nullptr) format = &kObjFormat;
  std::string head;
  try {
    if (bytes >= kWorthALook && format->packed) head = Source::open_regular(path).peek(0, kHeadBytes);
  } catch (const Error&) {
    head.clear();  // Its own record will say what is wrong.
  }
  const bool is_packed =
      head.size() == kHeadBytes ? format->packed->recognises(head, bytes) : format->packed && !compressed;
  return {bytes * (compressed ? kUsualCompression : 1),          format,  needs,
          compressed || host_reads(*format, is_packed, options), nullptr, is_packed};
}

double seconds_saved_by_gpu(const Workload& workload, unsigned threads, double double_lanes) {
  constexpr double kGpuSecondsPerFile = 0.004;
  const Format& format = *workload.format;
  const double gigabytes = static_cast<double>(workload.bytes) / 1e9;
  const double density = density_of(workload);
  // All in seconds for a gigabyte.
  const double reading = workload.host_reads ? 0 : 1.2;
  const double welding = format.welds_by_default ? 3 * std::min(density, 1.0) : 0;
  const double measuring = (is_full(workload) ? 3.7 : 0.3) + (has_shape(workload) ? 18 : 0) +
                           (simplifies(workload) ? 150 : 0) + (workload.compares ? 50 : 0) + workload.sorting;
  const double cpu = (reading + density * measuring + welding) / std::pow(threads, 0.85);
  const double uploading = (workload.host_reads ? std::min(density, 1.0) : 1) / std::min(45.0, 4.0 * threads);
  const double on_points = workload.point_seconds / threads - gpu_seconds_for_points(workload, double_lanes) -
                           kSecondsToFetchAPoint * static_cast<double>(workload.points);
  return gigabytes * (cpu - uploading - std::max(0.015, seconds_of_arithmetic(workload, double_lanes))) +
         on_points - kGpuSecondsPerFile;
}

uint64_t multi_mesh_memory(const Workload& workload) {
  constexpr double kLargest = 16e6;
  const auto bytes = static_cast<double>(workload.bytes);
  const double as_obj = bytes * density_of(workload);
  constexpr uint64_t kMaxPoints = 1 << 20;
  // Several times what a point takes, so that a thread has many groups, and writes while others compute.
  constexpr double kBytesForAPoint = 1500;
  if (workload.format->is_slow_to_read) return 0;
  if (bytes == 0 || std::max(bytes, as_obj) > kLargest || workload.points > kMaxPoints) return 0;
  const double besides = (workload.samples_walls || workload.compares ? 2e6 : 32e3) +
                         kBytesForAPoint * static_cast<double>(workload.points);
  return static_cast<uint64_t>(
      bytes +
      as_obj * ((has_shape(workload) ? 30 : 8) + (simplifies(workload) || workload.compares ? 50 : 0)) +
      besides);
}

double seconds_saved_by_multi_mesh(std::span<const Workload> files, unsigned threads, double double_lanes) {
  constexpr double kStartSeconds = 0.25;
  constexpr double kExitSeconds = 0.15;
  // Seconds of one core, and of the GPU's arithmetic. Real parts take longer for their size than large scans.
  double alone = 0;
  double feeding = 0;
  double arithmetic = 0;
  for (const Workload& file : files) {
    if (multi_mesh_memory(file) == 0) continue;
    const double gigabytes = static_cast<double>(file.bytes) / 1e9;
    const double reading = file.host_reads ? 8 * gigabytes : 0;
    const double measuring = (is_full(file) ? 6 : 2) + (has_shape(file) ? 35 : 0) +
                             (simplifies(file) ? 500 : 0) + (file.compares ? 80 : 0) + file.sorting / 2;
    alone += 50e-6 + reading + gigabytes * density_of(file) * measuring + (file.samples_walls ? 0.06 : 0);
    feeding += 120e-6 + reading + gigabytes * (has_shape(file) || file.compares ? 5 : 0.4) +
               (file.samples_walls ? 0.002 : 0);
    arithmetic += gigabytes * seconds_of_arithmetic(file, double_lanes) +
                  (file.samples_walls ? 1e-4 * kMeasuredDoubleLanes / double_lanes : 0);
    alone += file.point_seconds;
    feeding += kSecondsToFetchAPoint * static_cast<double>(file.points);
    arithmetic += gpu_seconds_for_points(file, double_lanes);
  }
  if (alone <= feeding) return -kExitSeconds;
  // The cores do what the GPU leaves, in the time that they don't spend feeding it.
  const double together =
      std::max(feeding / threads, alone * arithmetic / (threads * arithmetic + alone - feeding));
  return (alone / threads - kStartSeconds) * (1 - together * threads / alone) - kExitSeconds;
}

}  // namespace meshgauge
