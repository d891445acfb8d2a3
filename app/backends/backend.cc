#include "app/backends/backend.h"

#include <fmt/format.h>

#include <algorithm>

namespace meshgauge {

void complete_unit(const Format& format, const LoadOptions& options, MeshInfo& info) {
  if (!info.unit) info.unit = format.unit;
  if (const std::optional<Unit> given = options.units.unit;
      given && info.unit && unit_of(*info.unit) != given) {
    const std::optional<Unit> stated = unit_of(*info.unit);
    info.warnings.add(
        {"unit_overridden", fmt::format("the file is in {}, but --unit takes it as {}; --default-unit "
                                        "applies only to files that have none",
                                        stated ? name_of(*stated) : "another unit", name_of(*given))});
  }
  if (!info.unit && options.default_unit) info.unit = metres_in(*options.default_unit);
}

void refuse_warnings(const std::vector<Warning>& warnings) {
  if (warnings.empty()) return;
  throw Error(ErrorCode::kStrict,
              warnings[0].message + " (warning " + warnings[0].code + ", an error under --strict)",
              warnings[0].line);
}

Needs needs_of(const PointRequest& request) {
  return (request.needs_solid() ? needs::kShape : 0) |
         (request.has(PointField::kColor) ? needs::kColours : 0);
}

Needs needs_of(const PictureRequest& request) {
  if (request.show == RenderMode::kShaded) return needs::kColours;
  return request.show == RenderMode::kNormals ? 0 : needs::kShape | needs::kShells;
}

Report Backend::measure(const Input& input, const LoadOptions& options, const Request& request,
                        Timeline& timeline) {
  Report report = load(input, options, request.sections.needs(), timeline)->measure(request, timeline);
  if (options.strict) refuse_warnings(report.warnings);
  return report;
}

Comparison Backend::compare(const Input& a, const Input& b, const LoadOptions& options,
                            const ComparisonRequest& request, std::string& blamed, Timeline& timeline,
                            const SurfaceHandle::AfterComparing& then) {
  const auto load_one = [&](const Input& input) {
    blamed = input.path;
    return load(input, options, Sections().needs(), timeline);
  };
  const auto first = load_one(a);
  const auto second = load_one(b);
  return first->compare(*second, request, timeline, then);
}

Report Backend::tabulate(const Input& input, const LoadOptions& options, const TableRequest& request,
                         TableSink& sink, Timeline& timeline) {
  Needs needed = request.in_file_order ? needs::kWeldedNumbers : 0;
  if (std::ranges::count(request.fields, ArrayField::kTriangleDefects) > 0) needed |= needs::kUvsAndNormals;
  if (request.with_mesh) needed |= needs::kAllThatIsWritten;
  const auto surface = load(input, options, needed, timeline);
  Report report = surface->measure({Sections::none().add("counts")}, timeline);
  for (const Warning& warning : surface->tabulate(request, sink, timeline).sorted())
    report.warnings.push_back(warning);
  if (options.strict) refuse_warnings(report.warnings);
  return report;
}

}  // namespace meshgauge
