#include "app/backends/tasks/compare.h"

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
  if (then) then(a, second, result);
  return result;
}

Comparison compare_inputs(Backend& backend, const Input& a, const Input& b, const LoadOptions& options,
                          const ComparisonRequest& request, std::string& blamed, Timeline& timeline,
                          const AfterComparing& then) {
  const auto load = [&](const Input& input) {
    blamed = input.path;
    return backend.load(input, options, Sections().needs(), timeline);
  };
  const auto first = load(a);
  const auto second = load(b);
  return compare_surfaces(*first, *second, request, timeline, then);
}

}  // namespace meshgauge
