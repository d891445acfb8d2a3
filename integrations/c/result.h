#pragma once

#include <memory>

#include "app/operations/views.h"
#include "core/host_buffer.h"
#include "meshgauge/meshgauge.h"
#include "report/json.h"

struct meshgauge_result {  // NOLINT(readability-identifier-naming)
  explicit meshgauge_result(meshgauge::Json any = meshgauge::Json::object());
  explicit meshgauge_result(meshgauge::Report report);

  std::string text;
  meshgauge::Json record;  // To look values up in. It has no parts.
  meshgauge::HostBuffer<double> values;
  size_t columns = 0;
  meshgauge::HostBuffer<uint8_t> pixels;
  meshgauge::RenderedViews views;
};

namespace meshgauge::api {

// Hands the caller what `work` gives, or the record of what it throws, and returns the status. `path` may be
// null.
template <class Work>
int guarded(const char* path, meshgauge_result** result, const Work& work) noexcept {
  if (result != nullptr) *result = nullptr;
  const auto hand_over = [&](meshgauge_result own) {
    if (result != nullptr) *result = std::make_unique<meshgauge_result>(std::move(own)).release();
  };
  try {
    try {
      hand_over(meshgauge_result(work()));
      return 0;
    } catch (...) {
      hand_over(meshgauge_result(Report::of_failure(path == nullptr ? "" : path, current_error())));
      return 2;
    }
  } catch (...) {
    return 2;
  }
}

}  // namespace meshgauge::api
