#include "app/operations/compare.h"

#include "app/backends/tasks/compare.h"

namespace meshgauge {

void bind_freedom(CLI::App& parser, Freedom& freedom, const std::string& help) {
  with_value(parser.add_option("--align", freedom.motion, help), enumerator_of(kMotionNames));
  parser.add_flag("--mirror", freedom.may_mirror, "Let --align also take a mirror image");
}

void check_freedom(const Freedom& freedom) {
  if (freedom.may_mirror && freedom.motion == Motion::kInPlace)
    throw Error(ErrorCode::kUsage, "--mirror needs --align rigid or --align similar");
}

void bind_comparison(CLI::App& parser, ComparisonRequest& request) {
  add_length(
      parser, "--max-distance", request.max_distance,
      "Pass if the surfaces are at most this far apart. Default: only if identical, or 0.01% with --align");
  bind_freedom(parser, request.freedom,
               "First move B onto A, from any pose; similar also scales it. Default: none");
  add_length(parser, "--accuracy", request.accuracy, "How close the two bounds must come. Default: 0.01%");
  parser.add_flag("--one-way", request.is_one_way,
                  "Only how far A strays from B, as for a scan that covers part of its model");
  repeatable(parser.add_option("--ignore", request.ignored, "Pass in spite of these kinds of difference"),
             "A,B")
      ->delimiter(',')
      ->transform(enumerator_of(kDifferenceKindNames));
}

Comparison compare_meshes(const LoadedMesh& a, const LoadedMesh& b, const ComparisonRequest& request) {
  check_freedom(request.freedom);
  Timeline timeline;
  return compare_surfaces(*a.surface(), *b.surface(), request, timeline);
}

}  // namespace meshgauge
