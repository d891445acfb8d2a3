#include "app/backends/backend.h"

#include <fmt/format.h>

#include "app/backends/links.h"
#include "app/backends/tasks/measure.h"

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

Report SurfaceHandle::measure(const Request& request, Timeline& timeline) {
  return run(MeasureTask{request}, timeline);
}

Report Backend::measure(const Input& input, const LoadOptions& options, const Request& request,
                        Timeline& timeline) {
  Report report = load(input, options.for_request(request), request.sections.needs(), timeline)
                      ->measure(request, timeline);
  if (request.judges_links) report.links = measure_links(*this, input, options, request);
  if (options.strict) refuse_warnings(report.warnings);
  return report;
}

}  // namespace meshgauge
