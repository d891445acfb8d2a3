// What convert and repair share: each makes a mesh file of each input.
#pragma once

#include "cli/output_command.h"
#include "io/write/mesh_file.h"

namespace meshgauge::cli {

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

struct WritingOptions : OutputOptions {
  FormOptions form;

  void bind_output(CLI::App& parser);
};

// With all that is worth writing. `format` is that of the file that it came from.
HostMesh download_to_write(SurfaceHandle& surface, const Format* format, Timeline& timeline);

struct WritingTask : OutputTask {
  SaveOptions save;

  // Adds its warnings to the report's. `gone` is what the mesh has lost on the way. `confirm` sees the file
  // before it takes its place, and may throw.
  void write(HostMesh mesh, Report& report, Contents gone = 0,
             const std::function<void(const MeshFile&)>& confirm = {});
};

struct WritingCommand {
  Needs needs = 0;  // Besides all that can be written.

  // Whether, unless the user chooses, an output has the input's format and its text or binary form.
  bool keeps_format = false;

  std::function<Outcome(WritingTask& task)> work;
};

[[noreturn]] void write_meshes(const WritingOptions& options, const WritingCommand& command);

}  // namespace meshgauge::cli
