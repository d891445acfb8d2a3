// What gathering itself needs.
#include <cub/device/device_segmented_radix_sort.cuh>

#include "gpu/cub_scratch.cuh"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

void GatherDevice::launch_warps(Device& device, const gather::Launch& launch,
                                void (*kernel)(gather::Launch)) {
  static_cast<GatherDevice&>(device).executor_.launch(launch.name, size_t{launch.unit_count} * kLanes, kernel,
                                                      launch);
}

void GatherDevice::sort(const gather::Segments& segments) {
  cub::DoubleBuffer<uint64_t> keys(segments.keys, segments.spare_keys);
  cub::DoubleBuffer<uint32_t> values(segments.values, segments.spare_values);
  const Stream stream = executor_.stream();
  const auto put_back = [&]<class T>(T* home, const T* sorted) {
    if (sorted == home) return;
    check(cudaMemcpyAsync(home, sorted, segments.items * sizeof(T), cudaMemcpyDeviceToDevice, stream),
          "sorting");
  };
  executor_.run({"sort"}, [&] {
    with_scratch(executor_, [&](char* scratch, size_t& bytes) {
      return cub::DeviceSegmentedRadixSort::SortPairs(scratch, bytes, keys, values, segments.items,
                                                      segments.count, segments.starts, segments.starts + 1, 0,
                                                      segments.bits, stream);
    });
    put_back(segments.keys, keys.Current());
    put_back(segments.values, values.Current());
  });
}

MG_GATHERED(for_each, gather::FillWords);
MG_GATHERED(for_each, gather::CopyBytes);

}  // namespace meshgauge::gpu
