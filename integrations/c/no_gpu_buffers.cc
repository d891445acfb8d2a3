// Takes the place of gpu_buffers.cc in a build without GPU code.
#include "app/backends/backend.h"
#include "integrations/c/buffers.h"

namespace meshgauge {

Report run_on_gpu(const BufferJob& /*job*/, int device, CUstream_st* /*stream*/) {
  throw Error(ErrorCode::kNoDevice, cuda_gpus().describe(device).why_unusable);
}

}  // namespace meshgauge
