#include "api/arguments.h"

#include "engine/option_text.h"
#include "io/text.h"

namespace meshgauge::api {

void require(bool holds, const std::string& message) {
  if (!holds) throw Error(ErrorCode::kUsage, message);
}

Request request_of(const meshgauge_options& options) {
  Request request{.percentiles = options.percentiles != 0};
  const auto sections_of = [](const char* list, SectionsOption option) {
    const std::optional<Sections> sections = read_sections(list, option);
    require(sections.has_value(), quote(list) + " is not a list of sections");
    return *sections;
  };
  if (options.only != nullptr) request.sections = sections_of(options.only, SectionsOption::kOnly);
  if (options.with_sections != nullptr)
    request.sections.merge(sections_of(options.with_sections, SectionsOption::kWith));
  if (options.by != nullptr) {
    request.parts = enumerator_named<PartKind>(kPartKindNames, options.by);
    require(request.parts.has_value(), quote(options.by) + " is not object, group, material or component");
  }
  return request;
}

LoadOptions load_options_of(const meshgauge_options& options) {
  LoadOptions load{.strict = options.strict != 0};
  if (options.asset_root != nullptr) load.asset_root = options.asset_root;
  if (options.weld != 0) load.weld = options.weld > 0;
  return load;
}

DeviceOptions device_options_of(const meshgauge_options& options) {
  DeviceOptions device{.threads = options.threads};
  require(options.device == nullptr || read_device(options.device, device),
          "device must be auto, cpu, gpu or gpu:N");
  return device;
}

ComparisonRequest request_of(const meshgauge_diff_options& options) {
  const auto length_of = [](const char* text) {
    const std::optional<Length> length = read_length(text);
    require(length.has_value(), quote(text) + " is not a length or a percentage");
    return *length;
  };
  ComparisonRequest request;
  if (options.accuracy != nullptr) request.accuracy = length_of(options.accuracy);
  if (options.max_distance != nullptr) request.max_distance = length_of(options.max_distance);
  return request;
}

StridedRows rows_of(const meshgauge_array* array, size_t width, bool of_reals, const std::string& name) {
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

StridedView arrays_of(const meshgauge_mesh& mesh) {
  const StridedView arrays{rows_of(&mesh.positions, 3, true, "positions"),
                           rows_of(&mesh.triangles, 3, false, "triangles"), mesh.positions.rows,
                           mesh.triangles.rows};
  check_limit(arrays.vertex_count, limits::kVertices, "vertices");
  check_limit(arrays.triangle_count, limits::kTriangles, "triangles");
  return arrays;
}

}  // namespace meshgauge::api
