// Times single kernels on a resident torus, beside the card's own copy rate. kernels [TRIANGLES]
#include <meshgauge/meshgauge.hpp>

#include <algorithm>
#include <cstdio>

#include "algorithms/measure/sections/fingerprint.h"
#include "algorithms/measure/sections/quality.h"
#include "algorithms/measure/sections/topology.h"
#include "algorithms/measure/sections/volume.h"
#include "algorithms/solid/intersections.h"
#include "gpu/devices.h"
#include "gpu/yardsticks/yardsticks.h"
#include "mesh/area.h"
#include "mesh/surface/normals.h"
#include "mesh/surface/sampling.h"
#include "tools/bench/torus.h"

namespace meshgauge {
namespace {

double median_milliseconds(const gpu::Executor& executor, const std::function<void()>& work) {
  std::array<double, 21> times{};
  work();
  for (double& time : times) time = executor.milliseconds_of(work);
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void run(size_t triangles) {
  const gpu::DeviceScope device(0);
  Workers workers;
  gpu::Executor executor(workers, {});
  HostMesh host_mesh = Torus::with_triangles(triangles).mesh();
  HostBuffer<float> host_floats;
  for (const auto [x, y, z] : host_mesh.positions) {
    host_floats.append(std::array{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
  }
  const auto floats = executor.adopt(std::move(host_floats));
  const auto mesh = adopt_mesh(executor, std::move(host_mesh));
  const PackedView view = view_of(mesh);
  const size_t mesh_bytes = view.vertex_count * sizeof(Vec3) + view.triangle_count * sizeof(Triangle);

  auto from = executor.filled<char>(mesh_bytes, 0x5A);
  auto to = executor.allocate<char>(mesh_bytes);
  const double copy_rate = 2e-6 * static_cast<double>(mesh_bytes) / median_milliseconds(executor, [&] {
                             gpu::enqueue_copy(executor, to.data(), from.data(), mesh_bytes);
                           });
  std::printf("%s, %zu triangles; copy rate %.0f GB/s, counting bytes read and written\n",
              gpu::describe_device(0).name.c_str(), view.triangle_count, copy_rate);

  // `bytes` is the least that the step must read and write.
  const auto row = [&](const char* name, size_t bytes, const std::function<void()>& work) {
    const double milliseconds = median_milliseconds(executor, work);
    std::printf("%-52s %8.3f ms %4.0f%% of the copy rate\n", name, milliseconds,
                1e-4 * static_cast<double>(bytes) / milliseconds / copy_rate);
  };
  auto areas = executor.allocate<double>(view.triangle_count);
  auto normals = executor.allocate<Vec3>(view.vertex_count);
  row("area with its reduction (target 80%)", mesh_bytes,
      [&] { executor.reduce(view.triangle_count, SumAreas<PackedView>{view}); });
  row("plain area kernel, 1024 threads, no reduction", mesh_bytes + areas.size() * sizeof(double),
      [&] { gpu::enqueue_plain_areas(executor, view, areas.data()); });
  row("vertex normals, adjacency included", mesh_bytes + normals.size() * sizeof(Vec3), [&] {
    Stars stars(executor, view);
    write_vertex_normals(executor, view, stars, normals.data());
  });
  const size_t position_bytes = view.vertex_count * sizeof(Vec3);
  const size_t corner_bytes = view.triangle_count * sizeof(Triangle);
  Surface surface(executor, view);
  surface.expect(needs::kReuse);
  row("bounds", position_bytes, [&] { bounding_box(executor, view); });
  row("equal positions", position_bytes,
      [&] { count_duplicates(executor, view.vertex_count, SamePosition<PackedView>{view}); });
  row("edges, adjacency included", 2 * corner_bytes, [&] { Surface(executor, view).edge_partners(); });
  row("quality", mesh_bytes + corner_bytes, [&] { QualitySection::measure(surface, {}); });
  row("shells", corner_bytes, [&] { find_shells(executor, view); });
  row("moments", mesh_bytes, [&] { executor.reduce(view.triangle_count, SumMoments<PackedView>{view, {}}); });
  row("fingerprint", mesh_bytes, [&] { FingerprintSection::measure(surface, {}); });
  const UnitFrame frame = surface.frame();
  const size_t tree_bytes = view.triangle_count * sizeof(Bvh::Node) / Bvh::kLeafFacets;
  row("BVH", mesh_bytes + tree_bytes,
      [&] { BuiltBvh(executor, view, surface.surface_box(), frame, BvhDetail::kAabbsOnly); });
  row("intersections, with the BVH at hand", mesh_bytes + tree_bytes,
      [&] { find_intersections(surface, frame); });
  auto float_areas = executor.allocate<float>(view.triangle_count);
  const MeshBuffers<float, uint32_t> buffers{
      {floats.data(), view.vertex_count},
      {reinterpret_cast<const uint32_t*>(view.triangles), view.triangle_count},
      Place::gpu(0, executor.stream()),
      false};
  row("library call: areas of float buffers (target 85%)", 4 * (floats.size() + 4 * view.triangle_count),
      [&] { buffers.triangle_areas({float_areas.data(), float_areas.size()}); });
  auto samples = executor.allocate<Sample>(2 * view.triangle_count);
  row("two samples a triangle, with table (target 30 ms)", mesh_bytes + samples.size() * sizeof(Sample), [&] {
    Sampler(executor, view_of(mesh), {}, SampleWeight::kArea).draw(0, 0, samples.size(), samples.data());
  });
}

}  // namespace
}  // namespace meshgauge

int main(int argc, char** argv) {
  try {
    meshgauge::run(argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 50'000'000);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kernels: %s\n", error.what());
    return 2;
  }
}
