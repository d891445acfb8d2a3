#pragma once

#include "app/operations/measure.h"
#include "app/options/selection_options.h"
#include "cli/progress.h"

namespace meshgauge::cli {

enum class OutputFormat : uint8_t { kJson, kCsv, kTable, kText, kUrdf, kMjcf };

// What a command's --format takes.
struct OutputFormats {
  std::span<const std::string_view> names;
  std::string_view help;
};

// json, csv and table.
extern const OutputFormats kRecordFormats;

void bind_progress(CLI::App& parser, ProgressMode& progress);

// The options of every command that takes many files, and writes a record for each.
struct BatchOptions {
  FileSelection selection;
  std::optional<OutputFormat> chosen_format;
  std::optional<std::string> output;
  bool resume = false;
  ProgressMode progress = ProgressMode::kAuto;
  const CLI::App* given = nullptr;  // The parser, which knows all options that were given.

  void bind(CLI::App& parser, const OutputFormats& formats = kRecordFormats);

  // Of those, -o, --resume and --progress.
  void bind_records(CLI::App& parser);

  // Of a command that takes kRecordFormats.
  OutputFormat format() const;
};

}  // namespace meshgauge::cli
