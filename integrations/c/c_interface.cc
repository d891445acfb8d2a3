// The functions of the C interface that keep nothing between calls.
#include <fmt/format.h>

#include "app/operations/duplicates.h"
#include "core/version.h"
#include "integrations/c/arguments.h"
#include "integrations/c/buffers.h"
#include "integrations/c/result.h"
#include "integrations/c/surface.h"

using namespace meshgauge;
using namespace meshgauge::api;

namespace {

int write_array(const meshgauge_mesh* given, BufferJob::Kind kind, int32_t weight, const meshgauge_array* out,
                meshgauge_result** result) {
  return guarded("", result, [&] {
    require(weight >= MESHGAUGE_BY_AREA && weight <= MESHGAUGE_UNIFORMLY, "weight is not a meshgauge_weight");
    const meshgauge_mesh mesh = complete(given, "mesh");
    BufferJob job{.kind = kind, .weight = static_cast<NormalWeight>(weight), .mesh = arrays_of(mesh)};
    job.out = rows_of(out, kind == BufferJob::Kind::kTriangleAreas ? 1 : 3, true, "out");
    require(out->rows == job.output_rows(), fmt::format("out must have {} rows", job.output_rows()));
    run_in_place(job, mesh);
    return meshgauge_result();
  });
}

}  // namespace

int meshgauge_abi_version() { return MESHGAUGE_ABI_VERSION; }
const char* meshgauge_version() { return kVersion; }

int meshgauge_measure_file(const char* path, const meshgauge_options* options, meshgauge_result** result) {
  return guarded(path, result, [&] {
    require(path != nullptr, "path is null");
    const meshgauge_options asked = options_or_defaults(options);
    return Engine(device_options_of(asked)).measure(path, load_options_of(asked), request_of(asked));
  });
}

int meshgauge_measure(const meshgauge_mesh* mesh, const meshgauge_options* options,
                      meshgauge_result** result) {
  return guarded("", result, [&] {
    const meshgauge_options asked = options_or_defaults(options);
    require(asked.by == nullptr && asked.weld <= 0, "by and weld apply to files only");
    require(!load_options_of(asked).units.may_move_vertices(), "to and scale apply to files only");
    const meshgauge_mesh whole = complete(mesh, "mesh");
    return run_in_place(
        {.kind = BufferJob::Kind::kMeasure, .request = request_of(asked), .mesh = arrays_of(whole)}, whole);
  });
}

int meshgauge_duplicates(const char* const* arguments, meshgauge_result** result) {
  return guarded("", result, [&] {
    DuplicatesRequest request;
    parse(arguments, [&](CLI::App& parser) { request.bind(parser); });
    return duplicates_json(request);
  });
}

int meshgauge_triangle_areas(const meshgauge_mesh* mesh, const meshgauge_array* out,
                             meshgauge_result** result) {
  return write_array(mesh, BufferJob::Kind::kTriangleAreas, 0, out, result);
}

int meshgauge_triangle_normals(const meshgauge_mesh* mesh, const meshgauge_array* out,
                               meshgauge_result** result) {
  return write_array(mesh, BufferJob::Kind::kTriangleNormals, 0, out, result);
}

int meshgauge_vertex_normals(const meshgauge_mesh* mesh, int32_t weight, const meshgauge_array* out,
                             meshgauge_result** result) {
  return write_array(mesh, BufferJob::Kind::kVertexNormals, weight, out, result);
}
