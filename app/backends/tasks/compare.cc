#include "app/backends/tasks/compare.h"

#include "algorithms/distance/attributes.h"
#include "mesh/conventions.h"

namespace meshgauge {

namespace {

std::unique_ptr<SurfaceHandle> converted_copy(SurfaceHandle& original, const Comparison& conversion,
                                              SurfaceHandle& beside, Timeline& timeline) {
  const std::optional<FileReport> file = original.measure({Sections::none()}, timeline).file;
  HostMesh mesh = original.download(timeline);
  if (conversion.b_turn) conversion.b_turn->apply(mesh);
  if (conversion.b_scale != 1) {
    multiply_positions(mesh, conversion.b_scale);
    mesh.info.unit = beside.info().unit;
  }
  return beside.adopt_beside(std::move(mesh), file, timeline);
}

// Besides a shape. Of 3MF, only what other formats can be converted to counts.
std::vector<DifferenceKind> kinds_held_by(const Format* format, bool is_one_format) {
  using enum DifferenceKind;
  if (format == nullptr || format == &kStlFormat) return {};
  if (format == &kOffFormat)
    return is_one_format ? std::vector{kUvs, kNormals} : std::vector<DifferenceKind>();
  if (format == &kPlyFormat)
    return is_one_format ? std::vector{kUvs, kNormals, kTextures} : std::vector{kUvs, kNormals};
  if (format == &kThreeMfFormat && !is_one_format) return {kMaterials};
  if (format == &kObjFormat) return {kUvs, kNormals, kMaterials, kTextures, kNames};
  return {kUvs, kNormals, kMaterials, kTextures, kNames, kAnimation};
}

// Those that both formats can hold, and that aren't ignored.
std::vector<DifferenceKind> kinds_to_compare(const Format* a, const Format* b,
                                             const ComparisonRequest& request) {
  std::vector<DifferenceKind> kinds;
  std::ranges::set_intersection(kinds_held_by(a, a == b), kinds_held_by(b, a == b),
                                std::back_inserter(kinds));
  std::erase_if(kinds, [&](DifferenceKind kind) { return std::ranges::count(request.ignored, kind) > 0; });
  return kinds;
}

void compare_attributes(SurfaceHandle& a, SurfaceHandle& b, const ComparisonRequest& request,
                        Comparison& result, Timeline& timeline) {
  const auto format_of = [](const Report& report) {
    return report.file ? format_named(report.file->format) : nullptr;
  };
  const AttributeComparison how{
      kinds_to_compare(format_of(result.a), format_of(result.b), request),
      format_of(result.a) == format_of(result.b), result.has_same_triangles,
      only_if(result.max_distance && result.upper() <= *result.max_distance, result.upper()),
      timeline.threads};
  if (how.kinds.empty() || (!a.info().asset && !b.info().asset)) return;
  std::ranges::copy(differing_attributes(a.download(timeline), b.download(timeline), how),
                    std::back_inserter(result.differences));
  timeline.lap("attributes");
}

}  // namespace

Comparison compare_surfaces(SurfaceHandle& a, SurfaceHandle& b, const ComparisonRequest& request,
                            Timeline& timeline, const AfterComparing& then) {
  Comparison start{
      .b_scale = unit_factor(b.info(), a.info()),
      .b_turn = UpAxisTurn::between(defined_up(b.info(), request.up), defined_up(a.info(), request.up))};
  const bool needs_copy =
      typeid(a) != typeid(b) || a.device() != b.device() || start.b_scale != 1 || start.b_turn;
  const std::unique_ptr<SurfaceHandle> copy = needs_copy ? converted_copy(b, start, a, timeline) : nullptr;
  SurfaceHandle& second = copy ? *copy : b;
  start.a = a.measure({}, timeline);
  start.b = second.measure({}, timeline);
  Comparison result = a.run(CompareTask{request, second, start}, timeline);
  compare_attributes(a, second, request, result, timeline);
  if (then) then(a, second, result);
  return result;
}

Comparison compare_inputs(Backend& backend, const Input& a, const Input& b, const LoadOptions& options,
                          const ComparisonRequest& request, std::string& blamed, Timeline& timeline,
                          const AfterComparing& then) {
  const bool compares_looks =
      std::ranges::any_of(kinds_to_compare(a.format, b.format, request), [](DifferenceKind kind) {
        return kind == DifferenceKind::kMaterials || kind == DifferenceKind::kAnimation;
      });
  const auto load = [&](const Input& input) {
    blamed = input.path;
    return backend.load(input, options, Sections().needs() | (compares_looks ? needs::kColours : 0),
                        timeline);
  };
  const auto first = load(a);
  const auto second = load(b);
  return compare_surfaces(*first, *second, request, timeline, then);
}

}  // namespace meshgauge
