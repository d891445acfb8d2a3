// Reports as a table for people. Columns have fixed widths, so that rows can be printed as they come.
#pragma once

#include "report/fields.h"

namespace meshgauge {

class ReportTable {
 public:
  explicit ReportTable(const Request& request);
  explicit ReportTable(std::span<const ReportField* const> chosen);

  std::string header() const;
  std::string row(const Report& report) const;

 private:
  struct Column {
    std::string_view title;
    const ReportField* field;
    size_t width;
  };

  std::vector<Column> columns_;
};

}  // namespace meshgauge
