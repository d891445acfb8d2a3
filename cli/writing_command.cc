#include "cli/writing_command.h"

#include <fmt/ranges.h>

#include "batch/output_tree.h"
#include "batch/stream_output.h"
#include "cli/batch_console.h"
#include "io/text.h"
#include "io/write/mesh/original.h"

namespace meshgauge::cli {
namespace {

namespace fs = std::filesystem;

std::string all_extensions() { return fmt::format(".{}", fmt::join(written_extensions(), " .")); }

const MeshWriter* writer_by_name(const fs::path& path) {
  return path.has_extension() ? writer_for(path.extension().string().substr(1)) : nullptr;
}

Json output_json(const std::string& path, const MeshWriter& writer) {
  Json output = path_json(path);
  output["format"] = writer.format->name;
  return output;
}

// An output appears only whole, so one that is there is done, unless its input has changed since.
bool is_up_to_date(const std::string& output, const std::string& input) {
  std::error_code missing;
  const fs::file_time_type written = fs::last_write_time(output, missing);
  if (missing || fs::file_size(output, missing) == 0) return false;
  const std::optional<PathInFile> within = split_at_file(input);
  return fs::last_write_time(within ? within->file : input, missing) <= written;
}

class Writing {
 public:
  Writing(const WritingOptions& options, const WritingCommand& command)
      : options_(options),
        command_(command),
        load_(options.mesh.load),
        engine_(options.mesh.device, complain) {}

  Status run() {
    Outputs records;
    records.add("output", "-");
    FileSelection of_all_shards = options_.selection;
    std::tie(of_all_shards.shard, of_all_shards.shards) = std::pair(0, 1);
    FoundFiles found = find_files(of_all_shards, records, load_);
    if (found.jobs.empty()) complain(found.describe_lack());
    choose_outputs(found, records);
    std::erase_if(found.jobs, [&](const Job& job) {
      return !job.piped_tar && !options_.selection.is_in_shard(job.path);
    });

    const Batch batch{
        engine_, [&](const Job& job) { return guess_workload(job.path, job.bytes, load_, command_.needs); },
        [&](const Job& job, const JobAllowance& allowance) { return process(job, allowance); },
        [](const Job& job, const Error& error) {
          return outcome_of(report_json(Report::of_failure(job.path, error)), Status::kTrouble);
        }};
    StreamOutput output(std::nullopt);
    const Status status = run_on_console(
        batch, found.jobs, options_.progress,
        [&](std::span<const Outcome> outcomes) { output.write(outcomes); },
        tree_ ? "; --resume goes on from there" : "");
    output.finish();
    if (found.has_mesh && !found.passed_over.empty()) complain(found.describe_passed_over());
    return status;
  }

 private:
  void choose_outputs(FoundFiles& found, Outputs& records) {
    const std::string& output = options_.output;
    const auto refuse = [&](const std::string& why) {
      throw Error(ErrorCode::kUsage, "the output " + quote(output) + " " + why);
    };
    std::error_code ignored;
    const fs::file_status status = fs::status(output, ignored);
    const bool is_folder = fs::is_directory(status) || output.ends_with('/');
    const MeshWriter* named = is_folder ? nullptr : writer_by_name(output);
    const bool is_one = is_one_file(options_.selection, found);
    if (output == "-" || output.empty())
      refuse("must be a file or a folder, since standard output has the records");
    if (named != nullptr) {
      if (!is_one) refuse("names one file, but there are several inputs; give a folder");
      if (options_.writer != nullptr && options_.writer != named)
        refuse("doesn't end as --output-format says");
      if (fs::exists(status) && !fs::is_regular_file(status)) refuse("is no regular file");
      return records.add("output", output);
    }
    const bool lacks_format = options_.writer == nullptr && !command_.keeps_format;
    if (is_one && !is_folder && (lacks_format || fs::path(output).has_extension())) {
      refuse("must end in one of " + all_extensions() + ", or in a slash for a folder");
    }
    if (!is_folder && fs::exists(status)) refuse("must be a folder");
    if (lacks_format) refuse("is a folder, so --output-format must say what to write");
    tree_.emplace(found, output, [this](const std::string& input) { return extension_for(input); });
  }

  std::string_view extension_for(const std::string& input) const {
    if (options_.writer != nullptr) return options_.writer->extension;
    const Format* format = load_.format != nullptr ? load_.format : format_of_name(input);
    return (format == nullptr ? &kObjFormat : format)->saved_as;
  }

  Outcome process(const Job& job, const JobAllowance& allowance) {
    if (!options_.selection.is_in_shard(job.path)) return {};
    const std::string output = tree_ ? tree_->output_of(job.path) : options_.output;
    const unsigned threads = allowance.threads == 0 ? engine_.threads() : allowance.threads;
    Outputs own;
    own.add("output", output);
    SaveOptions save{.writer = writer_by_name(output),
                     .triangulates = options_.triangulates,
                     .replaces_input = own.replaces(job.path),
                     .knows_of_unit = load_.units.unit || load_.units.to};
    if (options_.resume && save.replaces_input && load_.units.may_move_vertices()) {
      throw Error(ErrorCode::kUsage,
                  "--resume can't tell whether a file that is its own output has been scaled");
    }
    if (options_.resume && !save.replaces_input && is_up_to_date(output, job.path)) {
      const Json record{{"schema", kSchemaVersion},
                        {"file", path_json(job.path)},
                        {"output", output_json(output, *save.writer)},
                        {"skipped", true}};
      return outcome_of(record, command_.status_of_earlier
                                    ? command_.status_of_earlier(engine_, output, threads)
                                    : Status::kFine);
    }
    Timeline timeline;
    const Input input = open_input(job.path, load_, {job.origin.get(), allowance.bytes_read});
    timeline.lap("open");
    const bool keeps_form =
        (command_.keeps_format || save.replaces_input) && input.format == save.writer->format;
    save.as_text = options_.as_text.value_or(keeps_form && is_text(input));
    std::error_code ignored;  // Writing will name the cause.
    if (tree_) fs::create_directories(fs::path(output).parent_path(), ignored);
    WritingTask task{engine_, load_, threads, input, output, save, timeline};
    return command_.work(task);
  }

  const WritingOptions& options_;
  const WritingCommand& command_;
  const LoadOptions& load_;
  Engine engine_;
  std::optional<OutputTree> tree_;
};

}  // namespace

void WritingOptions::bind_output(CLI::App& parser) {
  parser.add_option("-o,--output", output, "A file that ends in " + all_extensions() + ", or a folder")
      ->option_text("OUT")
      ->required();
  const auto without_dot = [](const std::string& text) {
    return lower_case(text.starts_with('.') ? text.substr(1) : text);
  };
  with_value(parser.add_option_function<std::string>(
                 "--output-format", [this](const std::string& name) { writer = writer_for(name); },
                 "The extension of the files in a folder"),
             one_of(written_extensions()))
      ->transform(without_dot);
  parser.add_flag("--ascii,!--binary", as_text, "The form of STL and PLY");
  parser.add_flag("--triangulate", triangulates, "Write polygons as triangles");
}

void WritingOptions::bind_inputs(CLI::App& parser) {
  bind_selection(parser, selection);
  parser.add_flag("--resume", resume, "Skip the inputs whose outputs are there, and no older");
  bind_progress(parser, progress);
  mesh.bind(parser);
}

void WritingTask::with_surface(Needs needs, const std::function<void(SurfaceHandle&)>& work) {
  const Timeline opening = timeline;
  engine.run(workload_of(input, load, needs), threads, [&](Backend& backend) {
    timeline = opening;
    work(*backend.load(input, load, needs | needs::kAllThatIsWritten, timeline));
  });
}

HostMesh WritingTask::download(SurfaceHandle& surface) {
  HostMesh mesh = surface.download(timeline);
  // An STL's normals only repeat what its triangles say.
  if (input.format == &kStlFormat) {
    mesh.normals = {};
    mesh.triangle_normals = {};
  }
  return mesh;
}

void WritingTask::write(HostMesh mesh, Report& report, Contents gone) {
  if (load.strict) refuse_warnings(report.warnings);
  if (save.replaces_input && load.use_tinyobjloader) {
    refuse_to_replace(input, {"what only the native reader keeps"});
  }
  MeshFile file(output, save, threads);
  std::ranges::copy(file.write(std::move(mesh), input, gone), std::back_inserter(report.warnings));
  if (load.strict) refuse_warnings(report.warnings);
  file.commit();
  timeline.lap("write");
}

Json WritingTask::record_of(Report report) const {
  report.request.sections = Sections::none().add("counts");
  if (load.timing) report.run = timeline;
  Json record = report_json(report);
  record["output"] = output_json(output, *save.writer);
  return record;
}

void write_meshes(const WritingOptions& options, const WritingCommand& command) {
  Writing writing(options, command);
  leave(writing.run());
}

Outcome outcome_of(const Json& record, Status status) {
  Outcome outcome{.text = json_text(record, output_is_terminal()), .status = status};
  for (const Json& warning : record.value("warnings", Json::array())) {
    if (warning["code"] != "precision_lost" && warning["code"] != "thin_walls") continue;
    outcome.message += fmt::format("{}: {}\n", printable(path_from_json(record["file"])),
                                   warning["message"].get<std::string>());
  }
  return outcome;
}

}  // namespace meshgauge::cli
