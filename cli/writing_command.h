// What convert and repair share: each makes a mesh file of each input.
#pragma once

#include "app/operations/save.h"
#include "cli/output_command.h"

namespace meshgauge::cli {

struct WritingOptions : OutputOptions {
  FormOptions form;

  void bind_output(CLI::App& parser);
};

struct WritingTask : OutputTask {
  SaveOptions save;
  OutputSet staged;
  std::vector<std::string> staged_side_paths;

  // Adds its warnings to the report's. `gone` is what the mesh has lost on the way. `confirm` sees the file
  // before it takes its place, and may throw.
  void write(HostMesh mesh, Report& report, Contents gone = 0,
             const std::function<void(const MeshFile&)>& confirm = {});

  // write() in two steps, for meshes that must appear together.
  void stage(HostMesh mesh, Report& report, Contents gone = 0,
             const std::function<void(const MeshFile&)>& confirm = {});
  void commit();

  // The same for a file of each part.
  void write_parts(SplitMesh split, Report& report);
};

struct WritingCommand {
  Needs needs = 0;  // Besides all that can be written.

  bool allows_multi_mesh = false;  // These two as in OutputCommand.
  bool splits_output = false;

  // Whether, unless the user chooses, an output has the input's format and its text or binary form.
  bool keeps_format = false;
  std::string_view usual_extension;  // Otherwise, if there is one.

  std::function<Outcome(WritingTask& task)> work;
};

[[noreturn]] void write_meshes(const WritingOptions& options, const WritingCommand& command);

}  // namespace meshgauge::cli
