#include <fmt/format.h>

#include "app/operations/reshape.h"
#include "cli/writing_command.h"
#include "io/text.h"

namespace meshgauge::cli {
namespace {

struct ConvertOptions {
  WritingOptions writing;
  ReshapeOptions reshape;
};

void bind(CLI::App& parser, ConvertOptions& options) {
  options.writing.bind_output(parser);
  options.reshape.bind(parser);
  options.writing.bind_inputs(parser);
}

Outcome convert(WritingTask& task, const ConvertOptions& options) {
  if (options.writing.resume && task.replaces_input && options.reshape.degrees) {
    throw Error(ErrorCode::kUsage,
                "--resume can't tell whether a file that is its own output has been rotated");
  }
  Report report;
  HostMesh mesh;
  task.with_surface([&](SurfaceHandle& surface) {
    report = surface.measure({Sections::none().add("counts")}, task.timeline);
    mesh = download_to_write(surface, task.input.format, task.timeline);
  });
  task.save.is_as_read = true;
  options.reshape.apply(mesh, task.save, task.threads);
  if (const ReshapeOptions& reshape = options.reshape; reshape.split) {
    task.write_parts({std::move(mesh), *reshape.split, reshape.merges, task.output}, report);
    return outcome_of(task.record_of(std::move(report)));
  }
  const size_t objects = greater(mesh.info.objects.runs().size(), mesh.info.groups.runs().size());
  task.write(std::move(mesh), report);
  Outcome outcome = outcome_of(task.record_of(std::move(report)));
  if (task.save.writer->format == &kObjFormat && objects > 1) {
    outcome.message +=
        fmt::format("{}: MuJoCo would read only the first of its {} objects or groups; --merge writes one\n",
                    printable(task.output), objects);
  }
  return outcome;
}

Status run(const ConvertOptions& options) {
  write_meshes(options.writing, {.splits_output = options.reshape.split.has_value(),
                                 .work = [&](WritingTask& task) { return convert(task, options); }});
}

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
  meshgauge convert scene.glb -o parts/ --output-format stl --split object
  meshgauge convert models/ -o plys/ --output-format ply --resume)",
    .declare = declare_with<ConvertOptions, bind, run>};

}  // namespace meshgauge::cli
