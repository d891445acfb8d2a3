#include <algorithm>

#include "api/engine.h"
#include "api/library/buffers.h"
#include "api/option_text.h"
#include "api/version.h"
#include "io/text.h"
#include "io/write/fields.h"
#include "meshgauge/meshgauge.h"

struct meshgauge_result {  // NOLINT(readability-identifier-naming)
  meshgauge::Json record;
  std::string text;
};

namespace meshgauge {
namespace {

void require(bool holds, const std::string& message) {
  if (!holds) throw Error(ErrorCode::kUsage, message);
}

// The fields that a caller built against an older header doesn't have stay zero.
template <class Struct>
Struct complete(const Struct* given, const std::string& name) {
  require(given != nullptr && given->struct_size > sizeof(size_t),
          name + " is null, or its struct_size is not set");
  Struct whole{};
  std::memcpy(&whole, given, std::min(given->struct_size, sizeof whole));
  return whole;
}

meshgauge_options options_or_defaults(const meshgauge_options* given) {
  return given == nullptr ? meshgauge_options{} : complete(given, "options");
}

Request request_of(const meshgauge_options& options) {
  Request request{.percentiles = options.percentiles != 0};
  if (options.only != nullptr) {
    request.sections = Sections::none();
    require(read_sections(options.only, request.sections),
            quote(options.only) + " is not a list of sections");
  }
  if (options.by != nullptr) {
    request.parts = enumerator_named<PartKind>(kPartKindNames, options.by);
    require(request.parts.has_value(), quote(options.by) + " is not object, group, material or component");
  }
  return request;
}

Strided rows_of(const meshgauge_array* array, size_t width, bool of_reals, const std::string& name) {
  require(array != nullptr && (array->data != nullptr || array->rows == 0), name + " is null");
  const int32_t narrow = of_reals ? MESHGAUGE_FLOAT32 : MESHGAUGE_INT32;
  const int32_t wide = of_reals ? MESHGAUGE_FLOAT64 : MESHGAUGE_INT64;
  require(array->type == narrow || array->type == wide,
          name + (of_reals ? " must hold floats" : " must hold integers"));
  const size_t size = array->type == wide ? 8 : 4;
  const size_t stride = array->stride == 0 ? width * size : array->stride;
  require(stride >= width * size, "the stride of " + name + " is shorter than a row");
  require(stride % size == 0 && reinterpret_cast<uintptr_t>(array->data) % size == 0,
          name + " is not aligned for its type");
  return {static_cast<char*>(const_cast<void*>(array->data)), stride, array->type == wide};
}

Report run(const meshgauge_mesh* given, BufferJob job, const meshgauge_array* out) {
  const meshgauge_mesh mesh = complete(given, "mesh");
  job.mesh = {rows_of(&mesh.positions, 3, true, "positions"), rows_of(&mesh.triangles, 3, false, "triangles"),
              mesh.positions.rows, mesh.triangles.rows};
  job.validate = mesh.skip_validation == 0;
  check_limit(job.mesh.vertex_count, limits::kVertices, "vertices");
  check_limit(job.mesh.triangle_count, limits::kTriangles, "triangles");
  if (job.kind != BufferJob::Kind::kMeasure) {
    job.out = rows_of(out, job.kind == BufferJob::Kind::kTriangleAreas ? 1 : 3, true, "out");
    require(out->rows == job.output_rows(), "out must have " + std::to_string(job.output_rows()) + " rows");
  }
  return mesh.on_gpu != 0 ? run_on_gpu(job, mesh.device, mesh.stream) : run_on_cpu(job, mesh.threads);
}

// Nothing is thrown past this.
template <class Work>
int guarded(const char* path, meshgauge_result** result, const Work& work) noexcept {
  if (result != nullptr) *result = nullptr;
  try {
    Json record;
    try {
      record = work();
    } catch (...) {
      record = error_json(path == nullptr ? "" : path, current_error());
    }
    const int status = record.contains("error") ? 2 : 0;
    std::string text = json_text(record);
    if (result != nullptr) *result = new meshgauge_result{std::move(record), std::move(text)};
    return status;
  } catch (...) {
    return 2;
  }
}

int write_array(const meshgauge_mesh* mesh, BufferJob::Kind kind, int32_t weight, const meshgauge_array* out,
                meshgauge_result** result) {
  return guarded("", result, [&] {
    require(weight >= MESHGAUGE_BY_AREA && weight <= MESHGAUGE_UNIFORMLY, "weight is not a meshgauge_weight");
    run(mesh, {kind, static_cast<NormalWeight>(weight)}, out);
    return Json::object();
  });
}

const Json* error_member(const meshgauge_result* result, const char* name) {
  const auto error = result->record.find("error");
  return error == result->record.end() ? nullptr : &*error->find(name);
}

const char* error_text(const meshgauge_result* result, const char* name, const char* without_result) {
  if (result == nullptr) return without_result;
  const Json* text = error_member(result, name);
  return text == nullptr ? "" : text->get_ptr<const std::string*>()->c_str();
}

}  // namespace
}  // namespace meshgauge

using namespace meshgauge;

int meshgauge_abi_version() { return MESHGAUGE_ABI_VERSION; }
const char* meshgauge_version() { return kVersion; }

int meshgauge_measure_file(const char* path, const meshgauge_options* options, meshgauge_result** result) {
  return guarded(path, result, [&] {
    require(path != nullptr, "path is null");
    const meshgauge_options asked = options_or_defaults(options);
    DeviceOptions device{.threads = asked.threads};
    require(asked.device == nullptr || read_device(asked.device, device),
            "device must be auto, cpu, gpu or gpu:N");
    LoadOptions load{.strict = asked.strict != 0};
    if (asked.asset_root != nullptr) load.asset_root = asked.asset_root;
    if (asked.weld != 0) load.weld = asked.weld > 0;
    return report_json(Engine(device).measure(path, load, request_of(asked)));
  });
}

int meshgauge_measure(const meshgauge_mesh* mesh, const meshgauge_options* options,
                      meshgauge_result** result) {
  return guarded("", result, [&] {
    const meshgauge_options asked = options_or_defaults(options);
    require(asked.by == nullptr && asked.weld <= 0, "by and weld apply to files only");
    Json record =
        report_json(run(mesh, {.kind = BufferJob::Kind::kMeasure, .request = request_of(asked)}, nullptr));
    record.erase("file");
    return record;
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

const char* meshgauge_result_json(const meshgauge_result* result) {
  return result == nullptr ? "" : result->text.c_str();
}

double meshgauge_result_number(const meshgauge_result* result, const char* field) {
  try {
    if (result == nullptr || field == nullptr) return quiet_nan();
    const Json& value = field_named(field).value_in(result->record);
    if (value.is_boolean()) return value.get<bool>() ? 1 : 0;
    return value.is_number() ? value.get<double>() : quiet_nan();
  } catch (...) {
    return quiet_nan();
  }
}

const char* meshgauge_result_error_code(const meshgauge_result* result) {
  return error_text(result, "code", "out_of_memory");
}
const char* meshgauge_result_error_message(const meshgauge_result* result) {
  return error_text(result, "message", "there is not enough memory");
}

uint64_t meshgauge_result_error_line(const meshgauge_result* result) {
  const Json* line = result == nullptr ? nullptr : error_member(result, "line");
  return line == nullptr || line->is_null() ? 0 : *line->get_ptr<const uint64_t*>();
}

void meshgauge_result_free(meshgauge_result* result) { delete result; }
