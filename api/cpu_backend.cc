#include "api/pipeline.h"
#include "cpu/load.h"

namespace meshgauge {
namespace {

class CpuHost {
 public:
  explicit CpuHost(unsigned threads) : workers_(threads) {}

  template <class Work>
  auto with_executor(const LoadOptions& /*options*/, Timeline& timeline, const Work& work) {
    timeline.device = "cpu";
    timeline.threads = workers_.size();
    cpu::Executor executor(workers_);
    return work(executor);
  }

 private:
  Workers workers_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(unsigned threads) {
  return std::make_unique<BackendOn<CpuHost>>(threads);
}

}  // namespace meshgauge
