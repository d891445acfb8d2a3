#include "api/pipeline.h"
#include "gpu/devices.h"
#include "gpu/load.h"

namespace meshgauge {
namespace {

class GpuHost {
 public:
  GpuHost(int ordinal, unsigned threads, int block_size) : ordinal_(ordinal), workers_(threads) {
    const gpu::DeviceScope scope(ordinal);
    executor_ = std::make_unique<gpu::Executor>(workers_, gpu::Settings{ordinal, block_size});
  }

  GpuHost(const GpuHost&) = delete;
  GpuHost& operator=(const GpuHost&) = delete;
  ~GpuHost() {
    try {
      const gpu::DeviceScope scope(ordinal_);
      executor_.reset();
    } catch (const Error&) {
      executor_.reset();  // After a fault, only the host's side is left to free.
    }
  }

  template <class Work>
  auto with_executor(const LoadOptions& options, Timeline& timeline, const Work& work) {
    const gpu::DeviceScope scope(ordinal_);
    timeline.device = "gpu:" + std::to_string(ordinal_);
    timeline.threads = workers_.size();
    timeline.lap("start_gpu");
    executor_->memory().take_peak();
    executor_->record_kernels(options.timing ? &timeline.kernels : nullptr);
    try {
      auto result = work(*executor_);
      timeline.peak_gpu_bytes = executor_->memory().take_peak();
      if (options.timing) timeline.gpu_name = gpu::describe_device(ordinal_).name;
      return result;
    } catch (...) {
      executor_->memory().release_spare();  // Others may need what a failed attempt took.
      throw;
    }
  }

 private:
  int ordinal_;
  Workers workers_;
  std::unique_ptr<gpu::Executor> executor_;
};

class CudaGpus final : public Gpus {
 public:
  int count() override { return gpu::count_devices(); }

  GpuDescription describe(int ordinal) override {
    const gpu::DeviceInfo info = gpu::describe_device(ordinal);
    return {info.name, std::to_string(info.major) + "." + std::to_string(info.minor), info.multiprocessors,
            info.memory_bytes, gpu::why_unusable(ordinal)};
  }

  double double_precision_lanes(int ordinal) override { return gpu::double_precision_lanes(ordinal); }

  std::unique_ptr<Backend> open(int ordinal, unsigned threads, int block_size) override {
    return std::make_unique<BackendOn<GpuHost>>(ordinal, threads, block_size);
  }
};

}  // namespace

Gpus& cuda_gpus() {
  static CudaGpus gpus;
  return gpus;
}

}  // namespace meshgauge
