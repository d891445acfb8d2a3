// The page is a template with one row of data for each file. Its own script does the rest.
#include <format>

#include "cli/commands.h"
#include "cli/saved_reports.h"
#include "io/text.h"
#include "io/write/fields.h"
#include "io/write/output_file.h"

namespace meshgauge::cli {
namespace {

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
  return value.is_number_float() ? Json(std::stod(std::format("{:.4g}", value.get<double>()))) : value;
}

}  // namespace

Status run_report(const std::string& stats, const std::string& output) {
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
  read_saved_reports(stats, true, [&](const SavedReport& saved) {
    if (saved.record.contains("passed")) {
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

}  // namespace meshgauge::cli
