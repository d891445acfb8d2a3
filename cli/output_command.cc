#include "cli/output_command.h"

#include <fmt/ranges.h>

#include "app/batch/output_tree.h"
#include "app/batch/side_file_search.h"
#include "app/batch/stream_output.h"
#include "cli/batch_console.h"
#include "cli/resume_options.h"
#include "io/formats/obj/mtl_writer.h"
#include "io/text.h"

namespace meshgauge::cli {
namespace {

namespace fs = std::filesystem;

// Whether two paths are one entry of one folder, and not a link to the other.
bool have_one_name(const fs::path& one, const fs::path& other) {
  std::error_code ignored;
  return one.filename() == other.filename() &&
         fs::equivalent(fs::absolute(one).parent_path(), fs::absolute(other).parent_path(), ignored);
}

void mark_as_skipped(Outcome& outcome) {
  Json record = Json::parse(outcome.text);
  record["skipped"] = true;
  outcome.text = json_text(record, output_is_terminal());
}

class OutputRun {
 public:
  OutputRun(const OutputOptions& options, const OutputCommand& command)
      : options_(options),
        command_(command),
        load_(options.mesh.load),
        single_output_(options.output),
        engine_(options.mesh.device, complain) {}

  Status run() {
    Outputs records;
    records.add("output", "-");
    FileSelection of_all_shards = options_.selection;
    std::tie(of_all_shards.shard, of_all_shards.shards) = std::pair(0, 1);
    FoundFiles found = find_files(of_all_shards, records, load_);
    if (found.jobs.empty()) complain(found.describe_lack());
    choose_outputs(found, records);
    if (identity_at(options_.output)) side_files_.emplace(found.jobs, load_);
    std::erase_if(found.jobs, [&](const Job& job) {
      return !job.piped_tar && !options_.selection.is_in_shard(job.path);
    });

    const Batch batch{engine_,
                      [&](const Job& job) {
                        return with_points(guess_workload(job.path, job.bytes, load_, command_.needs));
                      },
                      [&](const Job& job, const JobResources& resources) { return process(job, resources); },
                      [](const Job& job, const Error& error) {
                        return outcome_of(report_json(Report::of_failure(job.path, error)), Status::kTrouble);
                      },
                      command_.allows_multi_mesh && !load_.timing,
                      start_journal()};
    StreamOutput output(std::nullopt);
    watch_for_interruptions();
    const Status status = run_on_console(
        batch, found.jobs, options_.progress,
        [&](std::span<const Outcome> outcomes) { output.write(outcomes); },
        tree_ ? "; --resume goes on from there" : "");
    output.finish();
    if (resumption_) resumption_->finish();
    // Only if nothing came of the run. Another shard may be about to write there.
    if (has_made_folder_ && options_.selection.shards == 1) rmdir(options_.output.c_str());
    if (found.has_mesh && !found.passed_over.empty()) complain(found.describe_passed_over());
    return status;
  }

 private:
  [[noreturn]] void refuse(const std::string& why) const {
    throw Error(ErrorCode::kUsage, "the output " + quote(options_.output) + " " + why);
  }

  void take_named_output(const FoundFiles& found, fs::file_status status, Outputs& records) const {
    const std::string& output = options_.output;
    if (options_.extension && options_.extension != extension_of(output))
      refuse("doesn't end as --output-format says");
    // A mesh may be read back, or get a side file.
    if (command_.may_replace_input && fs::exists(status) && !fs::is_regular_file(status))
      refuse("is no regular file");
    records.add("output", output);
    if (found.jobs.empty()) return;
    const std::string& input = found.jobs[0].path;
    if (!command_.may_replace_input) records.protect(input, "the input");
    if (!have_one_name(input, output))
      records.protect(input, "the input; to replace that, give its own name");
  }

  void choose_outputs(FoundFiles& found, Outputs& records) {
    const std::string& output = options_.output;
    std::error_code ignored;
    const fs::file_status status = fs::status(output, ignored);
    const bool is_folder = fs::is_directory(status) || output.ends_with('/');
    const bool is_named = !is_folder && std::ranges::count(options_.extensions, extension_of(output)) > 0;
    const bool is_one = is_one_file(options_.selection, found);
    if (output == "-" || output.empty())
      refuse("must be a file or a folder, since standard output has the records");
    if (!command_.index_file.empty()) {
      if (is_named || (!is_folder && fs::exists(status))) refuse("must be a folder");
      single_output_ = fs::path(output) / command_.index_file;
      if (!is_one) tree_.emplace(found, output, nullptr, command_.index_file);
      return;
    }
    if (is_named) {
      if (!is_one) refuse("names one file, but there are several inputs; give a folder");
      take_named_output(found, status, records);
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

  // Null for one file, unless it is resumed.
  Resumption* start_journal() {
    const std::string& output = options_.output;
    std::error_code ignored;  // Writing an output will name the cause.
    has_made_folder_ = (tree_ || !command_.index_file.empty()) && fs::create_directories(output, ignored);
    if (!tree_ && !options_.resume) return nullptr;
    const FileSelection& selection = options_.selection;
    const std::string journal =
        tree_ ? journal_in(output, selection.shard, selection.shards) : journal_beside(single_output_);
    ResumeSettings settings = resume_settings(*options_.given, options_.resume);
    if (options_.common_input) settings.options ^= options_.common_input->checksum;
    settings.context_of = [this](const Job& job) { return output_of(job); };
    settings.revive = mark_as_skipped;
    resumption_.emplace(settings, tree_ && options_.resume ? journals_in(output) : std::vector{journal},
                        nullptr);
    resumption_->start(journal);
    return &*resumption_;
  }

  std::string output_of(const Job& job) { return tree_ ? tree_->output_of(job.path) : single_output_; }

  // Reading a mesh for its own result comes across most of its side files. Other meshes' are looked for only
  // where an output is likely to be one, since that takes reading them all once more.
  void protect_side_files_from(const std::string& output, const std::string& extension, bool replaces_input) {
    if (!side_files_ || replaces_input) return;
    const std::string materials = extension == "obj" ? fs::path(output).replace_extension("mtl") : fs::path();
    const bool exists = identity_at(output) || identity_at(materials);
    if (!exists || (extension != "png" && !(tree_ && tree_->is_among_inputs(output)))) return;
    side_files_->protect_from(output);
    if (is_own_mtl(materials)) side_files_->protect_from(materials);
  }

  Workload with_points(Workload workload) const {
    workload.points = command_.points;
    workload.point_seconds = command_.point_seconds;
    return workload;
  }

  Outcome process(const Job& job, const JobResources& resources) {
    if (!options_.selection.is_in_shard(job.path)) return {};
    const std::string output = output_of(job);
    const std::string extension = extension_of(output);
    const unsigned threads = resources.threads == 0 ? engine_.threads() : resources.threads;
    Json output_json = path_json(output);
    output_json["format"] = command_.format_of ? command_.format_of(extension) : extension;
    Outputs own;
    own.add("output", output);
    if (!command_.may_replace_input) own.protect(job.path, "the input");
    if (const auto& common = options_.common_input) own.protect(common->path, common->role);
    const bool replaces_input = !command_.splits_output && own.replaces(job.path);
    if (options_.resume && replaces_input && load_.units.may_move_vertices()) {
      throw Error(ErrorCode::kUsage,
                  "--resume can't tell whether a file that is its own output has been scaled");
    }
    protect_side_files_from(output, extension, replaces_input);
    Timeline timeline;
    Dependencies unrecorded;
    OpenOptions open_options = open_options_of(job, resources);
    if (open_options.dependencies == nullptr) open_options.dependencies = &unrecorded;
    const Input input = command_.takes_point_lists ? open_mesh_or_points(job.path, load_, open_options)
                                                   : open_input(job.path, load_, open_options);
    timeline.lap("open");
    std::error_code ignored;  // Writing will name the cause.
    if (tree_) fs::create_directories(fs::path(output).parent_path(), ignored);
    OutputTask task{engine_,        load_,
                    threads,        resources.backend,
                    input,          with_points(workload_of(input, load_, command_.needs)),
                    output,         extension,
                    replaces_input, std::move(output_json),
                    timeline};
    task.check_further_output = [&](const std::string& path, bool is_shared_folder) {
      if (tree_ && is_shared_folder) tree_->reserve(job.path, path);
      Outputs further;
      further.add("output", path);
      further.protect(job.path, "the input");
      protect_side_files(input, path);
      protect_side_files_from(path, extension_of(path), false);
    };
    Outcome outcome = command_.work(task);
    open_options.dependencies->note_output(output);
    // The next run finds another input there, and would give it another record.
    if (replaces_input) open_options.dependencies->are_complete = false;
    return outcome;
  }

  const OutputOptions& options_;
  const OutputCommand& command_;
  const LoadOptions& load_;
  std::string single_output_;  // Without a tree.
  Engine engine_;
  std::optional<OutputTree> tree_;
  std::optional<SideFileGuard> side_files_;  // Only if there is something that an output could replace.
  std::optional<Resumption> resumption_;
  bool has_made_folder_ = false;
};

}  // namespace

void OutputOptions::bind_output(CLI::App& parser, std::span<const std::string_view> written) {
  extensions = written;
  given = &parser;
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
  parser.add_flag("--resume", resume,
                  "Keep the outputs of an earlier run whose inputs and options are unchanged");
  bind_progress(parser, progress);
  mesh.bind(parser);
}

void OutputTask::with_surface(const std::function<void(SurfaceHandle&)>& work) {
  const auto work_on = [&, open_options = timeline](Backend& backend) {
    timeline = open_options;
    const std::unique_ptr<SurfaceHandle> surface = backend.load(input, load, workload.needs, timeline);
    protect_side_files(input, output);
    work(*surface);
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

Outcome outcome_of(const Json& record, Status status) {
  Outcome outcome{.text = json_text(record, output_is_terminal()), .status = status};
  for (const Json& warning : record.value("warnings", Json::array())) {
    if (!is_warning_of_loss(warning["code"].get<std::string>())) continue;
    outcome.message += fmt::format("{}: {}\n", printable(path_from_json(record["file"])),
                                   warning["message"].get<std::string>());
  }
  return outcome;
}

}  // namespace meshgauge::cli
