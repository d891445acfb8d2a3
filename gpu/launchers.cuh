// The three CUDA entry points behind every kernel, and their launchers.
#pragma once

#include <cuda_runtime.h>

#include <map>
#include <tuple>

#include "gpu/check.h"
#include "gpu/launch_size.h"
#include "gpu/multi_mesh_device.h"

namespace meshgauge::gpu {

__device__ inline size_t thread_number() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline size_t thread_count() { return size_t{gridDim.x} * blockDim.x; }

__device__ inline size_t warp_number() { return thread_number() / kLanes; }
__device__ inline size_t warp_count() { return thread_count() / kLanes; }

// The `value` of another lane of the warp. All lanes must call it.
template <class T>
__device__ __forceinline__ T from_lane(const T& value, unsigned lane) {
  struct Words {
    uint32_t each[sizeof(T) / sizeof(uint32_t)];
  };
  auto words = bits_as<Words>(value);
#pragma unroll
  for (uint32_t& word : words.each) word = __shfl_sync(0xFFFFFFFF, word, static_cast<int>(lane));
  return bits_as<T>(words);
}

template <class Kernel>
concept Fetches = requires(const Kernel& kernel) { kernel.fetch(size_t{}); };

template <class Kernel>
constexpr unsigned kItemsPerThread = Fetches<Kernel> ? 2 : 1;

template <class Kernel>
__global__ void for_each_kernel(size_t count, const __grid_constant__ Kernel kernel) {
  constexpr unsigned kItems = kItemsPerThread<Kernel>;
  for (size_t first = size_t{blockIdx.x} * blockDim.x * kItems + threadIdx.x; first < count;
       first += thread_count() * kItems) {
    if constexpr (Fetches<Kernel>) {
      // Past the end a thread fetches its first item again, so that the loads need no branches between them.
      const auto item = [&](size_t step) {
        return first + step * blockDim.x < count ? first + step * blockDim.x : first;
      };
      decltype(kernel.fetch(0)) fetched[kItems];
#pragma unroll
      for (unsigned step = 0; step < kItems; ++step) fetched[step] = kernel.fetch(item(step));
#pragma unroll
      for (unsigned step = 0; step < kItems; ++step) {
        if (step == 0 || item(step) != first) kernel(item(step), fetched[step]);
      }
    } else {
      kernel(first);
    }
  }
}

// Adds one lane's items of a tile, in order. A kernel that fetches must also gather(fetched), and take
// that result in place of the item.
template <class Kernel>
__device__ __forceinline__ void reduce_lane(const Kernel& kernel, size_t begin, size_t end, unsigned lane,
                                            typename Kernel::Total& total) {
  if constexpr (Fetches<Kernel>) {
    if (end - begin == kTileItems) {
      // A few warps with many loads each keep fewer tiles open than many warps, and so fit the cache.
      constexpr size_t kAhead = 4;
      decltype(kernel.fetch(0)) fetched[kAhead];
#pragma unroll
      for (size_t step = 0; step < kAhead; ++step) fetched[step] = kernel.fetch(begin + lane + step * kLanes);
#pragma unroll 1
      for (size_t next = begin + kAhead * kLanes; next <= end; next += kAhead * kLanes) {
        decltype(kernel.gather(fetched[0])) gathered[kAhead];
#pragma unroll
        for (size_t step = 0; step < kAhead; ++step) gathered[step] = kernel.gather(fetched[step]);
        if (next < end) {
#pragma unroll
          for (size_t step = 0; step < kAhead; ++step)
            fetched[step] = kernel.fetch(next + lane + step * kLanes);
        }
#pragma unroll
        for (const auto& each : gathered) kernel(each, total);
      }
      return;
    }
  }
  for (size_t round = begin; round < end; round += kLanes) {
    if (round + lane < end) kernel(round + lane, total);
    __syncwarp();  // Lanes that drift apart no longer share their memory accesses.
  }
}

// A warp takes a whole tile, so the shape of the sum doesn't depend on the block or the grid.
template <class Kernel>
__device__ __forceinline__ void reduce_tile(const Kernel& kernel, size_t count, size_t tile,
                                            typename Kernel::Total* totals) {
  const unsigned lane = threadIdx.x % kLanes;
  typename Kernel::Total total{};
  reduce_lane(kernel, tile * kTileItems, lesser(count, (tile + 1) * kTileItems), lane, total);
  // Only the lanes below `distance` matter after each step.
  for (unsigned distance = kLanes / 2; distance > 0; distance /= 2) {
    total.merge(from_lane(total, lane ^ distance));
  }
  if (lane == 0) totals[tile] = total;
}

template <class Kernel>
__device__ __forceinline__ void emit_tile(const Kernel& kernel, size_t count, size_t tile,
                                          const typename Kernel::Total* before_tile) {
  using Total = typename Kernel::Total;
  const unsigned lane = threadIdx.x % kLanes;
  const size_t end = lesser(count, (tile + 1) * kTileItems);
  Total before_round = before_tile[tile];
  for (size_t round = tile * kTileItems; round < end; round += kLanes) {
    Total through_own{};
    if (round + lane < end) kernel(round + lane, through_own);
    for (unsigned distance = 1; distance < kLanes; distance *= 2) {
      const Total earlier = from_lane(through_own, lane - distance);
      if (lane >= distance) through_own.merge(earlier);
    }
    Total before = before_round;
    const Total through_previous = from_lane(through_own, lane - 1);
    if (lane > 0) before.merge(through_previous);
    before_round.merge(from_lane(through_own, kLanes - 1));
    if (round + lane < end) kernel.emit(round + lane, before);
    __syncwarp();
  }
}

template <class Kernel>
__global__ void reduce_kernel(size_t count, const __grid_constant__ Kernel kernel,
                              typename Kernel::Total* totals) {
  for (size_t tile = warp_number(); tile * kTileItems < count; tile += warp_count())
    reduce_tile(kernel, count, tile, totals);
}

template <class Kernel>
__global__ void emit_kernel(size_t count, const __grid_constant__ Kernel kernel,
                            const typename Kernel::Total* before_tile) {
  for (size_t tile = warp_number(); tile * kTileItems < count; tile += warp_count())
    emit_tile(kernel, count, tile, before_tile);
}

// The same three for many meshes at once.
template <class Kernel>
__global__ void multi_mesh_for_each_kernel(multi_mesh::Launch launch) {
  for (size_t number = warp_number(); number < launch.unit_count; number += warp_count()) {
    const auto [task, unit] = launch.unit<Kernel>(number);
    const size_t end = lesser(task.count, (unit + 1) * multi_mesh::kItemsPerUnit<Kernel>);
#pragma unroll 1
    for (size_t item = unit * multi_mesh::kItemsPerUnit<Kernel> + threadIdx.x % kLanes; item < end;
         item += kLanes)
      task.kernel(item);
    __syncwarp();
  }
}

template <class Kernel>
__global__ void multi_mesh_reduce_kernel(multi_mesh::Launch launch) {
  for (size_t number = warp_number(); number < launch.unit_count; number += warp_count()) {
    const auto [task, tile] = launch.unit<Kernel>(number);
    reduce_tile(task.kernel, task.count, tile, static_cast<typename Kernel::Total*>(task.tiles));
  }
}

template <class Kernel>
__global__ void multi_mesh_emit_kernel(multi_mesh::Launch launch) {
  for (size_t number = warp_number(); number < launch.unit_count; number += warp_count()) {
    const auto [task, tile] = launch.unit<Kernel>(number);
    emit_tile(task.kernel, task.count, tile, static_cast<const typename Kernel::Total*>(task.tiles));
  }
}

template <class... Parameters>
void Executor::launch(const char* name, size_t threads, void (*entry)(Parameters...),
                      const std::type_identity_t<Parameters>&... arguments) {
  if (threads == 0) return;
  // By kernel, device and requested block size. It outlives an executor, which a library call makes anew.
  static thread_local std::map<std::tuple<decltype(entry), int, int>, Shape> shapes;
  const std::tuple key(entry, settings_.device, settings_.block_size);
  auto known = shapes.find(key);
  if (known == shapes.end()) {
    // Small blocks retire sooner, and 256 threads already reach the best occupancy.
    constexpr int kLargestSuggestion = 256;
    int least_grid = 0;
    int suggested = 0;
    int blocks_per_processor = 0;
    int processors = 0;
    int threads_per_processor = 0;
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, entry), name);
    check(cudaOccupancyMaxPotentialBlockSize(&least_grid, &suggested, entry, 0, kLargestSuggestion), name);
    const int block = block_size_for(settings_.block_size, suggested, attributes.maxThreadsPerBlock);
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_processor, entry, block, 0), name);
    check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, settings_.device), name);
    check(cudaDeviceGetAttribute(&threads_per_processor, cudaDevAttrMaxThreadsPerMultiProcessor,
                                 settings_.device),
          name);
    const Shape shape{block, blocks_per_processor * processors,
                      static_cast<double>(blocks_per_processor * block) / threads_per_processor};
    known = shapes.emplace(key, shape).first;
  }
  const Shape& shape = known->second;
  const int grid = grid_size_for(threads, shape.block, shape.resident_blocks);
  run({name, shape.block, grid, shape.occupancy}, [&] {
    cudaLaunchConfig_t config{dim3(grid), dim3(shape.block), 0, stream()};
    check(cudaLaunchKernelEx(&config, entry, arguments...), name);
  });
}

template <class Kernel>
void Executor::for_each(size_t count, const Kernel& kernel) {
  launch(Kernel::kName, divide_up(count, kItemsPerThread<Kernel>), for_each_kernel<Kernel>, count, kernel);
}

template <class Kernel>
DeviceBuffer<typename Kernel::Total> Executor::tile_totals(size_t count, const Kernel& kernel) {
  auto totals = allocate<typename Kernel::Total>(divide_up(count, kTileItems));
  launch(Kernel::kName, totals.size() * kLanes, reduce_kernel<Kernel>, count, kernel, totals.data());
  return totals;
}

template <class Kernel>
void Executor::emit(const Scan<DeviceBuffer, typename Kernel::Total>& scan, const Kernel& kernel) {
  launch(Kernel::kName, scan.before_tile.size() * kLanes, emit_kernel<Kernel>, scan.items, kernel,
         scan.before_tile.data());
}

template <class Kernel>
void MultiMeshDevice::for_each(Device& device, const multi_mesh::Launch& launch) {
  launch_warps(device, launch, multi_mesh_for_each_kernel<Kernel>);
}

template <class Kernel>
void MultiMeshDevice::tile_totals(Device& device, const multi_mesh::Launch& launch) {
  launch_warps(device, launch, multi_mesh_reduce_kernel<Kernel>);
}

template <class Kernel>
void MultiMeshDevice::emit(Device& device, const multi_mesh::Launch& launch) {
  launch_warps(device, launch, multi_mesh_emit_kernel<Kernel>);
}

}  // namespace meshgauge::gpu

// A file whose kernels never run for many meshes at once says so before it includes this one.
#ifdef MG_NO_MULTI_MESH
#define MG_MULTI_MESH(launcher, ...) static_assert(true)
#else
#define MG_MULTI_MESH(launcher, ...) \
  template void MultiMeshDevice::launcher<__VA_ARGS__>(multi_mesh::Device&, const multi_mesh::Launch&)
#endif

// Each of these instantiates the launchers for one kernel. A missing one is a link error.
#define MG_FOR_EACH(...)                \
  MG_MULTI_MESH(for_each, __VA_ARGS__); \
  template void Executor::for_each(size_t, const __VA_ARGS__&)
#define MG_REDUCE(...)                     \
  MG_MULTI_MESH(tile_totals, __VA_ARGS__); \
  template DeviceBuffer<__VA_ARGS__::Total> Executor::tile_totals(size_t, const __VA_ARGS__&)
#define MG_EMIT(...)                \
  MG_REDUCE(__VA_ARGS__);           \
  MG_MULTI_MESH(emit, __VA_ARGS__); \
  template void Executor::emit(const Scan<DeviceBuffer, __VA_ARGS__::Total>&, const __VA_ARGS__&)
#define MG_REDUCE_SLOW(...) MG_FOR_EACH(StoreTotals<__VA_ARGS__>)
#define MG_VERTEX_SUMS(...)                              \
  MG_REDUCE(SumStars<__VA_ARGS__>);                      \
  MG_FOR_EACH(ReducePieces<SumHubCorners<__VA_ARGS__>>); \
  MG_REDUCE(FinishHubs<__VA_ARGS__>)
