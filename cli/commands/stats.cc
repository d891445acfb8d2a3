#include <fmt/format.h>

#include <algorithm>

#include "batch/resume.h"
#include "cli/batch_console.h"
#include "cli/batch_options.h"
#include "cli/command.h"
#include "cli/mesh_options.h"
#include "report/csv.h"
#include "report/rule.h"
#include "report/table.h"

namespace meshgauge::cli {
namespace {

struct StatsOptions {
  ReportOptions report;
  BatchOptions batch;
  bool only_lists = false;
  MeshOptions mesh;
};

void bind(CLI::App& parser, StatsOptions& options) {
  options.report.bind(parser);
  options.batch.bind(parser);
  parser
      .add_flag("--list", options.only_lists,
                "Print a record with the path of each chosen file, and measure nothing")
      ->excludes("--output")
      ->excludes("--where")
      ->excludes("--format");
  options.mesh.bind(parser);
}

Status status_of(const Json& record) { return record.contains("error") ? Status::kTrouble : Status::kFine; }

class Stats {
 public:
  explicit Stats(const StatsOptions& options)
      : load_(options.mesh.load),
        options_(options.batch),
        only_lists_(options.only_lists),
        rules_(parse_rules(options.report.where)),
        shown_(options.report.request),
        measured_(shown_) {
    if (shown_.parts && options_.format() != OutputFormat::kJson) {
      throw Error(ErrorCode::kUsage, "--by needs --format json, because a row has no room for a list");
    }
    if (options_.resume && options_.format() == OutputFormat::kTable) {
      throw Error(ErrorCode::kUsage, "--resume needs --format json or csv");
    }
    for (const Rule& rule : rules_) {
      rule.field().add_to(measured_);
      if (!options.report.has_only) shown_.sections.add(rule.field().section());
    }
    if (options_.format() == OutputFormat::kCsv) csv_.emplace(shown_, load_.timing);
    if (options_.format() == OutputFormat::kTable) table_.emplace(shown_.sections);
  }

  Status run(Engine& engine) {
    Outputs outputs;
    outputs.add_results("output", options_.output.value_or("-"));
    FoundFiles found = find_files(options_.selection, outputs, load_);
    protect_earlier_results(found, options_.output, options_.resume);
    if (found.jobs.empty() && !found.has_mesh) complain("no mesh files were found");
    const Status status = only_lists_ ? list(found.jobs) : measure(engine, found);
    if (!found.passed_over.empty()) complain(found.describe_passed_over());
    return status;
  }

 private:
  static Status list(std::span<const Job> jobs) {
    std::string text;
    for (const Job& job : jobs) {
      text += json_text(Json{{"schema", kSchemaVersion}, {"file", path_json(job.path)}});
    }
    print(text);
    return Status::kFine;
  }

  Status measure(Engine& engine, FoundFiles& found) {
    StreamOutput output(options_.output);
    for_terminal_ = output.is_terminal();
    const Batch batch = measuring_batch(engine, load_, measured_,
                                        [this](Report report) { return render(std::move(report)); });
    const Status earlier =
        options_.resume ? skip_what_is_done(output, record_format(), found, batch) : Status::kFine;
    output.start(header());
    if (earlier != Status::kFine) {
      complain("the earlier run left records of files that could not be measured");
    }
    if (columns_left_out_ > 0) {
      complain(
          fmt::format("an earlier release began this file, so it goes on without today's last {} columns",
                      columns_left_out_));
    }
    const Status status = run_on_console(
        batch, found.jobs, options_.progress,
        [&](std::span<const Outcome> outcomes) { output.write(outcomes); },
        options_.output && !table_ ? "; add --resume to go on" : "");
    output.finish();
    return std::max(earlier, status);
  }

  std::string header() const {
    if (csv_) return csv_->header();
    return table_ ? table_->header() : "";
  }

  Outcome render(Report report) const {
    if (!report.error && !meets_all(rules_, report)) return {};
    report.request = shown_;
    Outcome outcome{.status = report.error ? Status::kTrouble : Status::kFine};
    if (csv_) {
      outcome.text = csv_->row(report, for_terminal_);
    } else {
      outcome.text = table_ ? table_->row(report) : json_text(report, for_terminal_);
    }
    return outcome;
  }

  // The header of a CSV file settles its sections, but each JSON record has its own.
  std::string objection_to_sections(const Json& record) const {
    for (const SectionType& type : section_types()) {
      if (shown_.sections.shows(type.name) != record.contains(type.name))
        return type.is_optional ? "--with" : "--only";
    }
    for (const ReportField* field : report_fields()) {
      if (field->is_percentile() && field->is_shown_by(shown_) != record.contains(field->pointer))
        return "--percentiles";
    }
    const auto& parts = shown_.parts;
    if (record.value("parts_by", "") != (parts ? kPartKindNames.at(static_cast<size_t>(*parts)) : "")) {
      return "--by";
    }
    return record.contains("run") == load_.timing ? "" : "--timing";
  }

  std::string objection(const Json& record) const {
    if (differs_by_strictness(record, load_.strict)) return "--strict";
    if (record.contains("error")) return "";
    const Json& file = record.at("file");
    const Format* format = format_named(file.at("format").get<std::string>());
    if (format == nullptr || (load_.format != nullptr && load_.format != format)) return "--input-format";
    if (file.at("welded") != load_.welds(*format)) return "--weld";
    if (file.contains("reader") != (load_.use_tinyobjloader && format == &kObjFormat)) return "--reader";
    if (std::ranges::any_of(rules_, [&](const Rule& rule) {
          return rule.field().is_shown_by(shown_) && !rule.holds_in(record);
        })) {
      return "--where";
    }
    return csv_ ? "" : objection_to_sections(record);
  }

  bool adopt_header(std::string_view line) {
    const std::optional<size_t> left_out = csv_->adopt_header(line);
    columns_left_out_ = left_out.value_or(0);
    return left_out.has_value();
  }

  RecordFormat record_format() {
    return {header(),
            [this](std::string_view line) { return adopt_header(line); },
            [this](std::string_view text) { return csv_ ? csv_->parse(text) : parse_json_record(text); },
            [this](const Json& record) { return objection(record); },
            status_of,
            !rules_.empty()};
  }

  LoadOptions load_;
  const BatchOptions& options_;
  bool only_lists_;
  std::vector<Rule> rules_;
  Request shown_;
  Request measured_;  // Also what only the rules need.
  std::optional<ReportCsv> csv_;
  std::optional<ReportTable> table_;
  bool for_terminal_ = false;
  size_t columns_left_out_ = 0;
};

Status run(const StatsOptions& options) {
  Engine engine(options.mesh.device, complain);
  leave(Stats(options).run(engine));
}

}  // namespace

constexpr Command kStatsCommand{.name = "stats",
                                .arguments = "[OPTIONS] PATH...",
                                .summary = "Measure meshes: one report for each",
                                .examples = R"(
  meshgauge stats part.obj
  meshgauge stats part.stl --only area,volume --device cpu
  meshgauge stats scene.glb --by material --percentiles
  meshgauge stats models/ --where 'topology.watertight==false' --format table
  meshgauge stats models/ -o stats.jsonl --resume
  find . -name '*.ply' -print0 | meshgauge stats --files-from - -0 -o stats.csv)",
                                .declare = declare_with<StatsOptions, bind, run>};

}  // namespace meshgauge::cli
