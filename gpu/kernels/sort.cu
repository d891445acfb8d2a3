// CUB's sorts are slow to compile, so this file holds all those of one mesh.
#include <cub/device/device_radix_sort.cuh>

#include "gpu/cub_scratch.cuh"

namespace meshgauge::gpu {

void Executor::sort(Buffer<uint64_t>& keys, int bits) {
  if (keys.size() <= 1) return;
  auto spare = allocate<uint64_t>(keys.size());
  cub::DoubleBuffer<uint64_t> both(keys.data(), spare.data());
  with_scratch(*this, [&](char* scratch, size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, both, keys.size(), 0, bits, stream());
  });
  if (both.Current() == spare.data()) keys = std::move(spare);
}

void Executor::sort(Buffer<uint64_t>& keys, Buffer<uint32_t>& values, int bits) {
  if (keys.size() <= 1) return;
  auto spare_keys = allocate<uint64_t>(keys.size());
  auto spare_values = allocate<uint32_t>(keys.size());
  cub::DoubleBuffer<uint64_t> both_keys(keys.data(), spare_keys.data());
  cub::DoubleBuffer<uint32_t> both_values(values.data(), spare_values.data());
  with_scratch(*this, [&](char* scratch, size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, both_keys, both_values, keys.size(), 0, bits,
                                           stream());
  });
  if (both_keys.Current() == spare_keys.data()) keys = std::move(spare_keys);
  if (both_values.Current() == spare_values.data()) values = std::move(spare_values);
}

}  // namespace meshgauge::gpu
