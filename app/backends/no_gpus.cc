// Takes the place of gpu_backend.cc in a build without GPU code, which compiles much sooner.
#include "app/backends/backend.h"

namespace meshgauge {
namespace {

[[noreturn]] void refuse() {
  throw Error(ErrorCode::kNoDevice,
              "there is no usable GPU: this build has no GPU code, since it was made for a machine with no "
              "NVIDIA driver; ./dev build adds it");
}

class NoGpus final : public Gpus {
 public:
  int count() override { refuse(); }
  GpuDescription describe(int /*ordinal*/) override { refuse(); }
  double double_precision_lanes(int /*ordinal*/) override { refuse(); }
  std::unique_ptr<Backend> open(int /*ordinal*/, unsigned /*threads*/, int /*block_size*/) override {
    refuse();
  }
  std::unique_ptr<MultiMeshRunner> open_multi_mesh(int /*ordinal*/,
                                                   const MultiMeshOptions& /*options*/) override {
    refuse();
  }
};

}  // namespace

Gpus& cuda_gpus() {
  static NoGpus gpus;
  return gpus;
}

}  // namespace meshgauge
