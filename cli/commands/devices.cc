#include <fmt/format.h>

#include "app/backends/backend.h"
#include "cli/command.h"
#include "core/machine.h"

namespace meshgauge::cli {
namespace {

Status list_devices() {
  Json gpus = Json::array();
  Json why_not;
  try {
    for (int ordinal = 0; ordinal < cuda_gpus().count(); ++ordinal) {
      const GpuDescription gpu = cuda_gpus().describe(ordinal);
      gpus.push_back({{"device", fmt::format("gpu:{}", ordinal)},
                      {"name", gpu.name},
                      {"compute_capability", gpu.compute_capability},
                      {"multiprocessors", gpu.multiprocessors},
                      {"memory_bytes", gpu.memory_bytes},
                      {"unusable", gpu.why_unusable.empty() ? Json() : Json(gpu.why_unusable)}});
    }
  } catch (const Error& error) {
    why_not = error.what();
  }
  print_json({{"schema", kSchemaVersion},
              {"cpu", {{"threads", usable_cores()}, {"memory_bytes", usable_memory()}}},
              {"gpus", gpus},
              {"gpu_error", why_not}});
  return Status::kFine;
}

}  // namespace

constexpr Command kDevicesCommand{.name = "devices",
                                  .summary = "List the back ends and GPUs found, as JSON",
                                  .guesses = "gpus",
                                  .declare = [](CLI::App& /*parser*/) -> Runner { return list_devices; }};

}  // namespace meshgauge::cli
