#include "app/operations/inspect.h"

#include <fmt/format.h>

#include "app/backends/links.h"
#include "app/batch/record_file.h"
#include "app/options/mesh_options.h"
#include "app/options/shape_options.h"
#include "cli/batch_console.h"
#include "cli/batch_options.h"
#include "cli/command.h"
#include "cli/page/mesh_page.h"
#include "cli/resume_options.h"
#include "io/text.h"
#include "report/inspection/inertial.h"
#include "report/inspection/inspection.h"
#include "report/inspection/quote.h"
#include "report/rule.h"

namespace meshgauge::cli {
namespace {

struct InspectOptions {
  IntendedUse use;
  ReportOptions report;
  BatchOptions batch;
  std::optional<std::string> page;
  MeshOptions mesh;
};

void bind(CLI::App& parser, InspectOptions& options) {
  static constexpr auto kFormats = std::to_array<std::string_view>({"text", "json", "csv", "urdf", "mjcf"});
  bind_use(parser, options.use);
  parser
      .add_option("--html", options.page, "Also write a page about one mesh, with a view that can be turned")
      ->option_text("OUT.html");
  options.report.bind_where(parser);
  bind_section_options(parser, options.report.request, complain);
  options.batch.bind(parser, {kFormats,
                              "Default: text. json is the whole report with its findings, csv a row for a "
                              "quote; urdf and mjcf are a link's <inertial>"});
  options.mesh.bind(parser);
}

OutputFormat format_by_name(std::string_view output) {
  const std::string name = lower_case(output);
  if (name.ends_with(".csv")) return OutputFormat::kCsv;
  return name.ends_with(".json") || name.ends_with(".jsonl") ? OutputFormat::kJson : OutputFormat::kText;
}

class Inspect {
 public:
  explicit Inspect(const InspectOptions& options)
      : use_(as_read_with(options.use, options.mesh.load)),
        load_(options.mesh.load),
        batch_(options.batch),
        format_(batch_.chosen_format.value_or(format_by_name(batch_.output.value_or("")))),
        request_(options.report.request),
        page_path_(options.page),
        list_(use_, is_weighed()) {
    if (batch_.resume && format_ != OutputFormat::kJson) {
      throw Error(ErrorCode::kUsage, "inspect --resume needs --format json");
    }
    for (const std::string& text : options.report.where) add_filter(Rule(text, verdict_fields()));
    if (format_ == OutputFormat::kCsv) csv_.emplace();
    if (writes_inertial() && (use_.bed || request_.shape.min_wall ||
                              use_.purpose.value_or(Purpose::kSimulation) != Purpose::kSimulation)) {
      throw Error(ErrorCode::kUsage,
                  "an <inertial> has no verdict, so --for, --bed and --min-wall don't apply");
    }
    if (writes_inertial() && !is_weighed()) {
      throw Error(ErrorCode::kUsage, "an <inertial> needs --density KG_PER_M3 or --mass KG");
    }
  }

  Status run(Engine& engine) {
    Outputs outputs;
    outputs.add_results("output", batch_.output.value_or("-"));
    if (page_path_) outputs.add_results("page", *page_path_);
    FoundFiles found = find_files(batch_.selection, outputs, load_);
    protect_earlier_results(found, batch_.output);
    if (found.jobs.empty() && !found.has_mesh) complain("no mesh files were found");
    is_of_one_file_ = is_one_file(batch_.selection, found);
    if (page_path_ && (!is_of_one_file_ || batch_.resume)) {
      throw Error(
          ErrorCode::kUsage,
          "--html is the page of one mesh. For many, give the output of --format json to 'meshgauge report'");
    }
    choose_sections();

    RecordFile output(batch_.output);
    for_terminal_ = output.is_terminal();
    Batch batch =
        measuring_batch(engine, load_, request_, [this](const Report& report) { return render(report); });
    if (page_path_) {
      batch.work = [&](const Job& job, const JobResources& /*resources*/) {
        return render(measure_for_page(engine, job));
      };
    }
    if (format_ == OutputFormat::kJson) {
      output.keep_journal(resume_settings(*batch_.given, batch_.resume),
                          RecordFormat::of_json_with("findings"), batch_.selection, found, batch);
    }
    // A screen or an <inertial> has no place for an error, so a failure leaves the file as it was.
    const bool starts_on_success =
        is_of_one_file_ && !found.jobs.empty() && format_ != OutputFormat::kJson && !csv_;
    if (!starts_on_success) output.start(header(!found.jobs.empty()));
    const Status status =
        run_on_console(batch, found.jobs, batch_.progress, [&](std::span<const Outcome> outcomes) {
          if (starts_on_success && outcomes.front().status != Status::kTrouble) output.start("");
          output.write(outcomes);
          for (const Outcome& outcome : outcomes) list_.count(outcome.attachment);
        });
    output.write(std::array{Outcome{list_.summary()}});
    output.finish();
    if (!found.passed_over.empty()) complain(found.describe_passed_over());
    return status;
  }

 private:
  bool is_weighed() const { return request_.shape.density || request_.shape.mass; }
  bool writes_inertial() const { return format_ == OutputFormat::kUrdf || format_ == OutputFormat::kMjcf; }
  bool writes_list() const { return format_ == OutputFormat::kText && !is_of_one_file_; }

  std::string header(bool has_files) const {
    if (csv_) return csv_->header();
    return writes_list() && has_files ? list_.header() : "";
  }

  void add_filter(const Rule& rule) {
    const std::string_view name = rule.field().name;
    if (name == "passed" && !use_.is_stated())
      throw Error(ErrorCode::kUsage, "a rule on 'passed' needs --for or --bed");
    if (is_within(name, "bed") && !use_.bed) throw Error(ErrorCode::kUsage, "a rule on 'bed' needs --bed");
    (name == "passed" || is_within(name, "bed") ? verdict_filters_ : filters_).push_back(rule);
  }

  bool is_wanted(const Report& report, const IntendedUse& use) const {
    if (!meets_all(filters_, report)) return false;
    const Json record = verdict_filters_.empty() ? Json() : inspection_json(report, use);
    return std::ranges::all_of(verdict_filters_, [&](const Rule& rule) { return rule.holds_in(record); });
  }

  void choose_sections() {
    Sections& sections = request_.sections;
    if (format_ != OutputFormat::kJson && !page_path_) sections.keep_only_optional();
    use_.add_to(request_);
    request_.judges_links = !writes_inertial();
    for (const Rule& rule : filters_) rule.field().add_to(request_);
    if (format_ == OutputFormat::kJson) sections.merge(*read_sections("all", SectionsOption::kWith));
    if (csv_) csv_->add_to(request_);
    if (format_ != OutputFormat::kText || writes_list()) return;
    sections.add("thickness");
    if (use_.purpose == Purpose::kPrint) sections.add("overhang").add("build");
    if (use_.purpose == Purpose::kSimulation) sections.add("hull");
  }

  Report measure_for_page(Engine& engine, const Job& job) const {
    MeshPage page(page_path_.value());
    const Input input = open_input(job.path, load_, open_options_of(job));
    const Needs needs = request_.sections.needs() | needs::kReuse | needs::kColours;
    const UpAxis up = request_.shape.up;
    Report report;
    engine.run(workload_of(input, load_, needs), 0, [&](Backend& backend) {
      Timeline timeline;
      const auto surface = backend.load(input, load_.for_request(request_), needs, timeline);
      report = surface->measure(request_, timeline);
      report.links = measure_links(backend, input, load_, request_);
      if (load_.strict) refuse_warnings(report.warnings);
      page.take(*surface, report, use_, only_if(stands_as_asked_, up), timeline);
      if (load_.timing) report.run = timeline;
    });
    page.commit();
    return report;
  }

  Outcome render(const Report& report) const {
    const IntendedUse use = as_read_with(use_, load_, report.file);
    if (!report.error && !is_wanted(report, use)) return {};
    Outcome outcome{.status = report.error ? Status::kTrouble : Status::kFine};
    if (format_ == OutputFormat::kJson) {
      outcome.text = json_text(inspection_json(report, use), for_terminal_);
    } else if (csv_) {
      outcome.text = csv_->row(report, use, for_terminal_);
    } else if (writes_list()) {
      InspectionList::Line line = list_.line_for(report);
      outcome.text = std::move(line.text);
      outcome.attachment = std::move(line.tally);
    } else if (!report.error) {
      outcome = writes_inertial() ? inertial_of(ReportView(report), report.file->path)
                                  : Outcome{inspection_text(ReportView(report), use)};
    }
    if (csv_ || writes_list() || writes_inertial()) outcome.message += describe_losses(report);
    return outcome;
  }

  Outcome inertial_of(const ReportView& mesh, const std::string& path) const {
    Outcome outcome{format_ == OutputFormat::kUrdf ? urdf_inertial(mesh) : mjcf_inertial(mesh)};
    if (!is_of_one_file_) outcome.text.insert(0, xml_comment(path));
    const auto tell = [&](const std::string& doubt) {
      outcome.message += fmt::format("{}: {}\n", printable(path), doubt);
    };
    for (const Warning& warning : mesh.report().warnings) {
      if (warning.code == "unit_overridden") tell(warning.message);
    }
    // The figures allow for every other flaw.
    for (const Finding& finding : findings_of(mesh, {Purpose::kSimulation, {}, use_.units})) {
      if (finding.code == "doubtful" || finding.code == "unit") tell(finding.message);
    }
    return outcome;
  }

  IntendedUse use_;
  const LoadOptions& load_;
  const BatchOptions& batch_;
  OutputFormat format_;
  std::vector<Rule> filters_;
  std::vector<Rule> verdict_filters_;
  std::optional<InspectionCsv> csv_;
  Request request_;
  const std::optional<std::string>& page_path_;
  // Whether the page shows it as on a printer, and not as its format has it.
  bool stands_as_asked_ = request_.sections.shows("overhang") || use_.purpose == Purpose::kPrint;
  InspectionList list_;
  bool is_of_one_file_ = false;
  bool for_terminal_ = false;
};

Status run(const InspectOptions& options) {
  Engine engine(options.mesh.device, complain);
  leave(Inspect(options).run(engine));
}

}  // namespace

constexpr Command kInspectCommand{
    .name = "inspect",
    .arguments = "[OPTIONS] PATH...",
    .summary = "Say what a mesh is, what is wrong with it, and where",
    .guesses = "info show describe summary analyze analyse examine diagnose",
    .note = "It exits with 0 whatever it finds. To fail a build, use 'check --for'.",
    .examples = R"(
  meshgauge inspect part.stl
  meshgauge inspect part.stl --unit mm --for print --bed 250x210x220
  meshgauge inspect order/ --unit mm --for print --density 1240 -o quote.csv
  meshgauge inspect part.stl --html part.html
  meshgauge inspect link.stl --unit m --mass 1.2 --format urdf
  meshgauge inspect models/ --for training)",
    .declare = declare_with<InspectOptions, bind, run>};

}  // namespace meshgauge::cli
