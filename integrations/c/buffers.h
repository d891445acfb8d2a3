// Work on arrays that a caller owns, written once for both back ends.
#pragma once

#include "algorithms/measure/measure.h"
#include "mesh/caller_buffers.h"
#include "meshgauge/meshgauge.h"

namespace meshgauge {

struct BufferJob {
  enum class Kind : uint8_t { kValidate, kMeasure, kTriangleAreas, kTriangleNormals, kVertexNormals };

  Kind kind = Kind::kMeasure;
  NormalWeight weight = NormalWeight::kArea;
  Request request;
  StridedView mesh{};
  StridedRows out{};
  bool validate = true;

  size_t output_rows() const {
    return kind == Kind::kVertexNormals ? mesh.vertex_count : mesh.triangle_count;
  }
};

Report run_on_cpu(const BufferJob& job, unsigned threads);
Report run_on_gpu(const BufferJob& job, int device, CUstream_st* stream);

// Where the mesh's arrays are.
inline Report run_in_place(BufferJob job, const meshgauge_mesh& mesh) {
  job.validate = mesh.skip_validation == 0;
  return mesh.on_gpu != 0 ? run_on_gpu(job, mesh.device, mesh.stream) : run_on_cpu(job, mesh.threads);
}

template <class Executor>
void measure_arrays(Executor& executor, const StridedView& mesh, Report& report) {
  Timeline timeline;
  Surface<Executor, StridedView> in_place(executor, mesh);
  in_place.box();
  measure_sections(in_place, report, timeline);
  if constexpr (!all_can_take<Surface<Executor, StridedView>>(AllSections())) {
    if (sections_to_measure(report).empty()) return;
    Surface<Executor> copy(executor, packed_mesh(executor, mesh), report.request.sections.needs());
    measure_sections(copy, report, timeline);
  }
}

template <class Executor>
Report run_job(Executor& executor, const BufferJob& job) {
  const StridedView& mesh = job.mesh;
  if (job.validate) validate(executor, mesh);
  if (job.kind <= BufferJob::Kind::kMeasure && mesh.vertex_count == 0) {
    throw Error(ErrorCode::kEmpty, "the mesh has no vertices");
  }
  Report report{job.request};
  switch (job.kind) {
    case BufferJob::Kind::kValidate:
      break;
    case BufferJob::Kind::kMeasure:
      measure_arrays(executor, mesh, report);
      break;
    case BufferJob::Kind::kTriangleAreas:
      write_triangle_areas(executor, mesh, job.out);
      break;
    case BufferJob::Kind::kTriangleNormals:
      executor.for_each(mesh.triangle_count, WriteTriangleNormals{mesh, job.out});
      break;
    case BufferJob::Kind::kVertexNormals: {
      Stars stars(executor, mesh);
      write_vertex_normals(executor, mesh, stars, job.out, job.weight);
      break;
    }
  }
  return report;
}

}  // namespace meshgauge
