#include "engine/gpu_gathering.h"

#include "engine/device_gathering.h"
#include "gpu/devices.h"
#include "gpu/gather_device.h"

namespace meshgauge {
namespace {

class GpuGathering final : public Gathering {
 public:
  // The GPU must be current.
  GpuGathering(int ordinal, const GatheringOptions& options)
      : ordinal_(ordinal),
        device_({ordinal, options.block_size}),
        gathering_(device_, share_of_memory(ordinal, options)) {
    const char* profile = std::getenv("MESHGAUGE_PROFILE");
    if (profile != nullptr && std::string_view(profile) == "kernels")
      device_.executor().record_kernels(&kernels_);
  }

  uint64_t memory() const override { return gathering_.memory(); }

  void run(size_t meshes, const Work& work, const std::function<void(bool)>& on_waiting) override {
    const gpu::DeviceScope scope(ordinal_);
    gathering_.run(meshes, work, on_waiting);
  }

  GatherProfile profile() const override {
    GatherProfile profile = gathering_.profile();
    for (const KernelRun& kernel : kernels_)
      profile.seconds["kernel " + kernel.name] += kernel.milliseconds / 1000;
    return profile;
  }

 private:
  // The other half is for the files that are too large for a group.
  static uint64_t share_of_memory(int ordinal, const GatheringOptions& options) {
    constexpr uint64_t kEnough = uint64_t{4} << 30;
    return std::min(kEnough, gpu::describe_device(ordinal).memory_bytes / 2 / options.sharers);
  }

  int ordinal_;
  gpu::GatherDevice device_;
  DeviceGathering<gpu::GatherDevice> gathering_;
  std::vector<KernelRun> kernels_;
};

}  // namespace

std::unique_ptr<Gathering> open_gpu_gathering(int ordinal, const GatheringOptions& options) {
  const gpu::DeviceScope scope(ordinal);
  return std::make_unique<GpuGathering>(ordinal, options);
}

}  // namespace meshgauge
