// What convert and repair share: each makes a mesh file of each input.
#pragma once

#include "batch/batch.h"
#include "cli/batch_options.h"
#include "cli/command.h"
#include "cli/mesh_options.h"
#include "io/write/mesh/mesh_file.h"

namespace meshgauge::cli {

struct WritingOptions {
  FileSelection selection;
  std::string output;
  const MeshWriter* writer = nullptr;
  std::optional<bool> as_text;
  bool triangulates = false;
  bool resume = false;
  ProgressMode progress = ProgressMode::kAuto;
  MeshOptions mesh;

  void bind_output(CLI::App& parser);

  // Call after the command's own options.
  void bind_inputs(CLI::App& parser);
};

// One input, on its way to its output.
struct WritingTask {
  Engine& engine;
  const LoadOptions& load;
  unsigned threads;
  const Input& input;
  std::string output;
  SaveOptions save;
  Timeline timeline;

  // Loads it with all that can be written, on the back end that suits `needs`.
  void with_surface(Needs needs, const std::function<void(SurfaceHandle&)>& work);

  HostMesh download(SurfaceHandle& surface);

  // Adds its warnings to the report's. `gone` is what the mesh has lost on the way.
  void write(HostMesh mesh, Report& report, Contents gone = 0);

  // Its counts and warnings, with `output`.
  Json record_of(Report report) const;
};

struct WritingCommand {
  Needs needs = 0;

  // Whether, unless the user chooses, an output has the input's format and its text or binary form.
  bool keeps_format = false;

  std::function<Outcome(WritingTask& task)> work;

  // For --resume. Null if an output that is there is all there is to it.
  std::function<Status(Engine& engine, const std::string& output, unsigned threads)> status_of_earlier;
};

[[noreturn]] void write_meshes(const WritingOptions& options, const WritingCommand& command);

// Warnings that the shape has suffered go to standard error too.
Outcome outcome_of(const Json& record, Status status = Status::kFine);

}  // namespace meshgauge::cli
