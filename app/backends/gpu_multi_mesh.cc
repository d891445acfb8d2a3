#include "app/backends/gpu_multi_mesh.h"

#include "app/backends/device_multi_mesh.h"
#include "gpu/devices.h"
#include "gpu/multi_mesh_device.h"

namespace meshgauge {
namespace {

class GpuMultiMeshRunner final : public MultiMeshRunner {
 public:
  // The GPU must be current.
  GpuMultiMeshRunner(int ordinal, const MultiMeshOptions& options)
      : ordinal_(ordinal),
        device_({ordinal, options.block_size}),
        multi_mesh_runner_(device_, share_of_memory(ordinal, options)) {
    const char* profile = std::getenv("MESHGAUGE_PROFILE");
    if (profile != nullptr && std::string_view(profile) == "kernels")
      device_.executor().record_kernels(&kernels_);
  }

  uint64_t memory() const override { return multi_mesh_runner_.memory(); }

  void run(size_t meshes, const Work& work, const std::function<void(bool)>& on_waiting) override {
    const gpu::DeviceScope scope(ordinal_);
    multi_mesh_runner_.run(meshes, work, on_waiting);
  }

  MultiMeshProfile profile() const override {
    MultiMeshProfile profile = multi_mesh_runner_.profile();
    for (const KernelRun& kernel : kernels_)
      profile.seconds["kernel " + kernel.name] += kernel.milliseconds / 1000;
    return profile;
  }

 private:
  // The other half is for the files that are too large for a group.
  static uint64_t share_of_memory(int ordinal, const MultiMeshOptions& options) {
    constexpr uint64_t kEnough = uint64_t{4} << 30;
    return std::min(kEnough, gpu::describe_device(ordinal).memory_bytes / 2 / options.sharers);
  }

  int ordinal_;
  gpu::MultiMeshDevice device_;
  DeviceMultiMeshRunner<gpu::MultiMeshDevice> multi_mesh_runner_;
  std::vector<KernelRun> kernels_;
};

}  // namespace

std::unique_ptr<MultiMeshRunner> open_gpu_multi_mesh(int ordinal, const MultiMeshOptions& options) {
  const gpu::DeviceScope scope(ordinal);
  return std::make_unique<GpuMultiMeshRunner>(ordinal, options);
}

}  // namespace meshgauge
