// The steps of mending for a mesh that is on the host anyway.
#pragma once

#include "algorithms/solid/mend/mending.h"
#include "core/cpu/executor.h"
#include "mesh/view.h"

namespace meshgauge {

// Equal positions must have equal numbers, and there must be a triangle.
Mending mend_on_host(cpu::Executor& executor, const PackedView& welded, const MendOptions& options);

// The triangles with a consistent winding.
HostBuffer<Triangle> oriented_on_host(cpu::Executor& executor, const PackedView& mesh,
                                      const UnitFrame& frame);

// As flaws.h has them, by triangle. All are 0 past the limit on work.
HostBuffer<uint32_t> intersection_marks_on_host(cpu::Executor& executor, const PackedView& mesh);

// The bodies of a soup of triangles, with their holes filled.
std::vector<Facet> closed_and_outward(std::span<const Facet> facets);

}  // namespace meshgauge
