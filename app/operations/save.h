// Writes a mesh, as `convert` does.
#pragma once

#include "app/operations/loaded_mesh.h"
#include "app/operations/reshape.h"
#include "app/options/option_kinds.h"
#include "io/write/mesh_file.h"

namespace meshgauge {

// How a mesh is written, whatever its format.
struct FormOptions {
  std::optional<bool> as_text;
  bool triangulates = false;
  std::optional<UpAxis> up;

  void bind(CLI::App& parser);

  // A file that replaces its input keeps that one's text or binary form, unless the user chooses. With
  // `keeps_form`, so does any other of the same format.
  SaveOptions for_file(const MeshWriter& writer, const Input& input, const LoadOptions& load,
                       bool replaces_input, bool keeps_form = false) const;
};

// What a file would lose by being replaced with a mesh that was loaded so.
std::vector<std::string> losses_by_reader(const LoadOptions& load);

// With all that is worth writing. `format` is that of the file that it came from.
HostMesh download_to_write(SurfaceHandle& surface, const Format* format, Timeline& timeline);

struct SaveRequest {
  std::string path;  // Its extension chooses the format.
  FormOptions form;
  ReshapeOptions reshape;

  void bind(CLI::App& parser) {
    form.bind(parser);
    reshape.bind(parser);
  }

  // `input` is the file that the mesh came from.
  SaveOptions options_for(const Provenance& provenance, const Input& input) const;
};

// Writes the file whole or not at all, and returns the warnings about what it lacks.
std::vector<Warning> save_mesh(const LoadedMesh& mesh, const SaveRequest& request);

}  // namespace meshgauge
