#include "cli/batch_options.h"

#include <fmt/ranges.h>

#include <ranges>

#include "app/backends/option_text.h"
#include "cli/shape_options.h"
#include "io/text.h"

namespace meshgauge::cli {
namespace {

constexpr auto kOutputFormatNames =
    std::to_array<std::string_view>({"json", "csv", "table", "text", "urdf", "mjcf"});

bool read_shard(std::string_view text, FileSelection& selection) {
  const size_t slash = text.find('/');
  const auto index = read_whole_number(text.substr(0, slash));
  const auto count = read_whole_number(text.substr(slash + 1));
  if (slash == std::string_view::npos || !index || !count || *index >= *count) return false;
  selection.shard = *index;
  selection.shards = *count;
  return true;
}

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

constexpr OutputFormats kRecordFormats{std::span(kOutputFormatNames).first(3),
                                       "Default: json, one object to a line; csv if -o ends in .csv"};

// CLI11 acts on options in the order of their declaration, so --with comes after --only.
void ReportOptions::bind(CLI::App& parser) {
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
  bind_section_options(parser, request);
}

void ReportOptions::bind_where(CLI::App& parser) {
  repeatable(parser.add_option("--where", where,
                               "Take only meshes that meet a rule such as 'counts.triangles>1000'"),
             "RULE");
}

void bind_selection(CLI::App& parser, FileSelection& selection) {
  parser.option_defaults()->group("Many files");
  parser.add_option("PATH", selection.paths,
                    "A file, a folder or archive to search, or - for standard input");
  CLI::Option* list = parser
                          .add_option("--files-from", selection.list,
                                      "Read paths from this file, one to a line; - for standard input")
                          ->option_text("FILE");
  parser.add_flag("-0,--null", selection.nul_separated, "Those paths are separated by NUL")->needs(list);
  parser.add_flag("--archives", selection.opens_archives, "Also open the zip and tar archives in folders");
  bind_filters(parser, selection);
}

void bind_filters(CLI::App& parser, FileSelection& selection) {
  repeatable(parser.add_option("--include", selection.includes,
                               "Take only matching files. Default in folders: mesh extensions"),
             "GLOB");
  repeatable(parser.add_option("--exclude", selection.excludes, "Leave out matching files and folders"),
             "GLOB");
  const auto is_shard = [](const std::string& text) {
    FileSelection any;
    return read_shard(text, any);
  };
  with_value(parser.add_option_function<std::string>(
                 "--shard", [&selection](const std::string& text) { read_shard(text, selection); },
                 "Take part I of N (I from 0), by a stable hash of the path"),
             accepting("I/N with I from 0 to N-1", is_shard), "I/N");
}

void bind_progress(CLI::App& parser, ProgressMode& progress) {
  static constexpr std::array<std::string_view, 3> kProgressModes = {"auto", "always", "never"};
  with_value(parser.add_option("--progress", progress, "Default: auto, which shows it on a terminal"),
             enumerator_of(kProgressModes));
}

void BatchOptions::bind(CLI::App& parser, const OutputFormats& formats) {
  bind_selection(parser, selection);
  const auto choose = [this](const std::string& name) {
    chosen_format = enumerator_named<OutputFormat>(kOutputFormatNames, name);
  };
  with_value(parser.add_option_function<std::string>("--format", choose, std::string(formats.help)),
             one_of(formats.names));
  bind_records(parser);
}

void BatchOptions::bind_records(CLI::App& parser) {
  given = &parser;
  CLI::Option* file =
      parser.add_option("-o,--output", output, "Write to this file as results come")->option_text("FILE");
  parser.add_flag("--resume", resume, "Continue the -o file of an earlier run, and bring it up to date")
      ->needs(file);
  bind_progress(parser, progress);
}

OutputFormat BatchOptions::format() const {
  return chosen_format.value_or(lower_case(output.value_or("")).ends_with(".csv") ? OutputFormat::kCsv
                                                                                  : OutputFormat::kJson);
}

}  // namespace meshgauge::cli
