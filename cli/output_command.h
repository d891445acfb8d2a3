// What the commands share that make a file of each input: one that is named, or a folder that mirrors their
// tree.
#pragma once

#include "app/batch/batch.h"
#include "app/options/mesh_options.h"
#include "cli/batch_options.h"
#include "cli/command.h"
#include "io/extensions.h"

namespace meshgauge::cli {

struct OutputOptions {
  FileSelection selection;
  std::string output;
  std::span<const std::string_view> extensions;  // Those that the command writes, without dots.
  std::optional<std::string> extension;          // The user's choice.
  bool resume = false;
  ProgressMode progress = ProgressMode::kAuto;
  MeshOptions mesh;

  // A file that is read for every input.
  struct CommonInput {
    std::string path;
    std::string role;       // It goes on from "is also".
    uint64_t checksum = 0;  // Of what was read, for --resume.
  };
  std::optional<CommonInput> common_input;

  const CLI::App* given = nullptr;  // The parser, which knows all options that were given.

  // -o and --output-format.
  void bind_output(CLI::App& parser, std::span<const std::string_view> written);

  // Call after the command's own options.
  void bind_inputs(CLI::App& parser);
};

// One input, on its way to its output.
struct OutputTask {
  Engine& engine;
  const LoadOptions& load;
  unsigned threads;
  Backend* group;  // The back end of the group that it is in, if any.
  const Input& input;
  Workload workload;
  std::string output;
  std::string extension;
  bool replaces_input;
  Json output_json;
  Timeline timeline;

  // Throws if a further output would replace an input or a side file. With `is_shared_folder`, also if it is
  // another input's output.
  std::function<void(const std::string& path, bool is_shared_folder)> check_further_output;

  // Loads it on the back end that suits the command. `work` may run again on another. Throws if the output is
  // one of its side files.
  void with_surface(const std::function<void(SurfaceHandle&)>& work);

  // Its counts and warnings, with `output`.
  Json record_of(Report report) const;
};

struct OutputCommand {
  Needs needs = 0;

  // As a Workload has them.
  uint64_t points = 0;
  double point_seconds = 0;

  bool allows_multi_mesh = false;  // Whether `work` does only what a MultiMeshRunner can.
  bool may_replace_input = false;
  bool takes_point_lists = false;  // Such as an .npy that is named.

  // If each input gets a folder of files: the name of the one that lists them, and stands for them as the
  // output.
  std::string_view index_file;

  // It writes files beside the output, such as OUT-lid.stl, in place of that.
  bool splits_output = false;

  // For a folder, where the user hasn't chosen one. Null if the user must.
  std::function<std::string_view(const std::string& input)> extension_for;

  // What the record calls the output's format. Null for its extension.
  std::function<std::string_view(std::string_view extension)> format_of;

  std::function<Outcome(OutputTask& task)> work;
};

[[noreturn]] void write_outputs(const OutputOptions& options, const OutputCommand& command);

// Warnings of a loss go to standard error too.
Outcome outcome_of(const Json& record, Status status = Status::kFine);

}  // namespace meshgauge::cli
