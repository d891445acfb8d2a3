#include "app/operations/render.h"

#include "app/backends/tasks/render.h"
#include "cli/output_command.h"
#include "io/bytes/output_file.h"

namespace meshgauge::cli {
namespace {

struct RenderOptions {
  OutputOptions files;
  PictureRequest request;
};

void bind(CLI::App& parser, RenderOptions& options) {
  static constexpr auto kExtensions = std::to_array<std::string_view>({"png"});
  options.files.bind_output(parser, kExtensions);
  bind_picture(parser, options.request);
  options.files.bind_inputs(parser);
}

Outcome render(OutputTask& task, const PictureRequest& request) {
  OutputFile file(task.output);
  Report report;
  Picture picture;
  task.with_surface([&](SurfaceHandle& surface) {
    report = surface.measure({Sections::none().add("counts")}, task.timeline);
    picture = surface.run(RenderTask{request}, task.timeline);
  });
  std::ranges::copy(picture.warnings.sorted(), std::back_inserter(report.warnings));
  if (task.load.strict) refuse_warnings(report.warnings);
  file.write(png_of(picture));
  file.commit();
  task.timeline.lap("write");
  Json record = task.record_of(std::move(report));
  record["output"].update({{"width", picture.width}, {"height", picture.height}});
  record.update(facts_json(picture));
  return outcome_of(record);
}

Status run(const RenderOptions& options) {
  const PictureRequest& request = options.request;
  write_outputs(options.files, {.needs = needs_of(request),
                                .points = request.size_in_points(),
                                .point_seconds = request.seconds_of_one_core(),
                                .allows_multi_mesh = true,
                                .takes_point_lists = true,
                                .extension_for = [](const std::string&) { return "png"; },
                                .work = [&](OutputTask& task) { return render(task, request); }});
}

}  // namespace

constexpr Command kRenderCommand{.name = "render",
                                 .arguments = "[OPTIONS] PATH... -o OUT",
                                 .summary = "Render a picture of a mesh, or of its defects",
                                 .guesses = "draw picture image screenshot thumbnail view png",
                                 .note = "It needs no display. Back faces are striped.",
                                 .examples = R"(
  meshgauge render part.stl -o part.png
  meshgauge render part.stl --show defects --view sheet -o defects.png
  meshgauge render part.stl --show thickness --min-wall 1.2 -o walls.png
  meshgauge render models/ --size 256x256 -o thumbnails/ --resume)",
                                 .declare = declare_with<RenderOptions, bind, run>};

}  // namespace meshgauge::cli
