// Work on arrays that a caller owns, written once for both back ends.
#pragma once

#include "analysis/caller_buffers.h"
#include "analysis/measure.h"

struct CUstream_st;

namespace meshgauge {

struct BufferJob {
  enum class Kind : uint8_t { kMeasure, kTriangleAreas, kTriangleNormals, kVertexNormals };

  Kind kind = Kind::kMeasure;
  NormalWeight weight = NormalWeight::kArea;
  Request request;
  StridedView mesh{};
  Strided out{};
  bool validate = true;

  size_t output_rows() const {
    return kind == Kind::kVertexNormals ? mesh.vertex_count : mesh.triangle_count;
  }
};

Report run_on_cpu(const BufferJob& job, unsigned threads);
Report run_on_gpu(const BufferJob& job, int device, CUstream_st* stream);

template <class Executor>
Report run_job(Executor& executor, const BufferJob& job) {
  const StridedView& mesh = job.mesh;
  if (job.validate) validate(executor, mesh);
  Report report{job.request};
  Timeline timeline;
  switch (job.kind) {
    case BufferJob::Kind::kMeasure:
      if (mesh.vertex_count == 0) throw Error(ErrorCode::kEmpty, "the mesh has no vertices");
      report.counts = {mesh.vertex_count, mesh.triangle_count, mesh.triangle_count};
      measure_surface(executor, mesh, timeline, report);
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
