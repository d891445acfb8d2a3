#include "engine/cost.h"

#include <algorithm>
#include <cmath>

namespace meshgauge {
namespace {

constexpr size_t kHeadBytes = 1024;

bool host_reads(const Format& format, bool is_packed, const LoadOptions& options) {
  return &format == &kObjFormat ? options.use_tinyobjloader : !is_packed && format.line_layout_of == nullptr;
}

}  // namespace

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
  const double density = workload.is_packed ? format.packed->density : format.density;
  const bool is_full = (workload.needs & needs::kAdjacency) != 0;
  // All in seconds for a gigabyte.
  const double reading = workload.host_reads ? 0 : 1.2;
  const double welding = format.welds_by_default ? 3 * std::min(density, 1.0) : 0;
  const bool has_shape = (workload.needs & needs::kShape) != 0;
  const double measuring = (is_full ? 3.7 : 0.3) + (has_shape ? 18 : 0);
  const double cpu = (reading + density * measuring + welding) / std::pow(threads, 0.85);
  const double uploading = (workload.host_reads ? std::min(density, 1.0) : 1) / std::min(45.0, 4.0 * threads);
  // Memory bounds the measured card, which hides its arithmetic. Most cards have 30 to 100 times fewer lanes.
  const double arithmetic =
      density * ((is_full ? 0.002 : 0.0002) + (has_shape ? 0.02 : 0)) * kMeasuredDoubleLanes / double_lanes;
  return gigabytes * (cpu - uploading - std::max(0.015, arithmetic)) - kGpuSecondsPerFile;
}

}  // namespace meshgauge
