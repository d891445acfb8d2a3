#include <algorithm>
#include <filesystem>
#include <set>

#include "cli/batch/resume.h"
#include "cli/check/baseline.h"
#include "cli/check/verdicts.h"
#include "cli/commands.h"
#include "cli/corrections.h"
#include "cli/rule.h"
#include "io/text.h"
#include "io/write/output_file.h"

namespace meshgauge::cli {
namespace {

using OutputFormat = BatchOptions::Format;

Json failure(const std::string& field, const Json& expected, const Json& actual) {
  return {{"field", field}, {"expected", expected}, {"actual", actual}};
}

// The baseline and the meshes don't match up. Scripts go by the code.
Json mismatch(const std::string& field, const char* code, const char* message) {
  Json entry = failure(field, nullptr, nullptr);
  entry["code"] = code;
  entry["message"] = message;
  return Json::array({entry});
}

Status status_of(const Json& verdict) {
  if (verdict.contains("error")) return Status::kTrouble;
  return verdict.at("passed") == true ? Status::kFine : Status::kDiffers;
}

void check_usage(const BatchOptions& batch, const CheckOptions& options) {
  if (options.expectations.empty() && !options.baseline) {
    throw Error(ErrorCode::kUsage,
                "there is nothing to check against: give --expect RULE or --baseline FILE");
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
  Check(const SharedOptions& shared, const BatchOptions& batch, const CheckOptions& options)
      : load_(shared.load),
        batch_(batch),
        options_(options),
        tolerances_(options.tolerances),
        expectations_(parse_rules(options.expectations)),
        filters_(parse_rules(batch.where)),
        request_(batch.request) {
    check_usage(batch, options);
    outputs_ = outputs_of(batch, options);
    if (options.baseline) baseline_.emplace(*options.baseline, options.update);
    choose_sections();
    if (options.update) updated_baseline_.emplace(*options.baseline);
    if (options.junit) junit_file_.emplace(*options.junit);
  }

  Status run(Engine& engine) {
    const std::vector<std::string> entries = baseline_ ? baseline_->meshes() : std::vector<std::string>();
    FoundFiles found = find_files(batch_.selection, outputs_, load_, entries);
    protect_earlier_results(found, batch_.output, batch_.resume);
    if (options_.update) protect_earlier_results(found, options_.baseline, false);
    add_gone_meshes(entries, found);
    if (found.jobs.empty() && !found.has_mesh) {
      throw Error(ErrorCode::kUsage, found.describe_lack() + ", so nothing was checked");
    }
    StreamOutput output(batch_.output);
    const Batch batch{engine,
                      load_,
                      request_,
                      batch_.progress,
                      [this](const Job& job, const Json& record) { return render(job, record); },
                      [&](std::span<const Outcome> outcomes) {
                        output.write(outcomes);
                        for (const Outcome& outcome : outcomes) remember(outcome);
                      }};
    const Status earlier =
        batch_.resume ? skip_what_is_done(output, record_format(), found, batch) : Status::kFine;
    output.start(batch_.format() == OutputFormat::kCsv ? kVerdictCsvHeader : "");
    const Status status = std::max(earlier, batch.run(found.jobs));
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
  // Only what will be compared is measured. A new baseline entry gets all that was asked for.
  void choose_sections() {
    for (const ReportField& field : report_fields()) {
      const bool* wanted = section_flag(request_.sections, field.name);
      if (wanted != nullptr && !*wanted) tolerances_.ignored.push_back(field.name);
    }
    if (!options_.update) request_.sections = Sections::none();
    if (baseline_) baseline_->request_fields(request_);
    // The default tolerance scales with these.
    if (baseline_) request_.sections.bounds = request_.sections.area = true;
    for (const Rule& rule : expectations_) request_field(rule.field(), request_);
    for (const Rule& rule : filters_) request_field(rule.field(), request_);
  }

  // An entry under a checked folder whose file is missing becomes a job, and so gets its verdict in turn.
  void add_gone_meshes(std::span<const std::string> entries, FoundFiles& found) {
    namespace fs = std::filesystem;
    for (const std::string& mesh : entries) {
      const auto holds_it = [&](const std::string& folder) {
        return batch_.selection.as_found_in(folder, mesh).has_value();
      };
      std::error_code ignored;
      if (std::ranges::any_of(found.folders, holds_it) && batch_.selection.is_in_shard(mesh) &&
          !fs::exists(fs::symlink_status(mesh, ignored))) {
        found.jobs.push_back({mesh});
        gone_.insert(mesh);
      }
    }
  }

  Json baseline_failures(const Job& job, const Json& report) const {
    std::optional<Json> expected = baseline_->find(job.path);
    if (!expected) {
      return mismatch("baseline", "no_entry", "the baseline has no entry for this path; --update adds one");
    }
    if (expected->contains("error")) return Json::array({failure("error", (*expected)["error"], nullptr)});
    correct_entry(*expected, report);
    const Differences differences = compare_reports(*expected, report, tolerances_);
    if (differences.compared == 0) {
      return mismatch("baseline", "nothing_compared", "its entry and the options leave no field to compare");
    }
    Json failures = Json::array();
    for (const Difference& difference : differences.list) {
      failures.push_back(failure(difference.field, difference.expected, difference.actual));
      if (difference.allowed) failures.back()["tolerance"] = *difference.allowed;
    }
    return failures;
  }

  // Without what was measured only for rules and tolerances.
  Json as_entry(const Job& job, Json report) const {
    Sections asked = batch_.request.sections;
    const Json old = baseline_->find(job.path).value_or(Json());
    for (const ReportField& field : report_fields()) {
      const bool* wanted = section_flag(asked, field.name);
      if (wanted != nullptr && !*wanted && !old.contains(field.name)) report.erase(field.name);
    }
    return report;
  }

  Outcome render(const Job& job, const Json& record) const {
    const bool is_gone = gone_.contains(job.path);
    const bool is_measured = !record.contains("error");
    if (is_measured && !std::ranges::all_of(filters_, [&](const Rule& rule) { return rule.holds(record); })) {
      return {};
    }
    Json failures = Json::array();
    if (is_gone) {
      failures =
          mismatch("file", "missing_mesh", "the baseline names it, but it is gone; --update drops its entry");
    }
    if (is_measured && baseline_) failures = baseline_failures(job, record);

    Json kept;
    const bool updates = options_.update && !failures.empty();
    if (updates) {
      kept["entry"] = is_gone ? "" : baseline_->entry_text(job.path, as_entry(job, record));
      failures = Json::array();
    }
    for (const Rule& rule : expectations_) {
      if (!is_measured || rule.holds(record)) continue;
      failures.push_back(failure(rule.field().name, rule.value(), rule.field().value_in(record)));
      failures.back()["comparison"] = rule.comparison();
    }
    Json verdict = {{"schema", kSchemaVersion},
                    {"file", path_json(job.path)},
                    {"passed", failures.empty() && (is_measured || is_gone)},
                    {"failures", failures}};
    if (updates) verdict["updated"] = true;
    if (!is_measured && !is_gone) verdict["error"] = record["error"];
    if (is_measured && !record["warnings"].empty()) verdict["warnings"] = record["warnings"];
    if (record.contains("run")) verdict["run"] = record["run"];
    kept["verdict"] = verdict;
    return {text_of(verdict), describe_failures(verdict), status_of(verdict), kept.dump()};
  }

  std::string text_of(const Json& verdict) const {
    if (batch_.format() == OutputFormat::kJson) {
      return json_text(verdict, !batch_.output && output_is_terminal());
    }
    return batch_.format() == OutputFormat::kCsv ? verdict_csv_row(verdict) : verdict_table_row(verdict);
  }

  void remember(const Json& verdict) {
    ++verdicts_;
    if (junit_file_) junit_.add(verdict);
  }

  void remember(const Outcome& outcome) {
    if (outcome.attachment.empty()) return;
    const Json kept = Json::parse(outcome.attachment);
    remember(kept["verdict"]);
    if (kept.contains("entry")) {
      replacements_.emplace_back(path_from_json(kept["verdict"]["file"]), kept["entry"].get<std::string>());
    }
  }

  void update_baseline() {
    if (replacements_.empty()) return;
    // Another run may have updated it meanwhile, so the changes go into what it holds now.
    const Descriptor lock = lock_for_replacing(*options_.baseline);
    baseline_.emplace(*options_.baseline, false);
    for (auto& [mesh, text] : replacements_) baseline_->replace(mesh, std::move(text));
    updated_baseline_->write(baseline_->text());
    updated_baseline_->commit();
    complain("updated " + std::to_string(replacements_.size()) +
             (replacements_.size() == 1 ? " entry of " : " entries of ") + printable(*options_.baseline));
  }

  // A verdict doesn't show the rules behind it, so some are reached again.
  RecordFormat record_format() {
    const auto take = [this](const Json& verdict) {
      verdict.at("failures");
      remember(verdict);
      return status_of(verdict);
    };
    const auto objection = [this](const Json& verdict) {
      return differs_by_strictness(verdict, load_.strict) ? "--strict" : "";
    };
    const auto essence = [](const Json& verdict) {
      Json failures = verdict.at("failures");
      for (Json& each : failures) {
        each = {each.at("field"), each.at("expected"), each.at("actual"), each.value("comparison", "")};
      }
      return failures;
    };
    return {"", {}, parse_json_record, objection, take, !filters_.empty(), essence};
  }

  LoadOptions load_;
  const BatchOptions& batch_;
  const CheckOptions& options_;
  Tolerances tolerances_;
  std::vector<Rule> expectations_;
  std::vector<Rule> filters_;
  Request request_;
  Outputs outputs_;
  std::optional<Baseline> baseline_;
  std::set<std::string> gone_;
  std::optional<OutputFile> updated_baseline_;
  std::vector<std::pair<std::string, std::string>> replacements_;
  std::optional<OutputFile> junit_file_;
  JunitReport junit_;
  size_t verdicts_ = 0;
};

}  // namespace

Status run_check(const SharedOptions& shared, const BatchOptions& batch, const CheckOptions& options) {
  Engine engine(shared.device, complain);
  const Status status = Check(shared, batch, options).run(engine);
  leave(status);
}

}  // namespace meshgauge::cli
