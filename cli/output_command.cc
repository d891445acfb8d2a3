#include "cli/output_command.h"

#include <fmt/ranges.h>

#include "batch/output_tree.h"
#include "batch/stream_output.h"
#include "cli/batch_console.h"
#include "io/text.h"

namespace meshgauge::cli {
namespace {

namespace fs = std::filesystem;

// An output appears only whole, so one that is there is done, unless its input has changed since.
bool is_up_to_date(const std::string& output, const std::string& input) {
  std::error_code missing;
  const fs::file_time_type written = fs::last_write_time(output, missing);
  if (missing || fs::file_size(output, missing) == 0) return false;
  const std::optional<PathInFile> within = split_at_file(input);
  return fs::last_write_time(within ? within->file : input, missing) <= written;
}

class OutputRun {
 public:
  OutputRun(const OutputOptions& options, const OutputCommand& command)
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

    const Batch batch{engine_,
                      [&](const Job& job) {
                        return with_points(guess_workload(job.path, job.bytes, load_, command_.needs));
                      },
                      [&](const Job& job, const JobAllowance& allowance) { return process(job, allowance); },
                      [](const Job& job, const Error& error) {
                        return outcome_of(report_json(Report::of_failure(job.path, error)), Status::kTrouble);
                      },
                      command_.may_gather && !load_.timing};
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
    const bool is_named = !is_folder && std::ranges::count(options_.extensions, extension_of(output)) > 0;
    const bool is_one = is_one_file(options_.selection, found);
    if (output == "-" || output.empty())
      refuse("must be a file or a folder, since standard output has the records");
    if (is_named) {
      if (!is_one) refuse("names one file, but there are several inputs; give a folder");
      if (options_.extension && options_.extension != extension_of(output))
        refuse("doesn't end as --output-format says");
      // A mesh may be read back, or get a side file.
      if (command_.may_replace_input && fs::exists(status) && !fs::is_regular_file(status))
        refuse("is no regular file");
      records.add("output", output);
      if (!command_.may_replace_input && !found.jobs.empty())
        records.protect(found.jobs[0].path, "the input");
      return;
    }
    const bool lacks_format = !options_.extension && !command_.extension_for;
    if (is_one && !is_folder &&
        (lacks_format || fs::path(output).has_extension() || !command_.may_replace_input)) {
      refuse("must end in " + list_of(options_.extensions) + ", or in a slash for a folder");
    }
    if (!is_folder && fs::exists(status)) refuse("must be a folder");
    if (lacks_format) refuse("is a folder, so --output-format must say what to write");
    tree_.emplace(found, output, [this](const std::string& input) {
      return options_.extension ? std::string_view(*options_.extension) : command_.extension_for(input);
    });
  }

  Workload with_points(Workload workload) const {
    workload.points = command_.points;
    workload.point_seconds = command_.point_seconds;
    return workload;
  }

  Outcome process(const Job& job, const JobAllowance& allowance) {
    if (!options_.selection.is_in_shard(job.path)) return {};
    const std::string output = tree_ ? tree_->output_of(job.path) : options_.output;
    const std::string extension = extension_of(output);
    const unsigned threads = allowance.threads == 0 ? engine_.threads() : allowance.threads;
    Json output_json = path_json(output);
    output_json["format"] = command_.format_of ? command_.format_of(extension) : extension;
    Outputs own;
    own.add("output", output);
    if (!command_.may_replace_input) own.protect(job.path, "the input");
    if (options_.points) own.protect(*options_.points, "the points");
    const bool replaces_input = own.replaces(job.path);
    if (options_.resume && replaces_input && load_.units.may_move_vertices()) {
      throw Error(ErrorCode::kUsage,
                  "--resume can't tell whether a file that is its own output has been scaled");
    }
    if (options_.resume && !replaces_input && is_up_to_date(output, job.path)) {
      const Json record{{"schema", kSchemaVersion},
                        {"file", path_json(job.path)},
                        {"output", output_json},
                        {"skipped", true}};
      return outcome_of(record, command_.status_of_earlier
                                    ? command_.status_of_earlier(engine_, output, threads)
                                    : Status::kFine);
    }
    Timeline timeline;
    const Opening opening{job.origin.get(), allowance.bytes_read};
    const Input input = command_.takes_point_lists ? open_mesh_or_points(job.path, load_, opening)
                                                   : open_input(job.path, load_, opening);
    timeline.lap("open");
    std::error_code ignored;  // Writing will name the cause.
    if (tree_) fs::create_directories(fs::path(output).parent_path(), ignored);
    OutputTask task{engine_,        load_,
                    threads,        allowance.backend,
                    input,          with_points(workload_of(input, load_, command_.needs)),
                    output,         extension,
                    replaces_input, std::move(output_json),
                    timeline};
    return command_.work(task);
  }

  const OutputOptions& options_;
  const OutputCommand& command_;
  const LoadOptions& load_;
  Engine engine_;
  std::optional<OutputTree> tree_;
};

}  // namespace

void OutputOptions::bind_output(CLI::App& parser, std::span<const std::string_view> written) {
  extensions = written;
  parser.add_option("-o,--output", output, "A file that ends in " + list_of(extensions) + ", or a folder")
      ->option_text("OUT")
      ->required();
  const auto without_dot = [](const std::string& text) {
    return lower_case(text.starts_with('.') ? text.substr(1) : text);
  };
  with_value(parser.add_option("--output-format", extension, "The extension of the files in a folder"),
             one_of(extensions))
      ->transform(without_dot);
}

void OutputOptions::bind_inputs(CLI::App& parser) {
  bind_selection(parser, selection);
  parser.add_flag("--resume", resume, "Skip the inputs whose outputs are there, and no older");
  bind_progress(parser, progress);
  mesh.bind(parser);
}

void OutputTask::with_surface(const std::function<void(SurfaceHandle&)>& work) {
  const auto work_on = [&, opening = timeline](Backend& backend) {
    timeline = opening;
    work(*backend.load(input, load, workload.needs, timeline));
  };
  group != nullptr ? work_on(*group) : engine.run(workload, threads, work_on);
}

Json OutputTask::record_of(Report report) const {
  report.request.sections = Sections::none().add("counts");
  if (load.timing) report.run = timeline;
  Json record = report_json(report);
  record["output"] = output_json;
  return record;
}

void write_outputs(const OutputOptions& options, const OutputCommand& command) {
  OutputRun run(options, command);
  leave(run.run());
}

bool says_result_has_suffered(std::string_view code) {
  return code == "precision_lost" || code == "thin_walls" || code == "no_colors" || code == "work_limit";
}

Outcome outcome_of(const Json& record, Status status) {
  Outcome outcome{.text = json_text(record, output_is_terminal()), .status = status};
  for (const Json& warning : record.value("warnings", Json::array())) {
    if (!says_result_has_suffered(warning["code"].get<std::string>())) continue;
    outcome.message += fmt::format("{}: {}\n", printable(path_from_json(record["file"])),
                                   warning["message"].get<std::string>());
  }
  return outcome;
}

std::string list_of(std::span<const std::string_view> extensions) {
  if (extensions.size() == 1) return fmt::format(".{}", extensions[0]);
  return fmt::format(".{} or .{}", fmt::join(extensions.first(extensions.size() - 1), ", ."),
                     extensions.back());
}

std::string extension_of(const std::string& path) {
  const std::string name = fs::path(path).filename();
  const size_t dot = name.rfind('.');
  return dot == std::string::npos ? "" : lower_case(name.substr(dot + 1));
}

}  // namespace meshgauge::cli
