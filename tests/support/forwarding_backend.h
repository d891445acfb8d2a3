#pragma once

#include <functional>

#include "app/backends/backend.h"

namespace meshgauge::testing {

// A fake device: it calls `before`, which may throw or wait, and then lets the CPU do the work.
class ForwardingBackend final : public Backend {
 public:
  explicit ForwardingBackend(std::function<void()> before) : before_(std::move(before)) {}

  std::unique_ptr<SurfaceHandle> load(const Input& input, const LoadOptions& options, Needs needs,
                                      Timeline& timeline) override {
    return cpu().load(input, options, needs, timeline);
  }

  std::unique_ptr<SurfaceHandle> from_arrays(const StridedView& arrays, ArrayUse use, Needs needs,
                                             Timeline& timeline) override {
    return cpu().from_arrays(arrays, use, needs, timeline);
  }

  std::unique_ptr<SurfaceHandle> adopt(HostMesh mesh, Needs needs, Timeline& timeline) override {
    return cpu().adopt(std::move(mesh), needs, timeline);
  }

 private:
  Backend& cpu() {
    before_();
    return *cpu_;
  }

  std::function<void()> before_;
  std::unique_ptr<Backend> cpu_ = make_cpu_backend(1);
};

}  // namespace meshgauge::testing
