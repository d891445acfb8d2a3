#include "gpu/load.h"

#include "io/read_resident.h"

namespace meshgauge::gpu {

DeviceMesh read_mesh(Executor& executor, const Input& input, const ReadOptions& options, Timeline& timeline) {
  return read_into_device(executor, input, options, timeline, [](const Source&) {});
}

}  // namespace meshgauge::gpu
