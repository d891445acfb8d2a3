// From the structs of the C interface to the program's own. A bad one is a usage error.
#pragma once

#include <algorithm>

#include "algorithms/distance/comparison.h"
#include "app/backends/engine.h"
#include "mesh/caller_buffers.h"
#include "meshgauge/meshgauge.h"

namespace meshgauge::api {

void require(bool holds, const std::string& message);

// The fields that a caller built against an older header doesn't have stay zero.
template <class Struct>
Struct complete(const Struct* given, const std::string& name) {
  require(given != nullptr && given->struct_size > sizeof(size_t),
          name + " is null, or its struct_size is not set");
  Struct whole{};
  std::memcpy(&whole, given, std::min(given->struct_size, sizeof whole));
  return whole;
}

template <class Struct>
Struct options_or_defaults(const Struct* given) {
  return given == nullptr ? Struct{} : complete(given, "options");
}

Request request_of(const meshgauge_options& options);
LoadOptions load_options_of(const meshgauge_options& options);
DeviceOptions device_options_of(const meshgauge_options& options);
ComparisonRequest request_of(const meshgauge_diff_options& options);

StridedRows rows_of(const meshgauge_array* array, size_t width, bool of_reals, const std::string& name);
StridedView arrays_of(const meshgauge_mesh& mesh);

}  // namespace meshgauge::api
