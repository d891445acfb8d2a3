// Each command, and what the arguments are resolved into for it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/engine.h"
#include "cli/batch/paths.h"
#include "cli/batch/progress.h"
#include "cli/check/compare.h"
#include "cli/console.h"
#include "io/text.h"

namespace meshgauge::cli {

struct SharedOptions {
  DeviceOptions device;
  LoadOptions load;
};

struct BatchOptions {
  Selection selection;
  ProgressMode progress = ProgressMode::kAuto;
  Request request;
  std::vector<std::string> where;
  std::optional<std::string> output;
  bool resume = false;
  bool only_lists = false;
  enum class Format : uint8_t { kJson, kCsv, kTable };
  std::optional<Format> chosen_format;

  Format format() const {
    return chosen_format.value_or(lower_case(output.value_or("")).ends_with(".csv") ? Format::kCsv
                                                                                    : Format::kJson);
  }
};

struct CheckOptions {
  std::vector<std::string> expectations;
  std::optional<std::string> baseline;
  bool update = false;
  Tolerances tolerances;
  std::optional<std::string> junit;
};

struct DiffOptions {
  std::string a;
  std::string b;
  ComparisonRequest request;
  std::optional<std::string> heatmap;
};

struct ArrayOptions {
  std::string input;
  std::string output;
  TableRequest request;
  bool allows_obj = false;
};

Status run_stats(const SharedOptions& shared, const BatchOptions& options);
Status run_check(const SharedOptions& shared, const BatchOptions& batch, const CheckOptions& options);
Status run_diff(const SharedOptions& shared, const DiffOptions& options);
Status run_arrays(const SharedOptions& shared, const ArrayOptions& options);
Status run_report(const std::string& stats, const std::string& output);
Status run_devices();

}  // namespace meshgauge::cli
