#include "algorithms/solid/mend/on_host.h"

#include "algorithms/solid/mend/mended.h"

namespace meshgauge {

Mending mend_on_host(cpu::Executor& executor, const PackedView& welded, const MendOptions& options) {
  return mend_once(executor, welded, options);
}

HostBuffer<Triangle> oriented_on_host(cpu::Executor& executor, const PackedView& mesh,
                                      const UnitFrame& frame) {
  Surface<cpu::Executor> surface(executor, mesh);
  surface.expect(needs::kShape);
  EditableSurface editable(surface);
  orient_patches(editable, frame);
  return executor.download(editable->view().triangles, mesh.triangle_count);
}

HostBuffer<uint32_t> intersection_marks_on_host(cpu::Executor& executor, const PackedView& mesh) {
  Surface<cpu::Executor> surface(executor, mesh);
  surface.expect(needs::kShape);
  return find_intersections(surface, surface.frame()).is_intersecting;
}

std::vector<Facet> closed_and_outward(std::span<const Facet> facets) {
  Workers workers(1);
  cpu::Executor executor(workers);
  HostMesh mesh;
  Box box;
  for (const Facet& facet : facets) {
    const auto first = static_cast<uint32_t>(mesh.positions.size());
    mesh.positions.append(std::array{facet.a, facet.b, facet.c});
    mesh.triangles.push_back({first, first + 1, first + 2});
    box.merge(facet.bounds());
  }
  weld(executor, mesh);
  const Mending mending = mend_on_host(executor, view_of(mesh), MendOptions::for_gap({}, box.diagonal()));
  std::vector<Facet> closed;
  const auto add = [&](Triangle triangle, uint32_t number) {
    if (number == kNone || mending.plan.shells[number].role != ShellRole::kBody) return;
    closed.push_back(
        facet_of(view_of(mesh), mending.plan.shells[number].is_inside_out ? triangle.reversed() : triangle));
  };
  for (size_t triangle = 0; triangle < mending.triangles().size(); ++triangle)
    add(mending.triangles()[triangle], mending.shells[triangle]);
  for (const Fill& fill : mending.plan.fills) {
    for (const Triangle triangle : fill.triangles) add(triangle, fill.shell);
  }
  return closed;
}

}  // namespace meshgauge
