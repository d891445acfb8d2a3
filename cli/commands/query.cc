#include <fmt/format.h>

#include "cli/point_command.h"
#include "io/formats/points/points.h"

namespace meshgauge::cli {
namespace {

struct QueryOptions {
  PointCommandOptions command;
  std::string mesh;
  std::string points;
};

void bind(CLI::App& parser, QueryOptions& options) {
  parser.add_option("MESH", options.mesh, "A mesh, or - for standard input")->required();
  parser
      .add_option("POINTS", options.points,
                  "An .npy of the shape (N, 3), a CSV with x, y and z, or a point cloud")
      ->required();
  options.command.files.bind_output(parser, std::span(kPointExtensions).first(3));
  bind_query_options(parser, options.command.request);
  options.command.files.mesh.bind(parser);
}

// All of them, in the file's order. Any name but a mesh's may be a pipe's, so there the content decides.
HostMesh read_points(const std::string& path, unsigned threads, std::optional<double>& unit) {
  Input input = open_input(path, {.format = format_of_name(path) == nullptr ? &kPointListFormat : nullptr});
  if (input.format == &kPointListFormat) {
    if (!holds_mesh(input)) return {read_point_list(input, &unit)};
    input = identify(input.source, path);
  }
  Timeline timeline;
  HostMesh cloud = make_cpu_backend(threads)->load(input, {.weld = false}, 0, timeline)->download(timeline);
  for (const Warning& warning : cloud.info.warnings.sorted()) {
    if (warning.code == "missing_points") {
      throw Error(ErrorCode::kBadNumber, fmt::format("{} of the points are NaN or infinite", warning.count));
    }
  }
  return {.positions = std::move(cloud.positions),
          .info = {.unit = cloud.info.unit, .up = cloud.info.up, .is_up_defined = cloud.info.is_up_defined}};
}

Status run(const QueryOptions& options) {
  if (options.mesh == "-" && options.points == "-")
    throw Error(ErrorCode::kUsage, "standard input can be read only once");
  PointCommandOptions command = options.command;
  command.files.selection.paths = {options.mesh};
  command.files.common_input = {options.points, "the points"};
  Outputs outputs;
  outputs.add("output", "-");
  outputs.add("output", command.files.output);
  outputs.protect(options.points, "the points");
  HostMesh points;
  try {
    points = read_points(options.points, command.files.mesh.device.threads, command.unit_of_points);
  } catch (...) {
    return report_failure(options.points, current_error());
  }
  command.request.count = points.positions.size();
  command.request.given = {reinterpret_cast<char*>(points.positions.data()), sizeof(Vec3), true};
  command.points = &points;
  return write_points(command);
}

}  // namespace

constexpr Command kQueryCommand{
    .name = "query",
    .arguments = "[OPTIONS] MESH POINTS -o OUT",
    .summary = "Write distances, and inside or outside, for given points",
    .guesses = "sdf contains closest nearest",
    .note = "The output has only the fields, with a row for each point.\nSigns are those of the solid.",
    .examples = R"(
  meshgauge query part.stl points.npy -o sdf.npy
  meshgauge query model.obj scan.ply --field distance,closest -o deviations.csv)",
    .declare = declare_with<QueryOptions, bind, run>};

}  // namespace meshgauge::cli
