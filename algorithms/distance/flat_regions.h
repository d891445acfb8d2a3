// Finds the flat regions that slivers lie in. Each grows serially, so the host does it.
#pragma once

#include <span>

#include "core/host_buffer.h"
#include "mesh/spatial/bvh_boxes.h"

namespace meshgauge {

// A region's facets lie within its slab. Seen along the slab's axis they cover an area without gaps, whose
// border lies on the edges of the region's outline.
struct FlatRegions {
  HostBuffer<Slab> slabs;                // With unit axes.
  HostBuffer<uint32_t> region_of_facet;  // Or kNone.
  HostBuffer<Vec3> outline_ends;         // Two for each edge.
  HostBuffer<uint32_t> region_of_edge;
  double widest_crack = 0;  // At T-junctions, the area has points this far from the facets.
};

// `same_edge` leads from each corner's half-edge round all those with the same ends, or is kNone. A facet
// joins a region if it lies within `tolerance` of its plane so far.
FlatRegions find_flat_regions(std::span<const Facet> facets, std::span<const uint32_t> same_edge,
                              double tolerance);

}  // namespace meshgauge
