#include "io/formats/gltf/compressed_view.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/formats/gltf/meshopt/meshopt.h"
#include "io/scan.h"
#include "io/text.h"

namespace meshgauge::gltf {
namespace {

constexpr uint64_t kWidestElement = 256;

// A mode or a filter. It takes the multiples of `min_stride` up to `max_stride`.
template <class Function>
struct Step {
  std::string_view name;
  uint64_t min_stride;
  uint64_t max_stride;
  Function* run;
};

constexpr auto kModes = std::to_array<Step<decltype(meshopt::decode_attributes)>>({
    {"ATTRIBUTES", 4, kWidestElement, meshopt::decode_attributes},
    {"TRIANGLES", 2, 4, meshopt::decode_triangles},
    {"INDICES", 2, 4, meshopt::decode_indices},
});

constexpr auto kFilters = std::to_array<Step<decltype(meshopt::unfilter_colours)>>({
    {"NONE", 1, kWidestElement, nullptr},
    {"OCTAHEDRAL", 4, 8, meshopt::unfilter_octahedral},
    {"QUATERNION", 8, 8, meshopt::unfilter_quaternions},
    {"EXPONENTIAL", 4, kWidestElement, meshopt::unfilter_exponential},
    {"COLOR", 4, 8, meshopt::unfilter_colours},
});

template <class Function, size_t kCount>
Function* step_named(const std::array<Step<Function>, kCount>& steps, const std::string& name,
                     uint64_t stride) {
  const auto* step = std::ranges::find(steps, name, &Step<Function>::name);
  if (step == steps.end()) {
    throw Error(ErrorCode::kUnsupported, "the meshopt mode or filter " + quote(name) + " is not supported");
  }
  if (stride % step->min_stride != 0 || stride > step->max_stride) {
    throw invalid(fmt::format("meshopt's {} doesn't go with a byteStride of {}", name, stride));
  }
  return step->run;
}

uint64_t stride_of(const Json& compression) {
  const uint64_t stride = whole_number(member(compression, "byteStride"), "meshopt's byteStride");
  if (stride == 0 || stride > kWidestElement) throw invalid("meshopt's byteStride is not between 1 and 256");
  return stride;
}

}  // namespace

const Json& meshopt_of(const Json& view) {
  const Json& ratified = extension(view, "KHR_meshopt_compression");
  return ratified.is_null() ? extension(view, "EXT_meshopt_compression") : ratified;
}

uint64_t decoded_size(const Json& compression) {
  return stride_of(compression) * whole_number(member(compression, "count"), "meshopt's count");
}

HostBuffer<char> decode_view(const Json& compression, std::string_view packed) {
  const uint64_t stride = stride_of(compression);
  auto* decode = step_named(kModes, compression.value("mode", ""), stride);
  auto* unfilter = step_named(kFilters, compression.value("filter", "NONE"), stride);
  const uint64_t size = decoded_size(compression);
  if (decode == meshopt::decode_triangles && size / stride % 3 != 0) {
    throw invalid("meshopt's count of indices is not a multiple of 3");
  }
  HostBuffer<char> bytes(size + kTextPadding);
  bytes.resize(size);
  decode(packed, stride, bytes);
  if (unfilter != nullptr) unfilter(stride, bytes);
  return bytes;
}

}  // namespace meshgauge::gltf
