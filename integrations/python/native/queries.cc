// The operations that answer with a record, or change a mesh.
#include <filesystem>

#include "app/batch/side_file_search.h"
#include "cli/batch_options.h"
#include "cli/diff_options.h"
#include "cli/picture_options.h"
#include "cli/picture_output.h"
#include "cli/repair_in_place.h"
#include "cli/repair_pipeline.h"
#include "cli/shape_options.h"
#include "cli/use_options.h"
#include "cli/writing_command.h"
#include "integrations/python/native/held_mesh.h"
#include "io/text.h"
#include "io/write/original.h"
#include "report/comparison.h"
#include "report/inspection/inspection.h"

namespace meshgauge::python {
namespace {

// It counts only for a mesh that has none.
void bind_unit(CLI::App& parser, Request& request) {
  cli::with_value(
      parser.add_option_function<Unit>("--unit", [&request](Unit unit) { request.unit = metres_in(unit); }),
      cli::enumerator_of(kUnitNames));
}

Report measure_held(const HeldMesh& mesh, const Request& request) {
  Timeline timeline;
  Report report = mesh.guarded_surface()->measure(request, timeline);
  if (mesh.provenance.load.strict) refuse_warnings(report.warnings);
  return report;
}

// The file has more than the mesh does, such as its author's remarks. It may be gone by now.
Input input_of(const Provenance& provenance) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(provenance.path, ignored)) return {};
  return open_mesh_or_points(provenance.path, provenance.load);
}

void protect_side_files_from(const std::string& output, const Provenance& provenance) {
  std::error_code missing;
  const uint64_t bytes = std::filesystem::file_size(provenance.path, missing);
  if (!missing) SideFileGuard({{provenance.path, bytes}}, provenance.load).protect_from(output);
}

SaveOptions save_options_for(const std::string& path, const cli::FormOptions& form,
                             const Provenance& provenance, const Input& input) {
  const MeshWriter* writer = writer_for(cli::extension_of(path));
  if (writer == nullptr)
    throw Error(ErrorCode::kUsage, quote(path) + " must end in " + cli::list_of(written_extensions()));
  Outputs outputs;
  outputs.add("output", path);
  return form.for_file(*writer, input, provenance.load,
                       input.format != nullptr && outputs.replaces(provenance.path));
}

}  // namespace

void add_warnings(const std::vector<Warning>& warnings, Json& facts) {
  facts.update(json_object([&](FieldSink& out) { describe_warnings(warnings, out); }));
  Json& notices = facts["notices"] = Json::array();
  for (const Warning& warning : warnings) {
    if (cli::is_warning_of_loss(warning.code)) notices.push_back(warning.message);
  }
}

Reply measure(const Call& call) {
  cli::ReportOptions options;
  call.parse([&](CLI::App& parser) {
    options.bind(parser);
    parser.remove_option(parser.get_option("--where"));
    bind_unit(parser, options.request);
  });
  Reply reply;
  reply.json = json_text(measure_held(call.held_at<HeldMesh>(0), options.request));
  return reply;
}

Reply inspect(const Call& call) {
  const HeldMesh& mesh = call.held_at<HeldMesh>(0);
  IntendedUse use = cli::as_read_with({}, mesh.provenance.load);
  Request request{*read_sections("all", SectionsOption::kWith)};
  call.parse([&](CLI::App& parser) {
    cli::bind_use(parser, use);
    cli::bind_section_options(parser, request);
    bind_unit(parser, request);
  });
  Report report = measure_held(mesh, request);
  // The findings' commands need a file to name.
  if (!report.file) report.file = FileReport{.path = "-", .format = kObjFormat.name, .unit = request.unit};
  return inspection_json(report_json(report), use);
}

Reply compare(const Call& call) {
  ComparisonRequest request;
  call.parse([&](CLI::App& parser) {
    cli::bind_comparison(parser, request);
    cli::with_value(parser.add_option("--up", request.up), cli::enumerator_of(kUpAxisNames));
  });
  Timeline timeline;
  const ScratchGuard other = call.held_at<HeldMesh>(1).guarded_surface();
  return comparison_json(call.held_at<HeldMesh>(0).guarded_surface()->compare(*other, request, timeline, {}),
                         nullptr);
}

Reply draw(const Call& call) {
  struct HeldPicture final : Held {
    Picture picture;
  };
  PictureRequest request;
  std::optional<std::string> path;
  call.parse([&](CLI::App& parser) {
    cli::bind_picture(parser, request);
    parser.add_option("PATH", path);
  });
  if (path && cli::extension_of(*path) != "png")
    throw Error(ErrorCode::kUsage, quote(*path) + " must end in .png");
  auto held = std::make_unique<HeldPicture>();
  Timeline timeline;
  const HeldMesh& mesh = call.held_at<HeldMesh>(0);
  const Picture& picture = held->picture = mesh.guarded_surface()->draw(request, nullptr, timeline);
  if (mesh.provenance.load.strict) refuse_warnings(picture.warnings.sorted());
  if (path) {
    protect_side_files_from(*path, mesh.provenance);
    OutputFile file(*path);
    file.write(cli::png_of(picture));
    file.commit();
  }
  Json facts = Json::object();
  add_warnings(picture.warnings.sorted(), facts);
  facts["pixels"] = {reinterpret_cast<uintptr_t>(picture.pixels.data()), picture.pixels.size()};
  facts["width"] = picture.width;
  return {facts, std::move(held)};
}

Reply mend(const Call& call) {
  cli::RepairPipelineOptions options;
  cli::FormOptions form;
  std::optional<std::string> destination;
  call.parse([&](CLI::App& parser) {
    options.bind(parser);
    form.bind(parser);
    parser.add_option("PATH", destination);
  });
  const HeldMesh& mesh = call.held_at<HeldMesh>(0);
  Provenance provenance = mesh.provenance;
  if (destination) options.suit(save_options_for(*destination, form, provenance, input_of(provenance)));
  Timeline timeline;
  cli::RepairPipeline pipeline(options);
  pipeline.take_from(*mesh.guarded_surface(), provenance.format, timeline);
  HostMesh repaired = pipeline.finish(provenance.threads, timeline);
  provenance.was_repaired = true;
  provenance.gone |= pipeline.gone;
  std::ranges::copy(pipeline.losses(), std::back_inserter(provenance.losses));
  std::ranges::copy(losses_by_warnings(repaired.info), std::back_inserter(provenance.losses));
  repaired.info.warnings = {};
  Json facts{{"record", pipeline.facts_json()}};
  add_warnings(pipeline.report.warnings, facts);
  return reply_with(
      open_backend(mesh.gpu(), provenance.threads)->adopt(std::move(repaired), kAnyQuestion, timeline),
      provenance, facts);
}

Reply save(const Call& call) {
  cli::FormOptions form;
  std::string path;
  call.parse([&](CLI::App& parser) {
    form.bind(parser);
    parser.add_option("PATH", path);
  });
  const HeldMesh& mesh = call.held_at<HeldMesh>(0);
  const Provenance& provenance = mesh.provenance;
  const Input input = input_of(provenance);
  const SaveOptions options = save_options_for(path, form, provenance, input);
  if (options.replaces_input) {
    refuse_to_replace(input, cli::losses_by_reader(provenance.load));
    refuse_to_replace(input, provenance.losses);
  }
  if (!options.replaces_input && provenance.format == &kGltfFormat) protect_side_files_from(path, provenance);
  MeshFile file(path, options, provenance.threads);
  Timeline timeline;
  const std::vector<Warning> warnings = file.write(
      cli::download_to_write(*mesh.guarded_surface(), provenance.format, timeline), input, provenance.gone);
  if (provenance.load.strict) refuse_warnings(warnings);
  if (options.replaces_input && provenance.was_repaired)
    cli::confirm_repair_in_place(input, provenance.load, file, provenance.threads);
  file.commit();
  Json facts = Json::object();
  add_warnings(warnings, facts);
  return facts;
}

}  // namespace meshgauge::python
