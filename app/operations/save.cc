#include "app/operations/save.h"

#include "app/batch/outputs.h"
#include "app/operations/repair_in_place.h"
#include "io/extensions.h"
#include "io/text.h"
#include "io/write/original.h"

namespace meshgauge {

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

HostMesh download_to_write(SurfaceHandle& surface, const Format* format, Timeline& timeline) {
  HostMesh mesh = surface.download(timeline);
  // An STL's normals only repeat what its triangles say.
  if (format == &kStlFormat) {
    mesh.normals = {};
  }
  return mesh;
}

SaveOptions SaveRequest::options_for(const Provenance& provenance, const Input& input) const {
  const MeshWriter* writer = writer_for(extension_of(path));
  if (writer == nullptr)
    throw Error(ErrorCode::kUsage, quote(path) + " must end in " + list_of(written_extensions()));
  Outputs outputs;
  outputs.add("output", path);
  return form.for_file(*writer, input, provenance.load,
                       input.format != nullptr && !reshape.split && outputs.replaces(provenance.path));
}

std::vector<Warning> save_mesh(const LoadedMesh& mesh, const SaveRequest& request) {
  const Provenance& provenance = mesh.provenance();
  const Input input = provenance.reopen();
  SaveOptions options = request.options_for(provenance, input);
  options.is_as_read = provenance.is_as_read();
  if (options.replaces_input) {
    refuse_to_replace(input, losses_by_reader(provenance.load));
    refuse_to_replace(input, provenance.losses);
  } else if (provenance.format == &kGltfFormat) {
    provenance.protect_side_files_from({request.path});  // A buffer may have any name.
  }
  Timeline timeline;
  HostMesh written = download_to_write(*mesh.surface(), provenance.format, timeline);
  request.reshape.apply(written, options, provenance.threads);
  if (const ReshapeOptions& reshape = request.reshape; reshape.split) {
    SplitMesh split(std::move(written), *reshape.split, reshape.merges, request.path);
    std::vector<std::string> paths;
    for (const SplitMesh::Part& part : split.parts()) {
      Outputs own;
      own.add("output", paths.emplace_back(part.path));
      own.protect(provenance.path, "the input");
    }
    provenance.protect_side_files_from(paths);
    return split.write(input, options, provenance.threads, provenance.gone,
                       [&](const auto& warnings) { mesh.refuse_if_strict(warnings); });
  }
  MeshFile file(request.path, options, provenance.threads);
  std::vector<Warning> warnings = file.write(std::move(written), input, provenance.gone);
  mesh.refuse_if_strict(warnings);
  if (options.replaces_input && provenance.was_repaired)
    confirm_repair_in_place(input, provenance.load, file, provenance.threads);
  file.commit();
  return warnings;
}

}  // namespace meshgauge
