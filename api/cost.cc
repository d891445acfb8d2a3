#include "api/cost.h"

#include <algorithm>
#include <cmath>

#include "io/stl.h"

namespace meshgauge {
namespace {

// `head` is the start of the content.
bool host_reads(Format format, bool is_binary_stl, std::string_view head, const LoadOptions& options) {
  if (format == Format::kObj) return options.use_tinyobjloader;
  if (format == Format::kStl) return !is_binary_stl;
  return format != Format::kPly || head.find("binary_") == std::string_view::npos;
}

// Triangles to the byte, beside those of an OBJ.
double density_of(const Workload& workload) {
  if (workload.format == Format::kStl) return workload.host_reads ? 0.2 : 1;
  if (workload.format == Format::kPly) return workload.host_reads ? 1 : 2;
  return workload.format == Format::kGltf ? 2 : 1;
}

constexpr size_t kHeadBytes = 1024;

}  // namespace

Workload workload_of(const Input& input, const LoadOptions& options, const Sections& sections) {
  const std::string head = input.format == Format::kPly ? input.source.peek(0, kHeadBytes) : "";
  return {input.source.size(), input.format, sections,
          host_reads(input.format, input.is_binary_stl, head, options), &input.source};
}

Workload guess_workload(const std::string& path, uint64_t bytes, const LoadOptions& options,
                        const Sections& sections) {
  constexpr uint64_t kUsualCompression = 5;
  constexpr uint64_t kWorthALook = uint64_t{1} << 20;
  const bool compressed = path.ends_with(".gz") || path.ends_with(".zst");
  const Format format = options.format.value_or(format_of_name(path).value_or(Format::kObj));
  std::string head;
  try {
    if (bytes >= kWorthALook && (format == Format::kStl || format == Format::kPly)) {
      head = Source::open_regular(path).peek(0, kHeadBytes);
    }
  } catch (const Error&) {
    head.clear();  // Its own record will say what is wrong.
  }
  const bool is_binary_stl = head.size() == kHeadBytes && stl_count_matches(head, bytes);
  return {bytes * (compressed ? kUsualCompression : 1), format, sections,
          host_reads(format, is_binary_stl, head, options)};
}

double seconds_saved_by_gpu(const Workload& workload, unsigned threads, double double_lanes) {
  constexpr double kGpuSecondsPerFile = 0.004;
  const double gigabytes = static_cast<double>(workload.bytes) / 1e9;
  const double density = density_of(workload);
  const bool is_full = workload.sections.need_adjacency();
  // All in seconds for a gigabyte.
  const double reading = workload.host_reads ? 0 : 1.2;
  const double welding = welds_by_default(workload.format) ? 3 * std::min(density, 1.0) : 0;
  const double cpu = (reading + density * (is_full ? 3.7 : 0.3) + welding) / std::pow(threads, 0.85);
  const double uploading = (workload.host_reads ? std::min(density, 1.0) : 1) / std::min(45.0, 4.0 * threads);
  // Memory bounds the measured card, which hides its arithmetic. Most cards have 30 to 100 times fewer lanes.
  const double arithmetic = density * (is_full ? 0.002 : 0.0002) * kMeasuredDoubleLanes / double_lanes;
  return gigabytes * (cpu - uploading - std::max(0.015, arithmetic)) - kGpuSecondsPerFile;
}

}  // namespace meshgauge
