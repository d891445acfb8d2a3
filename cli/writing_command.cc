#include "cli/writing_command.h"

#include "io/dependencies.h"
#include "io/write/original.h"

namespace meshgauge::cli {

void FormOptions::bind(CLI::App& parser) {
  parser.add_flag("--ascii,!--binary", as_text, "The form of STL and PLY");
  parser.add_flag("--triangulate", triangulates, "Write polygons as triangles");
  with_value(parser.add_option("--up", up,
                               "What is up in an OBJ, STL, PLY or OFF, so that it stays up as GLB or 3MF"),
             enumerator_of(kUpAxisNames));
}

SaveOptions FormOptions::for_file(const MeshWriter& writer, const Input& input, const LoadOptions& load,
                                  bool replaces_input, bool keeps_form) const {
  const bool is_like_input = (keeps_form || replaces_input) && input.format == writer.format;
  return {.writer = &writer,
          .as_text = as_text.value_or(is_like_input && is_text(input)),
          .triangulates = triangulates,
          .replaces_input = replaces_input,
          .knows_of_unit = load.units.unit || load.units.to ||
                           (load.default_unit && input.format != nullptr && !input.format->unit &&
                            !input.format->states_unit),
          .up = up};
}

std::vector<std::string> losses_by_reader(const LoadOptions& load) {
  if (!load.use_tinyobjloader) return {};
  return {"what only the native reader keeps"};
}

void WritingOptions::bind_output(CLI::App& parser) {
  OutputOptions::bind_output(parser, written_extensions());
  form.bind(parser);
}

HostMesh download_to_write(SurfaceHandle& surface, const Format* format, Timeline& timeline) {
  HostMesh mesh = surface.download(timeline);
  // An STL's normals only repeat what its triangles say.
  if (format == &kStlFormat) {
    mesh.normals = {};
    mesh.triangle_normals = {};
  }
  return mesh;
}

void WritingTask::write(HostMesh mesh, Report& report, Contents gone,
                        const std::function<void(const MeshFile&)>& confirm) {
  if (load.strict) refuse_warnings(report.warnings);
  if (save.replaces_input) refuse_to_replace(input, losses_by_reader(load));
  MeshFile file(output, save, threads);
  std::ranges::copy(file.write(std::move(mesh), input, gone), std::back_inserter(report.warnings));
  if (load.strict) refuse_warnings(report.warnings);
  if (confirm) confirm(file);
  file.commit();
  if (file.materials_path()) input.dependencies->note_output(*file.materials_path());
  output_json.update(json_object([&](FieldSink& out) { describe_turn(file.turn(), out); }));
  timeline.lap("write");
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
      .may_replace_input = true,
      .format_of = [](std::string_view extension) { return writer_for(extension)->format->name; },
      .work = work};
  if (command.keeps_format) {
    outputs.extension_for = [&](const std::string& input) {
      const Format* format = load.format != nullptr ? load.format : format_of_name(input);
      return (format == nullptr ? &kObjFormat : format)->saved_as;
    };
  }
  write_outputs(options, outputs);
}

}  // namespace meshgauge::cli
