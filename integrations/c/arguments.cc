#include "integrations/c/arguments.h"

#include <fmt/ranges.h>

#include <ranges>

#include "app/backends/option_text.h"
#include "io/text.h"

namespace meshgauge::api {
namespace {

template <class Enum>
std::optional<Enum> choice_of(const char* text, std::span<const std::string_view> names) {
  if (text == nullptr) return std::nullopt;
  const std::optional<Enum> choice = enumerator_named<Enum>(names, text);
  require(choice.has_value(), fmt::format("{} is not one of {}", quote(text), fmt::join(names, ", ")));
  return choice;
}

std::optional<double> positive_or_unset(double value, const std::string& name) {
  require(value >= 0 && is_finite(value), name + " must be a number above 0");
  return only_if(value > 0, value);
}

Length length_of(const char* text) {
  const std::optional<Length> length = read_length(text);
  require(length.has_value(), quote(text) + " is not a length or a percentage");
  return *length;
}

void add_shape_options(const meshgauge_options& options, Request& request) {
  ShapeOptions& shape = request.shape;
  if (options.gap != nullptr) shape.solid.gap = length_of(options.gap);
  if (options.accuracy != nullptr) {
    shape.solid.accuracy = read_share(options.accuracy);
    require(shape.solid.accuracy.has_value(),
            quote(options.accuracy) + " is not a share such as 0.001 or 0.1%");
  }
  shape.density = positive_or_unset(options.density, "density");
  shape.mass = positive_or_unset(options.mass, "mass");
  require(!shape.density || !shape.mass, "density and mass exclude each other");
  if (options.gap != nullptr || shape.solid.accuracy || shape.density || shape.mass)
    request.sections.add("solid");

  shape.min_wall = positive_or_unset(options.min_wall, "min_wall");
  if (shape.min_wall) request.sections.add("thickness");

  shape.up = choice_of<UpAxis>(options.up, kUpAxisNames).value_or(shape.up);
  shape.overhang_degrees =
      positive_or_unset(options.overhang_angle, "overhang_angle").value_or(shape.overhang_degrees);
  require(shape.overhang_degrees <= 90, "overhang_angle must be at most 90");
  if (options.up != nullptr || options.overhang_angle > 0) request.sections.add("overhang");
}

}  // namespace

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
  add_shape_options(options, request);
  if (const auto unit = choice_of<Unit>(options.unit, kUnitNames)) request.unit = metres_in(*unit);
  return request;
}

LoadOptions load_options_of(const meshgauge_options& options) {
  LoadOptions load{.strict = options.strict != 0};
  if (options.asset_root != nullptr) load.asset_root = options.asset_root;
  if (options.weld != 0) load.weld = options.weld > 0;
  load.units = {choice_of<Unit>(options.unit, kUnitNames), choice_of<Unit>(options.to, kUnitNames),
                positive_or_unset(options.scale, "scale").value_or(1)};
  return load;
}

DeviceOptions device_options_of(const meshgauge_options& options) {
  DeviceOptions device{.threads = options.threads};
  require(options.device == nullptr || read_device(options.device, device),
          "device must be auto, cpu, gpu or gpu:N");
  return device;
}

ComparisonRequest request_of(const meshgauge_diff_options& options) {
  ComparisonRequest request;
  if (options.accuracy != nullptr) request.accuracy = length_of(options.accuracy);
  if (options.max_distance != nullptr) request.max_distance = length_of(options.max_distance);
  request.up = choice_of<UpAxis>(options.up, kUpAxisNames);
  request.freedom = {choice_of<Motion>(options.align, kMotionNames).value_or(Motion::kInPlace),
                     options.mirror != 0};
  request.is_one_way = options.one_way != 0;
  for (const auto name :
       std::views::split(std::string_view(options.ignore == nullptr ? "" : options.ignore), ',')) {
    const std::string kind(name.begin(), name.end());
    request.ignored.push_back(choice_of<DifferenceKind>(kind.c_str(), kDifferenceKindNames).value());
  }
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
