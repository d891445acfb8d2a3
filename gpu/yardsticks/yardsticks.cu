#include "gpu/launchers.cuh"
#include "gpu/yardsticks/yardsticks.h"

namespace meshgauge::gpu {
namespace {

constexpr int kLargestBlock = 1024;

__global__ void plain_areas(PackedView mesh, double* areas) {
  if (thread_number() < mesh.triangle_count) areas[thread_number()] = facet_of(mesh, thread_number()).area();
}

}  // namespace

void enqueue_copy(Executor& executor, char* destination, const char* source, size_t bytes) {
  check(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDeviceToDevice, executor.stream()), "copying");
}

void enqueue_plain_areas(Executor& executor, const PackedView& mesh, double* areas) {
  const cudaLaunchConfig_t config{dim3(divide_up(mesh.triangle_count, kLargestBlock)), dim3(kLargestBlock), 0,
                                  executor.stream()};
  check(cudaLaunchKernelEx(&config, plain_areas, mesh, areas), "plain_areas");
}

}  // namespace meshgauge::gpu
