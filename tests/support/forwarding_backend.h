#pragma once

#include <functional>

#include "api/backend.h"

namespace meshgauge::testing {

// A fake device: it calls `before`, which may throw or wait, and then lets the CPU do the work.
class ForwardingBackend final : public Backend {
 public:
  explicit ForwardingBackend(std::function<void()> before) : before_(std::move(before)) {}

  Report measure(const Input& input, const LoadOptions& options, const Request& request,
                 Timeline& timeline) override {
    return cpu().measure(input, options, request, timeline);
  }

  Comparison compare(const Input& a, const Input& b, const LoadOptions& options,
                     const ComparisonRequest& request, std::string& blamed, Timeline& timeline) override {
    return cpu().compare(a, b, options, request, blamed, timeline);
  }
  Report tabulate(const Input& input, const LoadOptions& options, const TableRequest& request,
                  TableSink& sink, Timeline& timeline) override {
    return cpu().tabulate(input, options, request, sink, timeline);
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
