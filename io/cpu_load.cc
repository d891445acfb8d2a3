#include "io/cpu_load.h"

#include "io/packed.h"
#include "io/readers.h"

namespace meshgauge::cpu {

HostMesh read_mesh(Executor& executor, const Input& input, const ReadOptions& options, Timeline& timeline) {
  timeline.reader = host_reader_name(input, options);
  std::optional<HostMesh> mesh;
  if (const auto layout = packed_layout(input, options)) {
    mesh = read_packed(executor,
                       StreamedRecords{executor.workers(), packed_bytes(*layout, input), options.chunk_bytes},
                       *layout, options);
  }
  if (!mesh) mesh = read_on_host(input, options, executor.workers());
  timeline.lap("read");
  return std::move(*mesh);
}

}  // namespace meshgauge::cpu
