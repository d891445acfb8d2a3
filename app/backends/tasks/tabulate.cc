#include "app/backends/tasks/tabulate.h"

#include <algorithm>

namespace meshgauge {

Report tabulate_input(Backend& backend, const Input& input, const LoadOptions& options,
                      const TableRequest& request, TableSink& sink, Timeline& timeline) {
  Needs needed = request.in_file_order ? needs::kWeldedNumbers : 0;
  if (std::ranges::count(request.fields, ArrayField::kTriangleDefects) > 0) needed |= needs::kUvsAndNormals;
  if (request.with_mesh) needed |= needs::kAllThatIsWritten;
  const auto surface = backend.load(input, options, needed, timeline);
  Report report = surface->measure({Sections::none().add("counts")}, timeline);
  for (const Warning& warning : surface->run(TabulateTask{request, sink}, timeline).sorted())
    report.warnings.push_back(warning);
  if (options.strict) refuse_warnings(report.warnings);
  return report;
}

}  // namespace meshgauge
