#include "core/cpu/executor.h"
#include "integrations/c/buffers.h"

namespace meshgauge {

Report run_on_cpu(const BufferJob& job, unsigned threads) {
  Workers workers(threads);
  cpu::Executor executor(workers);
  return run_job(executor, job);
}

}  // namespace meshgauge
