#include "app/operations/points.h"
#include "app/operations/views.h"
#include "cli/output_command.h"
#include "io/bytes/output_file.h"
#include "io/dependencies.h"

namespace meshgauge::cli {
namespace {

struct RenderOptions {
  OutputOptions files;
  RenderRequest request;
};

void bind(CLI::App& parser, RenderOptions& options) {
  static constexpr auto kExtensions = std::to_array<std::string_view>({"png"});
  options.files.bind_output(parser, kExtensions);
  options.request.bind(parser);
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

Outcome write_views(OutputTask& task, const RenderRequest& request) {
  const ViewFolder folder(std::filesystem::path(task.output).parent_path(), request.views);
  const std::vector<std::string> paths = folder.paths();
  Report report;
  ViewsResult result;
  task.with_surface([&](SurfaceHandle& surface) {
    report = surface.measure({Sections::none().add("counts")}, task.timeline);
    if (task.load.strict) refuse_warnings(report.warnings);
    for (const std::string& path : paths) task.check_further_output(path, false);
    folder.begin();
    const ViewSink sink = [&](size_t number, const View& view) { folder.write(number, view); };
    result = surface.run(ViewsTask{request.views, sink}, task.timeline);
  });
  std::ranges::copy(result.warnings.sorted(), std::back_inserter(report.warnings));
  if (task.load.strict) refuse_warnings(report.warnings);
  folder.finish(result);
  for (const std::string& path : paths) task.input.dependencies->note_output(path);
  Json record = task.record_of(std::move(report));
  record["output"].update(
      {{"views", request.views.count}, {"width", request.views.width}, {"height", request.views.height}});
  record["up"] = kUpAxisNames.at(static_cast<size_t>(result.up));
  record.update(facts_json(PointResult{.transform = result.transform}));
  return outcome_of(record);
}

[[noreturn]] void run_views(OutputOptions files, const RenderRequest& request) {
  if (request.cameras_path) {
    const std::vector<PinholeCamera>& cameras = request.views.cameras;
    files.common_input = {
        *request.cameras_path, "the file of the cameras",
        checksum_of({reinterpret_cast<const char*>(cameras.data()), std::span(cameras).size_bytes()},
                    request.views.pixels())};
  }
  write_outputs(files, {.needs = needs::kColours,
                        .points = request.views.size_in_points(),
                        .point_seconds = request.views.seconds_of_one_core(),
                        .index_file = kTransformsFile,
                        .work = [&](OutputTask& task) { return write_views(task, request); }});
}

Status run(const RenderOptions& options) {
  if (options.request.wants_views()) run_views(options.files, options.request);
  const PictureRequest& request = options.request.picture;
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
                                 .summary = "Render a picture of a mesh or its defects, or posed views",
                                 .guesses = "draw picture image screenshot thumbnail view png",
                                 .note = "It needs no display. Back faces are striped.",
                                 .examples = R"(
  meshgauge render part.stl -o part.png
  meshgauge render part.stl --show defects --view sheet -o defects.png
  meshgauge render part.stl --show thickness --min-wall 1.2 -o walls.png
  meshgauge render models/ --size 256x256 -o thumbnails/ --resume
  meshgauge render models/ --views 150 --maps depth,normal,mask -o views/)",
                                 .declare = declare_with<RenderOptions, bind, run>};

}  // namespace meshgauge::cli
