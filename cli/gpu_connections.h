#pragma once

namespace meshgauge::cli {

// How many queues of work CUDA opens, unless the user has chosen. Each adds about 20 ms to its start, after
// which this has no effect.
void ask_for_gpu_connections(unsigned count);

}  // namespace meshgauge::cli
