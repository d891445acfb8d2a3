// Works on a renderer's own vertex and index buffers, on its own stream. A plain C++ compiler builds it.
#include <cuda_runtime_api.h>
#include <meshgauge/meshgauge.hpp>

#include <cstdio>
#include <vector>

namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class T>
std::unique_ptr<T, cudaError_t (*)(void*)> to_device(const std::vector<T>& values, cudaStream_t stream) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, values.size() * sizeof(T)));
  check(cudaMemcpyAsync(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice, stream));
  return {static_cast<T*>(memory), cudaFree};
}

bool run() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  std::vector<float> areas(4);
  const auto positions = to_device<float>({0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3}, stream);
  const auto indices = to_device<std::uint32_t>({0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}, stream);
  const auto device_areas = to_device(areas, stream);

  const meshgauge::MeshBuffers<float, std::uint32_t> mesh{
      {positions.get(), 4}, {indices.get(), 4}, meshgauge::Place::gpu(0, stream)};
  mesh.triangle_areas({device_areas.get(), 4});
  const double volume = mesh.measure()["volume.enclosed"];

  check(cudaMemcpy(areas.data(), device_areas.get(), areas.size() * sizeof(float), cudaMemcpyDeviceToHost));
  check(cudaStreamDestroy(stream));
  std::printf("areas %g %g %g %g, volume %g\n", areas[0], areas[1], areas[2], areas[3], volume);
  return areas == std::vector<float>{1, 1.5, 3, 3.5} && volume > 0.999999 && volume < 1.000001;
}

}  // namespace

int main() {
  if (int count = 0; cudaGetDeviceCount(&count) != cudaSuccess) {
    std::puts("skipped: there is no usable GPU");
    return 77;
  }
  try {
    return run() ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
