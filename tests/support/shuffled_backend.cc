#include "app/backends/executor_backend.h"
#include "tests/support/reports.h"
#include "tests/support/shuffled_executor.h"

namespace meshgauge::testing {
namespace {

ShuffledExecutor& shared_executor() {
  static ShuffledExecutor executor;
  return executor;
}

struct ShuffledHost {
  using Executor = ShuffledExecutor;

  template <class Work>
  void with_executor(Timeline& /*timeline*/, const Work& work) {
    work(shared_executor());
  }

  static void dispose(const std::function<void()>& free) { free(); }
  static void release_scratch() {}
};

}  // namespace

int shuffled_launches(const std::string& name) { return shared_executor().launches[name]; }

void fail_shuffled_allocation(int64_t after) { shared_executor().allocations_until_failure = after; }

Backend& shuffled_backend() {
  static ExecutorBackend<ShuffledHost> backend;
  return backend;
}

}  // namespace meshgauge::testing
