#include "app/operations/robot.h"

#include "cli/output_command.h"
#include "io/dependencies.h"

namespace meshgauge::cli {
namespace {

struct RobotOptions {
  OutputOptions output;
  RobotRequest request;
};

void bind(CLI::App& parser, RobotOptions& options) {
  static constexpr auto kExtensions = std::to_array<std::string_view>({"urdf"});
  options.output.bind_output(parser, kExtensions);
  options.request.bind(parser, complain);
  options.output.bind_inputs(parser);
}

Outcome fill_in(OutputTask& task, const RobotRequest& request) {
  const auto run = [&](size_t triangles, const std::function<void(Backend&)>& work) {
    constexpr uint64_t kBytesOfStlTriangle = 50;
    task.engine.run({kBytesOfStlTriangle * triangles, &kStlFormat, kCollisionNeeds, true}, 1, work);
  };
  const auto check = [&](const std::string& path) { task.check_further_output(path, path != task.output); };
  const RobotResult result =
      write_robot(task.input, task.load, request, {task.output, check}, {task.threads, run});
  task.timeline.lap("robot");
  task.output_json["files"] = Json::array();
  for (const std::string& path : result.files) {
    task.input.dependencies->note_output(path);
    task.output_json["files"].push_back(path_json(path));
  }
  Report report{.request = {Sections::none()},
                .file = FileReport{.path = task.input.path,
                                   .format = kUrdfFormat.name,
                                   .bytes = task.input.stored_bytes,
                                   .unit = 1},
                .warnings = result.warnings};
  if (task.load.timing) report.run = task.timeline;
  Json record = report_json(report);
  record["output"] = task.output_json;
  record.update(result.record);
  return outcome_of(record);
}

Status run(const RobotOptions& options) {
  write_outputs(options.output, {.extension_for = [](const std::string& /*input*/) { return "urdf"; },
                                 .work = [&](OutputTask& task) { return fill_in(task, options.request); }});
}

}  // namespace

constexpr Command kRobotCommand{
    .name = "robot",
    .arguments = "[OPTIONS] IN.urdf -o OUT.urdf",
    .summary = "Fill in a URDF's inertials and collision shapes, for MuJoCo",
    .guesses = "urdf inertia inertials mujoco",
    .note = "Its meshes are written beside OUT, and the originals stay as they are.",
    .examples = R"(
  meshgauge robot arm.urdf -o sim/arm.urdf
  meshgauge robot arm.urdf -o sim/arm.urdf --density 2700 --collision parts
  meshgauge robot arm.urdf -o sim/arm.urdf --package arm_description=../arm)",
    .declare = declare_with<RobotOptions, bind, run>};

}  // namespace meshgauge::cli
