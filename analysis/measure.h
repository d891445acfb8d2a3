// Runs the steps that a request needs, and no others.
#pragma once

#include "analysis/area.h"
#include "analysis/bounds.h"
#include "analysis/fingerprint.h"
#include "analysis/normal_checks.h"
#include "analysis/parts.h"
#include "analysis/quality.h"
#include "analysis/topology.h"
#include "analysis/uv.h"
#include "analysis/volume.h"
#include "core/timeline.h"

namespace meshgauge {

template <class Executor, class View>
void bound_surface_once(Executor& executor, const View& mesh, BoundsReport& bounds) {
  if (bounds.surface.empty()) bounds.surface = surface_box(executor, mesh);
}

// The sections that need to know which triangles meet.
template <class Executor, class View>
void measure_connections(Executor& executor, const View& mesh, Timeline& timeline, Report& report) {
  const Sections& wanted = report.request.sections;
  std::optional<Stars<Executor, View>> stars(std::in_place, executor, mesh);
  if (wanted.normals) {
    report.normals = measure_normals(executor, mesh, *stars, report.area.total);
    timeline.lap("normals");
  }
  if (!wanted.volume && !wanted.topology && !wanted.quality) return;

  Edges<Executor> edges = find_edges(executor, mesh, stars->links(), wanted.quality);
  stars.reset();
  const Series valences = valence_series(executor, edges);
  if (valences.count == mesh.vertex_count) report.bounds.surface = report.bounds.box;  // Spares a pass.
  timeline.lap("edges");
  if (wanted.quality) {
    report.quality = measure_quality(executor, mesh, edges, valences, report.request.percentiles);
    edges.partners = {};
    timeline.lap("quality");
  }
  if (wanted.topology) {
    report.topology = measure_topology(executor, mesh, edges, valences.count);
    if (!report.file.welded) {
      report.topology.duplicate_vertices =
          count_duplicates(executor, mesh.vertex_count, SamePosition<View>{mesh});
    }
    timeline.lap("topology");
  }
  if (wanted.volume) {
    if (!wanted.topology && edges.total.watertight()) {
      report.topology = measure_shells(executor, mesh, edges, valences.count);
    }
    bound_surface_once(executor, mesh, report.bounds);
    report.volume = measure_volume(executor, mesh, report.bounds, report.area, edges.total, report.topology);
    timeline.lap("volume");
  }
}

// Fills in what positions and triangles alone can answer of report.request.
template <class Executor, class View>
void measure_surface(Executor& executor, const View& mesh, Timeline& timeline, Report& report) {
  const Request& request = report.request;
  const Sections& wanted = request.sections;
  report.bounds.box = bounding_box(executor, mesh);
  if (wanted.bounds) report.bounds.radius = bounding_radius(executor, mesh, report.bounds.box);
  timeline.lap("bounds");
  if (wanted.area || wanted.volume || wanted.normals || wanted.uv) {
    report.area = measure_area(executor, mesh, wanted.area && request.percentiles);
    timeline.lap("area");
  }
  if (wanted.need_adjacency()) measure_connections(executor, mesh, timeline, report);
  if (wanted.bounds) {
    bound_surface_once(executor, mesh, report.bounds);
    timeline.lap("bounds");
  }
  if (wanted.fingerprint) {
    report.fingerprint = fingerprint_of(executor, mesh);
    timeline.lap("fingerprint");
  }
}

// Fills in all that report.request names, for a triangulated mesh.
template <class Executor, template <class> class Buffer>
void measure(Executor& executor, const Mesh<Buffer>& mesh, Timeline& timeline, Report& report) {
  measure_surface(executor, view_of(mesh), timeline, report);
  const Request& request = report.request;
  const MeshInfo& info = mesh.info;
  report.counts = {mesh.positions.size(),
                   info.faces,
                   mesh.triangles.size(),
                   info.texcoords,
                   info.normals,
                   info.lines,
                   info.points,
                   info.objects.names().size(),
                   info.groups.names().size(),
                   info.materials.names().size()};
  if (request.sections.normals) {
    report.normals.stored = measure_stored_normals(executor, mesh);
    timeline.lap("normals");
  }
  if (request.sections.uv) {
    report.uv = measure_uv(executor, mesh, report.area.total);
    timeline.lap("uv");
  }
  if (request.parts) {
    report.parts = measure_parts(executor, mesh, *request.parts, report.bounds.box.center());
    timeline.lap("parts");
  }
  report.warnings = info.warnings.sorted();
}

}  // namespace meshgauge
