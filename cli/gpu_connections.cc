#include "cli/gpu_connections.h"

#include <cstdlib>
#include <string>

namespace meshgauge::cli {

void ask_for_gpu_connections(unsigned count) {
  constexpr const char* kVariable = "CUDA_DEVICE_MAX_CONNECTIONS";
  static const bool user_has_chosen = std::getenv(kVariable) != nullptr;
  if (!user_has_chosen) setenv(kVariable, std::to_string(count).c_str(), 1);
}

}  // namespace meshgauge::cli
