#include "algorithms/repair/join_twins.h"

#include "algorithms/solid/mend/twins.h"
#include "mesh/surface/surface.h"

namespace meshgauge {

void join_twins(HalfedgeMesh& mesh, std::span<const ShellLabel> labels, cpu::Executor& executor) {
  const auto label_of = [&](uint32_t corner) { return labels[mesh.provenances[corner / 3].triangle]; };
  Surface<cpu::Executor> surface(executor, mesh.view());
  const uint32_t* partners = surface.edge_partners();
  const HalfEdgeList list = surface.edges().list();
  for (uint32_t corner = 0; corner < mesh.corner_count(); ++corner) {
    const uint32_t partner = other_half_edge(mesh.view(), partners, corner);
    if (partner == kNone || mesh.from(partner) == mesh.from(corner)) continue;
    if (label_of(corner).shell == label_of(partner).shell) mesh.join(corner, partner);
  }
  std::vector<RadialFace> faces;
  for (size_t entry = 0; entry < list.size; entry += faces.size()) {
    faces.clear();
    for (const uint32_t corner : std::span(list.corners + entry, list.edge_at(entry).triangles))
      faces.push_back({corner, label_of(corner).shell});
    if (faces.size() > 2) join_within_groups(mesh, faces);
  }
  for (uint32_t corner = 0; corner < mesh.corner_count(); ++corner) {
    const uint32_t twin = mesh.twins[corner];
    if (twin == kNone || twin < corner || !label_of(corner).is_sheet ||
        dot(mesh.facet(corner / 3).normal(), mesh.facet(twin / 3).normal()) > -0.99) {
      continue;
    }
    mesh.twins[corner] = mesh.twins[twin] = kNone;
  }
}

}  // namespace meshgauge
