#include "cli/batch_options.h"

#include "app/backends/option_text.h"
#include "io/text.h"

namespace meshgauge::cli {
namespace {

constexpr auto kOutputFormatNames =
    std::to_array<std::string_view>({"json", "csv", "table", "text", "urdf", "mjcf"});

}  // namespace

constexpr OutputFormats kRecordFormats{std::span(kOutputFormatNames).first(3),
                                       "Default: json, one object to a line; csv if -o ends in .csv"};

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
