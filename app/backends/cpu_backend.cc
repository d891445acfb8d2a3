#include "app/backends/executor_backend.h"
#include "io/cpu_load.h"

namespace meshgauge {
namespace {

class CpuHost {
 public:
  using Executor = cpu::Executor;

  explicit CpuHost(unsigned threads) : workers_(threads) {}

  template <class Work>
  void with_executor(Timeline& timeline, const Work& work) {
    timeline.device = "cpu";
    timeline.threads = workers_.size();
    work(executor_);
  }

  static void dispose(const std::function<void()>& free) { free(); }
  void release_scratch() { workers_.end_threads(); }

 private:
  Workers workers_;
  Executor executor_{workers_};
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(unsigned threads) {
  return std::make_unique<ExecutorBackend<CpuHost>>(threads);
}

}  // namespace meshgauge
