// The records of `check`, for people and for CI systems.
#pragma once

#include <string>

#include "report/json.h"

namespace meshgauge {

// A line for each failure: the file, the field, what was expected and found, and by how much it missed.
std::string describe_failures(const Json& verdict);

inline constexpr std::string_view kVerdictCsvHeader =
    "schema,file.path,passed,failures,error.code,error.message,error.line\n";
std::string verdict_csv_row(const Json& verdict);
std::string verdict_table_row(const Json& verdict);

class JunitReport {
 public:
  void add(const Json& verdict);
  std::string text() const;

 private:
  std::string cases_;
  size_t tests_ = 0;
  size_t failures_ = 0;
  size_t errors_ = 0;
};

}  // namespace meshgauge
