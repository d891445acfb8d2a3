#include "cli/writing_command.h"

#include "io/dependencies.h"
#include "io/write/original.h"

namespace meshgauge::cli {

void WritingOptions::bind_output(CLI::App& parser) {
  OutputOptions::bind_output(parser, written_extensions());
  form.bind(parser);
}

void WritingTask::write(HostMesh mesh, Report& report, Contents gone,
                        const std::function<void(const MeshFile&)>& confirm) {
  stage(std::move(mesh), report, gone, confirm);
  commit();
}

void WritingTask::stage(HostMesh mesh, Report& report, Contents gone,
                        const std::function<void(const MeshFile&)>& confirm) {
  if (load.strict) refuse_warnings(report.warnings);
  if (save.replaces_input) refuse_to_replace(input, losses_by_reader(load));
  MeshFile file(output, save, threads);
  std::ranges::copy(file.write(std::move(mesh), input, gone), std::back_inserter(report.warnings));
  if (load.strict) refuse_warnings(report.warnings);
  if (confirm) confirm(file);
  file.stage_in(staged);
  std::ranges::copy(file.side_paths(), std::back_inserter(staged_side_paths));
  output_json.update(json_object([&](FieldSink& out) { describe_turn(file.turn(), out); }));
}

void WritingTask::commit() {
  staged.commit();
  for (const std::string& path : std::exchange(staged_side_paths, {})) input.dependencies->note_output(path);
  timeline.lap("write");
}

void WritingTask::write_parts(SplitMesh split, Report& report) {
  const auto check = [&](const std::vector<Warning>& warnings) {
    if (load.strict) refuse_warnings(warnings);
  };
  check(report.warnings);
  output_json = {{"format", output_json["format"]}};
  for (const SplitMesh::Part& part : split.parts()) {
    check_further_output(part.path, true);
    output_json["files"]
        .emplace_back(path_json(part.path))
        .update({{"name", part.name}, {"triangles", part.triangles.size()}});
  }
  std::ranges::copy(split.write(input, save, threads, 0, check), std::back_inserter(report.warnings));
  for (const std::string& path : split.written_paths()) input.dependencies->note_output(path);
}

void write_meshes(const WritingOptions& options, const WritingCommand& command) {
  const LoadOptions& load = options.mesh.load;
  const auto work = [&](const OutputTask& given) {
    WritingTask task{given, options.form.for_file(*writer_for(given.extension), given.input, load,
                                                  given.replaces_input, command.keeps_format)};
    return command.work(task);
  };
  OutputCommand outputs{
      .needs = command.needs | needs::kAllThatIsWritten,
      .allows_multi_mesh = command.allows_multi_mesh,
      .may_replace_input = true,
      .splits_output = command.splits_output,
      .format_of = [](std::string_view extension) { return writer_for(extension)->format->name; },
      .work = work};
  if (command.keeps_format) {
    outputs.extension_for = [&](const std::string& input) {
      const Format* format = load.format != nullptr ? load.format : format_of_name(input);
      return (format == nullptr ? &kObjFormat : format)->saved_as;
    };
  } else if (!command.usual_extension.empty()) {
    outputs.extension_for = [&](const std::string& /*input*/) { return command.usual_extension; };
  }
  write_outputs(options, outputs);
}

}  // namespace meshgauge::cli
