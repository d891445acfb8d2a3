// What the benchmarks compare the real kernels with.
#pragma once

#include "gpu/executor.h"
#include "mesh/view.h"

namespace meshgauge::gpu {

void enqueue_copy(Executor& executor, char* destination, const char* source, size_t bytes);

// One thread for each triangle, in blocks of the largest size. It only writes the areas, and sums nothing.
void enqueue_plain_areas(Executor& executor, const PackedView& mesh, double* areas);

}  // namespace meshgauge::gpu
