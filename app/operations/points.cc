#include "app/operations/points.h"

#include <fmt/ranges.h>

#include "app/backends/tasks/points.h"
#include "app/options/shape_options.h"
#include "io/text.h"
#include "io/wording.h"

namespace meshgauge {
namespace {

std::string refuse_unknown_field(const std::string& name) {
  return std::ranges::count(kAskedFieldNames, name) > 0 ? "" : unknown_name("field", name, kAskedFieldNames);
}

void check_that_all_apply(const CLI::App& parser, const PointRequest& request) {
  using enum PointSource;
  refuse_unless(request.source == kNear, parser, "--sigma", "--space near");
  refuse_unless(request.source == kBox || request.source == kGrid, parser, "--padding", "--space box");
  refuse_unless(request.source == kSurface || request.source == kNear, parser, "--weight",
                "--space surface or near");
  refuse_unless(request.source == kEdges, parser, "--angle", "--space edges");
  refuse_unless(request.starts_on_surface(), parser, "--outer", "--space surface, near or edges");
  refuse_unless(request.needs_solid(), parser, "--gap",
                "the fields sdf, inside and winding, and to --space inside and --outer");
  if (request.has(PointField::kSurface) && request.source != kGrid)
    throw Error(ErrorCode::kUsage, "the field surface is about cells, so only a grid has it");
  if (request.sharp_degrees >= 180) throw Error(ErrorCode::kUsage, "--angle must be under 180 degrees");
  if (request.method == SampleMethod::kFarthest && request.count > PointRequest::kMaxFarthest) {
    throw Error(ErrorCode::kUsage,
                "--method farthest takes at most " + with_thousands(PointRequest::kMaxFarthest) + " points");
  }
}

void bind_common(CLI::App& parser, PointRequest& request, std::string_view by_default) {
  const auto take_fields = [&request](const std::vector<std::string>& names) {
    request.fields.clear();
    for (const std::string& name : names)
      request.fields.push_back(*enumerator_named<PointField>(kAskedFieldNames, name));
  };
  const auto offered =
      kAskedFieldNames.first(kAskedFieldNames.size() - (request.source == PointSource::kGrid ? 0 : 1));
  const std::string help =
      fmt::format("What to find for each point: {}{}", fmt::join(offered, ", "), by_default);
  repeatable(parser.add_option_function<std::vector<std::string>>("--field", take_fields, help), "F")
      ->check(refuse_unknown_field, one_of(offered).get_description())
      ->delimiter(',');
  with_value(parser.add_option("--normalize", request.normalizing,
                               "Centre the surface, and scale it into [-0.5, 0.5]^3 or the unit ball. "
                               "Lengths and points are then in those coordinates"),
             enumerator_of(kNormalizingNames));
  with_value(parser.add_option("--dtype", request.reals, "Of the reals in .npy and .npz. Default: float64"),
             enumerator_of(std::span(kNumberTypeNames).first(2)));
  bind_gap(parser, request.gap);
  parser.parse_complete_callback([&parser, &request] { check_that_all_apply(parser, request); });
}

}  // namespace

void bind_sample_options(CLI::App& parser, PointRequest& request) {
  with_value(parser.add_option("-n,--count", request.count, "How many points"),
             whole_number(0, PointRequest::kMaxSamples), "N")
      ->required();
  with_value(
      parser.add_option("--seed", request.seed, "The same seed gives the same points anywhere. Default: 0"),
      whole_number(0, UINT64_MAX), "N");
  with_value(
      parser.add_option("--space", request.source,
                        "On the surface (default), near it, in its box, in the solid, or on its sharp edges"),
      enumerator_of(kSampleSpaceNames));
  with_value(parser.add_option("--angle", request.sharp_degrees,
                               "An edge is sharp if its faces bend by more than this. Default: 30"),
             non_negative_number(), "DEGREES");
  parser.add_flag("--outer", request.is_outer_only, "Leave out the surface that is buried in the solid");
  add_length(parser, "--sigma", request.sigma,
             "How far 'near' is along each axis: a length, or a percentage of the diagonal. Default: 1%");
  add_length(parser, "--padding", request.padding, "Grow the box by this on every side. Default: 0");
  with_value(parser.add_option("--weight", request.weight,
                               "Uniform by area (default), or by the power of emitting materials"),
             enumerator_of(kSampleWeightNames));
  with_value(parser.add_option("--method", request.method,
                               "Independent points (default), or each the farthest from those before"),
             enumerator_of(kSampleMethodNames));
  bind_common(parser, request, "");
}

void bind_query_options(CLI::App& parser, PointRequest& request) {
  request = {.source = PointSource::kGiven, .fields = {PointField::kSdf}};
  bind_common(parser, request, ". Default: sdf");
}

void bind_grid_options(CLI::App& parser, PointRequest& request) {
  request = {.source = PointSource::kGrid, .fields = {PointField::kSdf}};
  with_value(parser.add_option("-n,--count", request.count, "Cells along each side"),
             whole_number(1, PointRequest::kMaxGridCells), "N")
      ->required();
  add_length(parser, "--padding", request.padding,
             "Grow the cube by this on every side: a length, or a percentage of the diagonal. Default: 5% of "
             "its side");
  bind_common(parser, request, ". Default: sdf");
}

PointResult evaluate_points(const LoadedMesh& mesh, const PointRequest& request, PointSink& sink) {
  Timeline timeline;
  PointResult result = mesh.surface()->run(PointsTask{request, sink}, timeline);
  mesh.refuse_if_strict(result.warnings.sorted());
  return result;
}

Json facts_json(const PointResult& result) {
  return json_object([&](FieldSink& out) {
    if (const std::optional<PointResult::Transform>& transform = result.transform) {
      out.group({"transform"}, [&] {
        out.add({"center"}, transform->center);
        out.add({"scale"}, transform->scale);
      });
    }
    if (result.grid) {
      out.add({"origin"}, result.grid->origin);
      out.add({"spacing"}, Vec3{1, 1, 1} * result.grid->spacing);
    }
    if (result.is_closed) out.add({"closed"}, *result.is_closed);
  });
}

}  // namespace meshgauge
