// Reports as CSV rows (RFC 4180, with LF line ends), and back.
#pragma once

#include <optional>

#include "report/fields.h"

namespace meshgauge {

// Quoted if need be, and safe from being taken for a formula.
std::string csv_text_cell(std::string text);

class ReportCsv {
 public:
  // The columns depend on these options alone, never on the files.
  ReportCsv(const Request& request, bool timing);

  // The file's path comes first, unless it is among them.
  explicit ReportCsv(std::vector<const ReportField*> chosen);

  std::string header() const;

  // Takes the columns of this or an earlier release, if `line` is its header for these options.
  bool adopt_header(std::string_view line);

  // Control characters are escaped. Tabs and line ends are so only on a terminal.
  std::string row(const Report& report, bool for_terminal = false) const;

  // The record that a row came from, as far as its cells tell. Nothing if it isn't a row with these columns.
  std::optional<Json> parse(std::string_view row) const;

 private:
  std::vector<const ReportField*> columns_;
  bool are_chosen_ = false;
};

}  // namespace meshgauge
