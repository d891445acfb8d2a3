// Reports as a table for people. Columns have fixed widths, so that rows can be printed as they come.
#pragma once

#include "io/write/fields.h"

namespace meshgauge {

class ReportTable {
 public:
  explicit ReportTable(Sections sections);

  std::string header() const;
  std::string row(const Json& record) const;

 private:
  struct Column {
    const char* title;
    const ReportField* field;
    size_t width;
  };

  std::vector<Column> columns_;
};

// 1234567 as 1,234,567.
std::string with_thousands(uint64_t count);
std::string bytes_text(double bytes);

}  // namespace meshgauge
