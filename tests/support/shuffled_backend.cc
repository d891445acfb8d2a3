#include "api/pipeline.h"
#include "tests/support/reports.h"
#include "tests/support/shuffled_executor.h"

namespace meshgauge::testing {
namespace {

struct ShuffledHost {
  template <class Work>
  auto with_executor(const LoadOptions& /*options*/, Timeline& /*timeline*/, const Work& work) {
    return work(executor);
  }

  ShuffledExecutor executor;
};

}  // namespace

Backend& shuffled_backend() {
  static BackendOn<ShuffledHost> backend;
  return backend;
}

}  // namespace meshgauge::testing
