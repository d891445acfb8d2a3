#include <fmt/format.h>

#include "app/backends/executor_backend.h"
#include "app/backends/gpu_multi_mesh.h"
#include "gpu/devices.h"
#include "gpu/load.h"

namespace meshgauge {
namespace {

class GpuHost {
 public:
  using Executor = gpu::Executor;

  GpuHost(int ordinal, unsigned threads, int block_size) : ordinal_(ordinal), workers_(threads) {
    const gpu::DeviceScope scope(ordinal);
    executor_ = std::make_unique<gpu::Executor>(workers_, gpu::Settings{ordinal, block_size});
  }

  GpuHost(const GpuHost&) = delete;
  GpuHost& operator=(const GpuHost&) = delete;
  ~GpuHost() {
    in_context_if_possible([this] { executor_.reset(); });
  }

  template <class Work>
  void with_executor(Timeline& timeline, const Work& work) {
    const gpu::DeviceScope scope(ordinal_);
    timeline.device = fmt::format("gpu:{}", ordinal_);
    timeline.threads = workers_.size();
    timeline.lap("start_gpu");
    executor_->memory().take_peak();
    executor_->record_kernels(timeline.times_kernels ? &timeline.kernels : nullptr);
    try {
      work(*executor_);
    } catch (...) {
      executor_->memory().release_spare();  // Others may need what a failed attempt took.
      throw;
    }
    timeline.peak_gpu_bytes =
        std::max<uint64_t>(timeline.peak_gpu_bytes.value_or(0), executor_->memory().take_peak());
    if (timeline.times_kernels && !timeline.gpu_name) timeline.gpu_name = gpu::describe_device(ordinal_).name;
  }

  void dispose(const std::function<void()>& free) {
    in_context_if_possible([&] {
      free();
      if (std::uncaught_exceptions() > 0) executor_->memory().release_spare();
    });
  }

  void release_scratch() {
    workers_.end_threads();
    in_context_if_possible([this] { executor_->memory().release_spare(); });
  }

 private:
  void in_context_if_possible(const std::function<void()>& free) const {
    try {
      const gpu::DeviceScope scope(ordinal_);
      free();
    } catch (const Error&) {
      free();  // After a fault, only the host's side is left to free.
    }
  }

  int ordinal_;
  Workers workers_;
  std::unique_ptr<gpu::Executor> executor_;
};

class CudaGpus final : public Gpus {
 public:
  int count() override { return gpu::count_devices(); }

  GpuDescription describe(int ordinal) override {
    const gpu::DeviceInfo info = gpu::describe_device(ordinal);
    return {info.name, fmt::format("{}.{}", info.major, info.minor), info.multiprocessors, info.memory_bytes,
            gpu::why_unusable(ordinal)};
  }

  double double_precision_lanes(int ordinal) override { return gpu::double_precision_lanes(ordinal); }

  std::unique_ptr<Backend> open(int ordinal, unsigned threads, int block_size) override {
    return std::make_unique<ExecutorBackend<GpuHost>>(ordinal, threads, block_size);
  }

  std::unique_ptr<MultiMeshRunner> open_multi_mesh(int ordinal, const MultiMeshOptions& options) override {
    return open_gpu_multi_mesh(ordinal, options);
  }
};

}  // namespace

Gpus& cuda_gpus() {
  static CudaGpus gpus;
  return gpus;
}

}  // namespace meshgauge
