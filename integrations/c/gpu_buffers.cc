#include <fmt/format.h>

#include "gpu/devices.h"
#include "gpu/executor.h"
#include "integrations/c/buffers.h"

namespace meshgauge {

Report run_on_gpu(const BufferJob& job, int device, CUstream_st* stream) {
  const gpu::DeviceScope scope(device);
  // A fault would be sticky, and take the caller's whole context with it.
  for (const StridedRows& array : {job.mesh.positions, job.mesh.triangles, job.out}) {
    if (array.data != nullptr && !gpu::is_reachable(array.data, device)) {
      throw Error(ErrorCode::kUsage, fmt::format("an array is not in the memory of GPU {}", device));
    }
  }
  Workers workers(1);
  gpu::Executor executor(workers, {.device = device, .stream = stream});
  Report report = run_job(executor, job);
  executor.wait();
  return report;
}

}  // namespace meshgauge
