// The page is a template with one row of data for each file. Its own script does the rest.
#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "batch/outputs.h"
#include "cli/command.h"
#include "io/text.h"
#include "io/write/output_file.h"
#include "report/fields.h"
#include "report/saved_reports.h"

namespace meshgauge::cli {
namespace {

struct PageOptions {
  std::string stats;
  std::string output;
};

void bind(CLI::App& parser, PageOptions& options) {
  parser.add_option("STATS", options.stats, "The JSON that 'stats' wrote, or - for standard input")
      ->required();
  parser.add_option("-o,--output", options.output, "The page to write")->option_text("OUT.html")->required();
}

constexpr std::string_view kPage =
#include "cli/page/page.inc"
    ;
constexpr std::string_view kDataMark = "@DATA@";

constexpr auto kColumns = std::to_array<std::string_view>({"file.path",
                                                           "file.format",
                                                           "file.bytes",
                                                           "counts.triangles",
                                                           "topology.watertight",
                                                           "topology.manifold",
                                                           "topology.components",
                                                           "topology.boundary_edges",
                                                           "topology.nonmanifold_edges",
                                                           "topology.nonmanifold_vertices",
                                                           "topology.misoriented_edges",
                                                           "topology.duplicate_triangles",
                                                           "quality.degenerate_triangles",
                                                           "quality.angle.min",
                                                           "quality.aspect_ratio.mean",
                                                           "bounds.diagonal",
                                                           "fingerprint",
                                                           "error.code",
                                                           "error.message",
                                                           "error.line"});

// No name can close the script element, or open a comment in it.
std::string as_script_text(const Json& value) {
  std::string text;
  for (const char letter : value.dump()) text += letter == '<' ? "\\u003c" : std::string(1, letter);
  return text;
}

// Four digits are all that the page shows.
Json shortened(const Json& value) {
  if (value.is_structured()) return nullptr;
  return value.is_number_float() ? Json(std::stod(fmt::format("{:.4g}", value.get<double>()))) : value;
}

Status run(const PageOptions& options) {
  const auto& [stats, output] = options;
  Outputs outputs;
  outputs.add_results("output", output);
  outputs.protect(stats, "the input");
  OutputFile page(output);
  std::vector<const ReportField*> fields;
  fields.reserve(kColumns.size());
  for (const std::string_view name : kColumns) fields.push_back(&field_named(name));

  const size_t mark = kPage.find(kDataMark);
  std::string text(kPage.substr(0, mark));
  text += R"({"source":)" + as_script_text(escape_invalid_utf8(stats)) + R"(,"columns":)" +
          as_script_text(kColumns) + R"(,"rows":[)";
  const char* separator = "\n";
  read_saved_reports(stats, true, complain, [&](const SavedReport& saved) {
    if (saved.record.contains("passed") && !saved.record.contains("findings")) {
      throw Error(ErrorCode::kUsage, "this is a verdict of 'check', not a report of 'stats'");
    }
    Json row = Json::array();
    for (const ReportField* field : fields) row.push_back(shortened(field->value_in(saved.record)));
    text += std::exchange(separator, ",\n") + as_script_text(row);
    if (text.size() > size_t{1} << 20) page.write(std::exchange(text, {}));
  });
  page.write(text + "]}" + std::string(kPage.substr(mark + kDataMark.size())));
  page.commit();
  return Status::kFine;
}

}  // namespace

constexpr Command kReportCommand{.name = "report",
                                 .arguments = "STATS -o OUT.html",
                                 .summary = "Write one HTML page about a whole collection",
                                 .guesses = "html page",
                                 .examples = R"(
  meshgauge report stats.jsonl -o report.html
  cat stats-*.jsonl | meshgauge report - -o report.html)",
                                 .declare = declare_with<PageOptions, bind, run>};

}  // namespace meshgauge::cli
