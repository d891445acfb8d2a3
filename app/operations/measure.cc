#include "app/operations/measure.h"

#include <fmt/ranges.h>

#include <ranges>

#include "app/options/shape_options.h"

namespace meshgauge {
namespace {

std::string section_names(std::string_view separator) {
  return fmt::to_string(fmt::join(std::views::transform(section_types(), &SectionType::name), separator));
}

CLI::Option* add_sections(CLI::App& parser, SectionsOption option,
                          const std::function<void(const Sections&)>& take, const std::string& help) {
  const std::string name = option == SectionsOption::kOnly ? "--only" : "--with";
  const auto read_all = [option, take](const std::vector<std::string>& lists) {
    Sections named = Sections::none();
    for (const std::string& list : lists) named.merge(*read_sections(list, option));
    take(named);
  };
  const auto is_list = [option](const std::string& text) { return read_sections(text, option).has_value(); };
  return repeatable(parser.add_option_function<std::vector<std::string>>(name, read_all, help), "A,B")
      ->check(accepting("a list of " + section_names(", "), is_list, section_names("|")));
}

}  // namespace

// CLI11 acts on options in the order of their declaration, so --with comes after --only.
void ReportOptions::bind(CLI::App& parser, const Notify& notify) {
  parser.option_defaults()->group("Report");
  const auto keep_only = [this](const Sections& named) {
    request.sections = named;
    has_only = true;
  };
  add_sections(parser, SectionsOption::kOnly, keep_only,
               "Keep these sections and skip the work for the rest: " + section_names(", "));
  add_sections(
      parser, SectionsOption::kWith, [this](const Sections& named) { request.sections.merge(named); },
      "Add these sections, or 'all'");
  parser.add_flag("--percentiles", request.percentiles, "Add p25, p50, p75, p90 and p95 to each summary");
  with_value(parser.add_option("--by", request.parts, "Add totals for each part (JSON only)"),
             enumerator_of(kPartKindNames));
  bind_where(parser);
  bind_section_options(parser, request, notify);
}

void ReportOptions::bind_where(CLI::App& parser) {
  repeatable(parser.add_option("--where", where,
                               "Take only meshes that meet a rule such as 'counts.triangles>1000'"),
             "RULE");
}

Report measure_mesh(const LoadedMesh& mesh, const Request& request) {
  Timeline timeline;
  Report report = mesh.surface()->measure(request, timeline);
  mesh.refuse_if_strict(report.warnings);
  return report;
}

}  // namespace meshgauge
