#include "cli/point_command.h"

#include <fmt/format.h>

#include "app/backends/tasks/points.h"
#include "cli/point_files.h"
#include "mesh/conventions.h"

namespace meshgauge::cli {
namespace {

void refuse_other_unit(std::optional<double> of_points, std::optional<double> of_mesh) {
  if (!of_points || !of_mesh || fabs(*of_points / *of_mesh - 1) < 1e-6) return;
  const auto name = [](double metres) {
    const std::optional<Unit> unit = unit_of(metres);
    return unit ? std::string(name_of(*unit)) : fmt::format("units of {} m", metres);
  };
  throw Error(ErrorCode::kUsage,
              fmt::format("the points are in {}, but the mesh is in {}; {}", name(*of_points), name(*of_mesh),
                          unit_of(*of_points) ? "give --to " + name(*of_points) : "convert the points"));
}

// In the unit and up axis of the mesh.
void convert_for(const MeshInfo& mesh, HostMesh& points) {
  const double scale = unit_factor(points.info, mesh);
  const auto turn =
      UpAxisTurn::between(defined_up(points.info, std::nullopt), defined_up(mesh, std::nullopt));
  if (turn) turn->apply(points);
  if (scale != 1) multiply_positions(points, scale);
  // A job that a GPU fails runs again.
  points.info = {};
}

Outcome write_one(OutputTask& task, const PointCommandOptions& options) {
  PointRequest request = options.request;
  request.is_one_matrix = task.extension != "npz";
  if (is_table(task.extension)) request.reals = NumberType::kFloat64;
  PieceFile out(task.output, task.threads);
  const std::unique_ptr<PointFile> file = make_point_file(task.extension, out, request);
  Report report;
  PointResult result;
  task.with_surface([&](SurfaceHandle& surface) {
    report = surface.measure({Sections::none().add("counts")}, task.timeline);
    refuse_other_unit(options.unit_of_points, report.file->unit);
    if (options.points != nullptr && !request.normalizing) convert_for(surface.info(), *options.points);
    result = surface.run(PointsTask{request, *file}, task.timeline);
  });
  std::ranges::copy(result.warnings.sorted(), std::back_inserter(report.warnings));
  if (task.load.strict) refuse_warnings(report.warnings);
  file->commit(result);
  task.timeline.lap("write");

  Json record = task.record_of(std::move(report));
  for (const Column& column : request.columns()) record["output"]["columns"].push_back(column.name);
  file->describe(record["output"]);
  record.update(facts_json(result));
  return outcome_of(record);
}

}  // namespace

Status write_points(const PointCommandOptions& options) {
  const PointRequest& request = options.request;
  if (request.reals == NumberType::kFloat32 &&
      is_table(options.files.extension.value_or(extension_of(options.files.output)))) {
    throw Error(ErrorCode::kUsage, "--dtype applies only to .npy and .npz");
  }
  write_outputs(options.files, {.needs = needs_of(request),
                                .points = request.rows(),
                                .point_seconds = request.seconds_of_one_core(),
                                .allows_multi_mesh = true,
                                .extension_for = [](const std::string&) { return "npz"; },
                                .work = [&](OutputTask& task) { return write_one(task, options); }});
}

}  // namespace meshgauge::cli
