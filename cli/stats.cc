#include <algorithm>

#include "cli/batch/resume.h"
#include "cli/commands.h"
#include "cli/rule.h"
#include "io/write/csv.h"
#include "io/write/table.h"

namespace meshgauge::cli {
namespace {

using OutputFormat = BatchOptions::Format;

Status status_of(const Json& record) { return record.contains("error") ? Status::kTrouble : Status::kFine; }

class Stats {
 public:
  Stats(const SharedOptions& shared, const BatchOptions& options)
      : load_(shared.load),
        options_(options),
        rules_(parse_rules(options.where)),
        measured_(options.request) {
    if (options.request.parts && options.format() != OutputFormat::kJson) {
      throw Error(ErrorCode::kUsage, "--by needs --format json, because a row has no room for a list");
    }
    if (options.resume && options.format() == OutputFormat::kTable) {
      throw Error(ErrorCode::kUsage, "--resume needs --format json or csv");
    }
    for (const Rule& rule : rules_) request_field(rule.field(), measured_);
    if (options.format() == OutputFormat::kCsv) csv_.emplace(options.request, load_.timing);
    if (options.format() == OutputFormat::kTable) table_.emplace(options.request.sections);
  }

  Status run(Engine& engine) {
    Outputs outputs;
    outputs.add_results("output", options_.output.value_or("-"));
    FoundFiles found = find_files(options_.selection, outputs, load_);
    protect_earlier_results(found, options_.output, options_.resume);
    if (found.jobs.empty() && !found.has_mesh) complain("no mesh files were found");
    const Status status = options_.only_lists ? list(found.jobs) : measure(engine, found);
    if (!found.passed_over.empty()) complain(found.describe_passed_over());
    return status;
  }

 private:
  static Status list(std::span<const Job> jobs) {
    std::string text;
    for (const Job& job : jobs) {
      text += json_text({{"schema", kSchemaVersion}, {"file", path_json(job.path)}});
    }
    print(text);
    return Status::kFine;
  }

  Status measure(Engine& engine, FoundFiles& found) {
    StreamOutput output(options_.output);
    for_terminal_ = output.is_terminal();
    const Batch batch{engine,
                      load_,
                      measured_,
                      options_.progress,
                      [this](const Job&, Json record) { return render(std::move(record)); },
                      [&](std::span<const Outcome> outcomes) { output.write(outcomes); },
                      options_.output && !table_ ? "; add --resume to go on" : ""};
    const Status earlier =
        options_.resume ? skip_what_is_done(output, record_format(), found, batch) : Status::kFine;
    output.start(header());
    if (earlier != Status::kFine) {
      complain("the earlier run left records of files that could not be measured");
    }
    if (columns_left_out_ > 0) {
      complain("an earlier release began this file, so it goes on without today's last " +
               std::to_string(columns_left_out_) + " columns");
    }
    const Status status = batch.run(found.jobs);
    output.finish();
    return std::max(earlier, status);
  }

  std::string header() const {
    if (csv_) return csv_->header();
    return table_ ? table_->header() : "";
  }

  bool is_asked_for(const ReportField& field) const {
    Sections sections = options_.request.sections;
    const bool* wanted = section_flag(sections, field.section());
    return (wanted == nullptr || *wanted) && (options_.request.percentiles || !field.is_percentile());
  }

  Outcome render(Json record) const {
    if (!rules_.empty() && !record.contains("error")) {
      if (!std::ranges::all_of(rules_, [&](const Rule& rule) { return rule.holds(record); })) return {};
      // What was measured only for the rules goes again.
      for (const ReportField& field : report_fields()) {
        if (!is_asked_for(field) && record.contains(field.pointer)) {
          record[field.pointer.parent_pointer()].erase(field.pointer.back());
        }
      }
    }
    Outcome outcome{.status = status_of(record)};
    if (csv_) {
      outcome.text = csv_->row(record, for_terminal_);
    } else {
      outcome.text = table_ ? table_->row(record) : json_text(record, for_terminal_);
    }
    return outcome;
  }

  // The header of a CSV file settles its sections, but each JSON record has its own.
  std::string objection_to_sections(const Json& record) const {
    for (const ReportField& field : report_fields()) {
      Sections any;
      const bool is_section = section_flag(any, field.name) != nullptr;
      if ((is_section || field.is_percentile()) && is_asked_for(field) != record.contains(field.pointer)) {
        return is_section ? "--only" : "--percentiles";
      }
    }
    const auto& parts = options_.request.parts;
    if (record.value("parts_by", "") != (parts ? kPartKindNames.at(static_cast<size_t>(*parts)) : "")) {
      return "--by";
    }
    return record.contains("run") == load_.timing ? "" : "--timing";
  }

  std::string objection(const Json& record) const {
    if (differs_by_strictness(record, load_.strict)) return "--strict";
    if (record.contains("error")) return "";
    const Json& file = record.at("file");
    const Format format =
        enumerator_named<Format>(kFormatNames, file.at("format").get<std::string>()).value_or(Format::kObj);
    if (load_.format.value_or(format) != format) return "--input-format";
    if (file.at("welded") != load_.welds(format)) return "--weld";
    if (file.contains("reader") != (load_.use_tinyobjloader && format == Format::kObj)) return "--reader";
    if (std::ranges::any_of(
            rules_, [&](const Rule& rule) { return is_asked_for(rule.field()) && !rule.holds(record); })) {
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
  std::vector<Rule> rules_;
  Request measured_;
  std::optional<ReportCsv> csv_;
  std::optional<ReportTable> table_;
  bool for_terminal_ = false;
  size_t columns_left_out_ = 0;
};

}  // namespace

Status run_stats(const SharedOptions& shared, const BatchOptions& options) {
  Engine engine(shared.device, complain);
  leave(Stats(shared, options).run(engine));
}

}  // namespace meshgauge::cli
