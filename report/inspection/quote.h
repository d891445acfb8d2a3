// The figures that a print is quoted by, as a row of CSV, and the verdicts as fields that rules can name.
#pragma once

#include "report/csv.h"
#include "report/inspection/use.h"

namespace meshgauge {

// `passed`, `bed.fits` and `bed.fits_as_it_stands`, as they lie in inspection_json().
std::span<const ReportField> verdict_fields();

class InspectionCsv {
 public:
  InspectionCsv();

  void add_to(Request& request) const;

  std::string header() const;

  // The report may be that of an error.
  std::string row(const Report& report, const IntendedUse& use, bool for_terminal) const;

 private:
  std::vector<const ReportField*> columns_;
  ReportCsv figures_;
};

}  // namespace meshgauge
