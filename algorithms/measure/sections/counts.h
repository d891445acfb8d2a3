#pragma once

#include "algorithms/measure/request.h"
#include "mesh/surface/surface.h"

namespace meshgauge {

struct CountsSection {
  static constexpr Field kField{"counts", "How much of each thing the mesh holds."};
  static constexpr Needs kNeeds = 0;

  uint64_t vertices = 0;
  uint64_t faces = 0;
  uint64_t triangles = 0;
  uint64_t texcoords = 0;
  uint64_t normals = 0;
  uint64_t lines = 0;
  uint64_t points = 0;
  uint64_t objects = 0;
  uint64_t groups = 0;
  uint64_t materials = 0;
  bool is_double_sided = false;  // Every triangle's material is. It isn't printed.

  void describe(FieldSink& out) const {
    out.group(kField, [&] {
      out.add({"vertices", "Positions, after any welding."}, vertices);
      out.add({"faces", "Polygons, as the file has them."}, faces);
      out.add({"triangles", "After polygons are split."}, triangles);
      out.add({"texcoords", "Stored texture coordinates."}, texcoords);
      out.add({"normals", "Stored normals."}, normals);
      out.add({"lines", "Line elements."}, lines);
      out.add({"points", "Point elements."}, points);
      out.add({"objects", "Names of objects that own a face."}, objects);
      out.add({"groups", "Names of groups that own a face."}, groups);
      out.add({"materials", "Names of materials that own a face."}, materials);
    });
  }

  template <class Executor, class View>
  static CountsSection measure(Surface<Executor, View>& surface, const Request& /*request*/) {
    const MeshInfo& info = surface.mesh().info;
    return {.vertices = surface.view().vertex_count,
            .faces = info.faces,
            .triangles = surface.view().triangle_count,
            .texcoords = info.texcoords,
            .normals = info.normals,
            .lines = info.lines,
            .points = info.points,
            .objects = info.objects.names().size(),
            .groups = info.groups.names().size(),
            .materials = info.materials.names().size(),
            .is_double_sided = info.is_double_sided()};
  }
};

}  // namespace meshgauge
