#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/backends/option_text.h"
#include "app/batch/piped_tar.h"
#include "app/batch/record_file.h"
#include "app/operations/inspect.h"
#include "app/options/mesh_options.h"
#include "cli/batch_console.h"
#include "cli/batch_options.h"
#include "cli/command.h"
#include "cli/resume_options.h"
#include "io/bytes/output_file.h"
#include "io/text.h"
#include "report/judge.h"
#include "report/verdicts.h"

namespace meshgauge::cli {
namespace {

struct CheckOptions {
  std::vector<std::string> expectations;
  IntendedUse use;
  std::optional<std::string> baseline;
  bool update = false;
  Tolerances tolerances;
  std::optional<std::string> junit;
  ReportOptions report;
  BatchOptions batch;
  MeshOptions mesh;
};

std::optional<std::pair<std::string, double>> read_field_tolerance(const std::string& text) {
  const size_t equals = text.find('=');
  const std::optional<double> value = read_non_negative(text.substr(equals + 1));
  return only_if(equals != std::string::npos && value, std::pair(text.substr(0, equals), value.value_or(0)));
}

void bind(CLI::App& parser, CheckOptions& options) {
  Tolerances& tolerances = options.tolerances;
  parser.option_defaults()->group("Checks");
  repeatable(
      parser.add_option("--expect", options.expectations, "A rule such as 'topology.watertight==true'"),
      "RULE");
  bind_use(parser, options.use);
  CLI::Option* baseline =
      parser.add_option("--baseline", options.baseline, "Compare with what 'stats' wrote, matched by path")
          ->option_text("FILE");
  parser
      .add_flag("--update", options.update, "Rewrite the baseline's entries that differ, instead of failing")
      ->needs(baseline);
  with_value(parser.add_option("--rtol", tolerances.relative,
                               "Relative tolerance for the baseline's reals. Default: 1e-9"),
             non_negative_number(), "X");
  with_value(
      parser.add_option(
          "--atol", tolerances.absolute,
          "Absolute tolerance for them. Default: scaled to the mesh, so that rounding around zero passes"),
      non_negative_number(), "X");
  const auto by_field = [&tolerances](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) tolerances.by_field.push_back(*read_field_tolerance(text));
  };
  repeatable(parser.add_option_function<std::vector<std::string>>("--tolerance", by_field,
                                                                  "Another --rtol for a field or section"),
             "FIELD=RTOL")
      ->check(accepting("FIELD=RTOL",
                        [](const std::string& text) { return read_field_tolerance(text).has_value(); }));
  repeatable(parser.add_option("--ignore", tolerances.ignored,
                               "Don't compare this field or section with the baseline"),
             "FIELD")
      ->delimiter(',');
  parser.add_option("--junit", options.junit, "Also write the results as JUnit XML")->option_text("FILE");
  options.report.bind(parser, complain);
  options.batch.bind(parser);
  options.mesh.bind(parser);
}

Status status_of(const Json& verdict) {
  if (verdict.contains("error")) return Status::kTrouble;
  return verdict.at("passed") == true ? Status::kFine : Status::kDiffers;
}

void check_usage(const BatchOptions& batch, const CheckOptions& options) {
  if (options.expectations.empty() && !options.baseline && !options.use.is_stated()) {
    throw Error(ErrorCode::kUsage,
                "there is nothing to check against: give --expect RULE, --baseline FILE or --for USE");
  }
  const auto is_on_thin_area = [](const Rule& rule) { return rule.field().name == "thickness.thin_area"; };
  if (options.report.request.shape.min_wall && !options.baseline && !options.use.is_stated() &&
      std::ranges::none_of(parse_rules(options.expectations), is_on_thin_area) &&
      std::ranges::none_of(parse_rules(options.report.where), is_on_thin_area)) {
    throw Error(ErrorCode::kUsage,
                "--min-wall by itself fails no mesh: add --for print, or --expect 'thickness.thin_area==0'");
  }
  if (batch.resume && (options.update || batch.format() != OutputFormat::kJson)) {
    throw Error(ErrorCode::kUsage, "check --resume needs --format json, and doesn't go with --update");
  }
  if (options.update && (options.baseline == "-" || batch.selection.shards > 1)) {
    throw Error(ErrorCode::kUsage,
                "--update needs the baseline file to itself: no standard input and no --shard");
  }
  for (const std::string& name : options.tolerances.ignored) check_field_name(name);
  for (const auto& [name, tolerance] : options.tolerances.by_field) check_field_name(name);
}

Outputs outputs_of(const BatchOptions& batch, const CheckOptions& options) {
  Outputs outputs;
  outputs.add_results("output", batch.output.value_or("-"));
  if (options.junit) outputs.add_results("JUnit file", *options.junit);
  if (options.baseline) outputs.protect(*options.baseline, "the baseline; --update rewrites that");
  if (options.update) outputs.add("baseline", *options.baseline);
  return outputs;
}

class Check {
 public:
  explicit Check(const CheckOptions& options)
      : load_(options.mesh.load),
        batch_(options.batch),
        options_(options),
        filters_(parse_rules(options.report.where)) {
    Criteria criteria{parse_rules(options.expectations), as_read_with(options.use, load_), nullptr,
                      options.update, options.tolerances};
    check_usage(batch_, options);
    outputs_ = outputs_of(batch_, options);
    if (options.baseline) criteria.baseline = &baseline_.emplace(*options.baseline, options.update, complain);
    request_ = judge_.emplace(std::move(criteria), options.report.request, options.report.has_only).request();
    for (const Rule& rule : filters_) rule.field().add_to(request_);
    if (options.update) updated_baseline_.emplace(*options.baseline);
    if (options.junit) junit_file_.emplace(*options.junit);
  }

  Status run(Engine& engine) {
    const std::vector<std::string> entries = baseline_ ? baseline_->meshes() : std::vector<std::string>();
    FoundFiles found = find_files(batch_.selection, outputs_, load_, entries);
    protect_earlier_results(found, batch_.output);
    if (options_.update) protect_earlier_results(found, options_.baseline);
    add_gone_meshes(entries, found);
    if (found.jobs.empty() && !found.has_mesh) {
      throw Error(ErrorCode::kUsage, found.describe_lack() + ", so nothing was checked");
    }
    RecordFile output(batch_.output);
    Batch batch =
        measuring_batch(engine, load_, request_, [this](const Report& report) { return render(report); });
    const auto write = [&](std::span<const Outcome> outcomes) {
      output.write(outcomes);
      for (const Outcome& outcome : outcomes) remember(outcome);
    };
    if (batch_.format() == OutputFormat::kJson && !options_.update) {
      output.keep_journal(settings_to_resume(), RecordFormat::of_json_with("failures"), batch_.selection,
                          found, batch);
    }
    output.start(batch_.format() == OutputFormat::kCsv ? kVerdictCsvHeader : "");
    Status status = run_on_console(batch, found.jobs, batch_.progress, write);
    if (const std::vector<Job> late = gone_from_pipes(found.jobs); !late.empty()) {
      status = std::max(status, run_on_console(batch, late, ProgressMode::kNever, write));
    }
    output.finish();
    if (verdicts_ == 0 && batch_.selection.shards == 1) {
      if (!found.passed_over.empty()) complain(found.describe_passed_over());
      throw Error(ErrorCode::kUsage, "no mesh meets --where, so nothing was checked");
    }
    if (junit_file_) {
      junit_file_->write(junit_.text());
      junit_file_->commit();
    }
    if (updated_baseline_) update_baseline();
    if (!found.passed_over.empty()) complain(found.describe_passed_over());
    return status;
  }

 private:
  // An entry under a checked folder whose file is missing becomes a job, and so gets its verdict in turn.
  void add_gone_meshes(std::span<const std::string> entries, FoundFiles& found) {
    for (const Job& job : found.jobs) {
      if (job.piped_tar) job.piped_tar->await(entries);
    }
    for (const std::string& mesh : entries) {
      const auto holds_it = [&](const std::string& folder) {
        return batch_.selection.as_found_in(folder, mesh).has_value();
      };
      if (std::ranges::any_of(found.folders, holds_it) && batch_.selection.is_in_shard(mesh) &&
          found.lacks(mesh)) {
        found.jobs.push_back({mesh});
        gone_.insert(mesh);
      }
    }
  }

  std::vector<Job> gone_from_pipes(std::span<const Job> jobs) {
    std::vector<Job> gone;
    for (const Job& job : jobs) {
      if (!job.piped_tar) continue;
      for (const std::string& mesh : job.piped_tar->missing()) gone.push_back({*gone_.insert(mesh).first});
    }
    return gone;
  }

  Judgement judgement_of(const Report& report) const {
    const std::string& path = report.file->path;
    return gone_.contains(path) ? judge_->judge_gone(path) : judge_->judge(report);
  }

  Outcome render(const Report& report) const {
    if (!report.error && !meets_all(filters_, report)) return {};
    const auto [verdict, new_entry] = judgement_of(report);
    Json kept;
    kept["verdict"] = verdict;
    if (new_entry) kept["entry"] = *new_entry;
    const std::string losses = batch_.format() == OutputFormat::kJson ? "" : describe_losses(report);
    return {text_of(verdict), losses + describe_failures(verdict), status_of(verdict), kept.dump()};
  }

  std::string text_of(const Json& verdict) const {
    if (batch_.format() == OutputFormat::kJson) {
      return json_text(verdict, !batch_.output && output_is_terminal());
    }
    return batch_.format() == OutputFormat::kCsv ? verdict_csv_row(verdict) : verdict_table_row(verdict);
  }

  void remember(const Outcome& outcome) {
    if (outcome.attachment.empty()) return;
    const Json kept = Json::parse(outcome.attachment);
    ++verdicts_;
    if (junit_file_) junit_.add(kept["verdict"]);
    if (kept.contains("entry")) {
      replacements_.emplace_back(path_from_json(kept["verdict"]["file"]), kept["entry"].get<std::string>());
    }
  }

  void update_baseline() {
    if (replacements_.empty()) return;
    // Another run may have updated it meanwhile, so the changes go into what it holds now.
    const Descriptor lock = lock_for_replacing(*options_.baseline);
    baseline_.emplace(*options_.baseline, false, complain);
    for (auto& [mesh, text] : replacements_) baseline_->replace(mesh, std::move(text));
    updated_baseline_->write(baseline_->text());
    updated_baseline_->commit();
    complain(fmt::format("updated {}{}{}", replacements_.size(),
                         replacements_.size() == 1 ? " entry of " : " entries of ",
                         printable(*options_.baseline)));
  }

  // A verdict depends on the mesh's own entry, so an edit to the baseline redoes only those that it concerns.
  ResumeSettings settings_to_resume() const {
    ResumeSettings settings = resume_settings(*batch_.given, batch_.resume);
    settings.context_of = [this](const Job& job) {
      return baseline_ ? baseline_->find(job.path).value_or(Json()).dump() : "";
    };
    settings.revive = [](Outcome& outcome) {
      if (!outcome.text.empty()) outcome.attachment = fmt::format(R"({{"verdict":{}}})", outcome.text);
    };
    return settings;
  }

  LoadOptions load_;
  const BatchOptions& batch_;
  const CheckOptions& options_;
  std::vector<Rule> filters_;
  Request request_;
  Outputs outputs_;
  std::optional<Baseline> baseline_;
  std::optional<Judge> judge_;
  std::set<std::string> gone_;
  std::optional<OutputFile> updated_baseline_;
  std::vector<std::pair<std::string, std::string>> replacements_;
  std::optional<OutputFile> junit_file_;
  JunitReport junit_;
  size_t verdicts_ = 0;
};

Status run(const CheckOptions& options) {
  Engine engine(options.mesh.device, complain);
  const Status status = Check(options).run(engine);
  leave(status);
}

}  // namespace

constexpr Command kCheckCommand{.name = "check",
                                .arguments = "[OPTIONS] PATH...",
                                .summary = "Check meshes against rules or a baseline",
                                .guesses = "validate verify test lint",
                                .examples = R"(
  meshgauge check part.stl --for print --bed 250x210x220 --min-wall 0.8
  meshgauge check part.stl --expect 'topology.watertight==true'
  meshgauge check models/ --baseline golden.jsonl --update
  meshgauge check models/ --baseline golden.jsonl --tolerance area=1e-6)",
                                .declare = declare_with<CheckOptions, bind, run>};

}  // namespace meshgauge::cli
