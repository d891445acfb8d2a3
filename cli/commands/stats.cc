#include <fmt/format.h>

#include <algorithm>

#include "app/batch/piped_tar.h"
#include "app/batch/record_file.h"
#include "app/options/mesh_options.h"
#include "cli/batch_console.h"
#include "cli/batch_options.h"
#include "cli/command.h"
#include "cli/resume_options.h"
#include "core/memory_budget.h"
#include "report/csv.h"
#include "report/rule.h"
#include "report/table.h"

namespace meshgauge::cli {
namespace {

struct StatsOptions {
  ReportOptions report;
  BatchOptions batch;
  std::vector<std::string> columns;
  bool only_lists = false;
  MeshOptions mesh;
};

void bind(CLI::App& parser, StatsOptions& options) {
  options.report.bind(parser, complain);
  options.batch.bind(parser);
  repeatable(parser.add_option("--columns", options.columns, "The fields that a table or a CSV file gets"),
             "A,B")
      ->delimiter(',')
      ->excludes("--only")
      ->excludes("--with");
  parser
      .add_flag("--list", options.only_lists,
                "Print a record with the path of each chosen file, and measure nothing")
      ->excludes("--output")
      ->excludes("--where")
      ->excludes("--columns")
      ->excludes("--format");
  options.mesh.bind(parser);
}

class Stats {
 public:
  explicit Stats(const StatsOptions& options)
      : load_(options.mesh.load),
        options_(options.batch),
        only_lists_(options.only_lists),
        rules_(parse_rules(options.report.where)),
        columns_(columns_named(options.columns)),
        shown_(options.report.request) {
    if (!columns_.empty()) show_only_columns();
    measured_ = shown_;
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
    if (options_.format() == OutputFormat::kCsv) {
      csv_ = columns_.empty() ? ReportCsv(shown_, load_.timing) : ReportCsv(columns_);
    } else if (options_.format() == OutputFormat::kTable) {
      table_ = columns_.empty() ? ReportTable(shown_) : ReportTable(columns_);
    }
  }

  Status run(Engine& engine) {
    Outputs outputs;
    outputs.add_results("output", options_.output.value_or("-"));
    FoundFiles found = find_files(options_.selection, outputs, load_);
    protect_earlier_results(found, options_.output);
    if (found.jobs.empty() && !found.has_mesh) complain("no mesh files were found");
    const Status status = only_lists_ ? list(found.jobs) : measure(engine, found);
    if (!found.passed_over.empty()) complain(found.describe_passed_over());
    return status;
  }

 private:
  void show_only_columns() {
    if (options_.format() == OutputFormat::kJson) {
      throw Error(ErrorCode::kUsage,
                  "--columns needs --format csv or table; --only chooses the sections of JSON");
    }
    shown_.sections = Sections::none();
    for (const ReportField* column : columns_) {
      column->add_to(shown_);
      load_.timing = load_.timing || column->section() == "run";
    }
  }

  static Status list(std::span<const Job> jobs) {
    std::string text;
    const auto add = [&](const Job& job) {
      text += json_text(Json{{"schema", kSchemaVersion}, {"file", path_json(job.path)}});
    };
    for (const Job& job : jobs) {
      if (!job.piped_tar) add(job);
      for (std::vector<Job> members; job.piped_tar && !(members = job.piped_tar->next_jobs()).empty();) {
        std::ranges::for_each(members, add);
      }
    }
    print(text);
    return Status::kFine;
  }

  Status measure(Engine& engine, FoundFiles& found) {
    RecordFile output(options_.output);
    if (measured_.can_spill()) allow_spilling();
    for_terminal_ = output.is_terminal();
    Batch batch = measuring_batch(engine, load_, measured_,
                                  [this](Report report) { return render(std::move(report)); });
    if (!table_) {
      output.keep_journal(resume_settings(*options_.given, options_.resume), record_format(),
                          options_.selection, found, batch);
    }
    output.start(header());
    const Status status = run_on_console(
        batch, found.jobs, options_.progress,
        [&](std::span<const Outcome> outcomes) { output.write(outcomes); },
        options_.output && !table_ ? "; add --resume to go on" : "");
    output.finish();
    return status;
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
      if (!columns_.empty() && std::ranges::count(columns_, "warnings", &ReportField::name) == 0)
        outcome.message = describe_losses(report);
      outcome.text = csv_->row(report, for_terminal_);
    } else {
      outcome.text = table_ ? table_->row(report) : json_text(report, for_terminal_);
    }
    return outcome;
  }

  std::string field_left_out(const Json& record) const {
    if (record.contains("findings")) return "findings";
    if (record.contains("parts_by") && !shown_.parts) return "parts";
    for (const ReportField* field : report_fields()) {
      if (section_number(field->section()) && !field->is_shown_by(shown_) && record.contains(field->pointer))
        return field->name;
    }
    return "";
  }

  RecordFormat record_format() const {
    if (!csv_) {
      RecordFormat format = RecordFormat::of_json_with("warnings");
      format.field_left_out = [this](const Json& record) { return field_left_out(record); };
      return format;
    }
    const auto earlier = std::make_shared<ReportCsv>(*csv_);
    return {header(), [earlier](std::string_view line) { return earlier->adopt_header(line); },
            [earlier](std::string_view row) { return earlier->parse(row); }, columns_.empty() ? "1," : ""};
  }

  LoadOptions load_;
  const BatchOptions& options_;
  bool only_lists_;
  std::vector<Rule> rules_;
  std::vector<const ReportField*> columns_;  // Those of --columns.
  Request shown_;
  Request measured_;  // Also what only the rules need.
  std::optional<ReportCsv> csv_;
  std::optional<ReportTable> table_;
  bool for_terminal_ = false;
};

Status run(const StatsOptions& options) {
  Engine engine(options.mesh.device, complain);
  leave(Stats(options).run(engine));
}

}  // namespace

constexpr Command kStatsCommand{.name = "stats",
                                .arguments = "[OPTIONS] PATH...",
                                .summary = "Measure meshes: one report for each",
                                .guesses = "measure statistics volume area",
                                .examples = R"(
  meshgauge stats part.obj
  meshgauge stats part.stl --only area,volume --device cpu
  meshgauge stats scene.glb --by material --percentiles
  meshgauge stats models/ --where 'topology.watertight==false' --format table
  meshgauge stats parts/ --format csv --columns solid.volume,solid.error
  meshgauge stats models/ -o stats.jsonl --resume
  find . -name '*.ply' -print0 | meshgauge stats --files-from - -0 -o stats.csv)",
                                .declare = declare_with<StatsOptions, bind, run>};

}  // namespace meshgauge::cli
