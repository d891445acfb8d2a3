// What the readers on the host share.
#pragma once

#include <span>

#include "core/workers.h"
#include "io/input.h"
#include "io/read_options.h"
#include "mesh/mesh.h"

namespace meshgauge {

// Any input but a binary STL, which is always packed (io/packed.h).
HostMesh read_on_host(const Input& input, const ReadOptions& options, Workers& workers);

// What --timing calls the reader that read_on_host() uses.
std::string_view host_reader_name(const Input& input, const ReadOptions& options);

// Adds a face as a fan. One corner counts as a point, and two as a line.
void add_face(HostMesh& mesh, std::span<const uint32_t> corners, Line line = {});

// Every other triangle of a strip is turned over, so that all are wound alike.
inline Triangle strip_triangle(const uint32_t* strip, size_t step) {
  return {strip[step], strip[step + 1 + step % 2], strip[step + 2 - step % 2]};
}

// For formats whose attributes belong to vertices: they share the positions' indices.
void index_attributes_by_vertex(HostMesh& mesh);

// For a cloud: drops the points that a scanner has marked as not finite, with a warning.
void drop_missing_points(HostMesh& mesh);

// Checks a whole mesh against the limits, and closes its labels.
void finish_mesh(HostMesh& mesh);

// Lengthens the channels of vertices and corners, which may end with the last piece that had them.
void pad_channels(HostMesh& mesh);

// Both, for a mesh that was joined from pieces.
void finish_pieced_mesh(HostMesh& mesh);

}  // namespace meshgauge
