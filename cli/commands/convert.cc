#include "cli/writing_command.h"

namespace meshgauge::cli {
namespace {

void bind(CLI::App& parser, WritingOptions& options) {
  options.bind_output(parser);
  options.bind_inputs(parser);
}

Outcome convert(WritingTask& task) {
  Report report;
  HostMesh mesh;
  task.with_surface([&](SurfaceHandle& surface) {
    report = surface.measure({Sections::none().add("counts")}, task.timeline);
    mesh = download_to_write(surface, task.input.format, task.timeline);
  });
  task.write(std::move(mesh), report);
  return outcome_of(task.record_of(std::move(report)));
}

Status run(const WritingOptions& options) { write_meshes(options, {.work = convert}); }

}  // namespace

constexpr Command kConvertCommand{
    .name = "convert",
    .arguments = "[OPTIONS] PATH... -o OUT",
    .summary = "Write meshes in another format",
    .guesses = "save transcode",
    .note = "It keeps all that both formats hold. The warning 'dropped' lists the rest.",
    .examples = R"(
  meshgauge convert part.obj -o part.3mf --unit mm
  meshgauge convert robot.dae -o robot.stl --to mm
  meshgauge convert models/ -o plys/ --output-format ply --resume)",
    .declare = declare_with<WritingOptions, bind, run>};

}  // namespace meshgauge::cli
