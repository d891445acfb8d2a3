#include "engine/backend.h"

#include <algorithm>

namespace meshgauge {

void SurfaceHandle::require_triangles_to_compare() const {
  if (triangle_count() == 0) {
    throw Error(ErrorCode::kEmpty, "the mesh has no triangles, so there is no surface to compare");
  }
}

Report Backend::measure(const Input& input, const LoadOptions& options, const Request& request,
                        Timeline& timeline) {
  return load(input, options, request.sections.needs(), timeline)->measure(request, timeline);
}

Comparison Backend::compare(const Input& a, const Input& b, const LoadOptions& options,
                            const ComparisonRequest& request, std::string& blamed, Timeline& timeline) {
  const auto load_one = [&](const Input& input) {
    blamed = input.path;
    auto surface = load(input, options, Sections().needs(), timeline);
    surface->require_triangles_to_compare();
    return surface;
  };
  const auto first = load_one(a);
  return first->compare(*load_one(b), request, timeline);
}

Report Backend::tabulate(const Input& input, const LoadOptions& options, const TableRequest& request,
                         TableSink& sink, Timeline& timeline) {
  Needs needed = request.in_file_order ? needs::kWeldedNumbers : 0;
  if (std::ranges::count(request.fields, ArrayField::kTriangleDefects) > 0) needed |= needs::kUvsAndNormals;
  const auto surface = load(input, options, needed, timeline);
  Report report = surface->measure({Sections::none().add("counts")}, timeline);
  surface->tabulate(request, sink, timeline);
  return report;
}

}  // namespace meshgauge
