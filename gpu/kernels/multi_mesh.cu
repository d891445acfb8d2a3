// The kernels that the multi-mesh executor itself needs.
#include <cub/device/device_segmented_radix_sort.cuh>

#include "gpu/cub_scratch.cuh"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

void MultiMeshDevice::launch_warps(Device& device, const multi_mesh::Launch& launch,
                                   void (*entry)(multi_mesh::Launch)) {
  static_cast<MultiMeshDevice&>(device).executor_.launch(launch.name, size_t{launch.unit_count} * kLanes,
                                                         entry, launch);
}

void MultiMeshDevice::sort(const multi_mesh::Segments& segments) {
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

MG_MULTI_MESH(for_each, multi_mesh::FillWords);
MG_MULTI_MESH(for_each, multi_mesh::CopyBytes);

}  // namespace meshgauge::gpu
