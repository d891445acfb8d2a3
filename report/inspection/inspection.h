// What `inspect` writes of one mesh, in each of its forms, and of many together.
#pragma once

#include <map>

#include "report/inspection/findings.h"
#include "report/json.h"

namespace meshgauge {

Json findings_json(const std::vector<Finding>& findings);

// The record with `findings`, `fit_for`, and the answers to `use`.
Json inspection_json(const Report& report, const IntendedUse& use);

// One screen.
std::string inspection_text(const ReportView& mesh, const IntendedUse& use);

// The screen's `summary`, `verdict` and `facts`, which are pairs of a label and a text.
Json inspection_words(const ReportView& mesh, const IntendedUse& use);

// One line for each mesh, and a summary.
class InspectionList {
 public:
  InspectionList(IntendedUse use, bool shows_mass) : use_(std::move(use)), shows_mass_(shows_mass) {}

  std::string header() const;

  struct Line {
    std::string text;
    std::string tally;  // For count().
  };

  // Any thread may call this one. The report may be that of an error.
  Line line_for(const Report& report) const;

  void count(const std::string& tally);
  std::string summary() const;

 private:
  std::string row(std::string_view verdict, std::string_view triangles, std::string_view size,
                  std::string_view volume, std::string_view mass, std::string_view file) const;

  IntendedUse use_;
  bool shows_mass_;
  std::map<std::string, uint64_t> by_verdict_;
  std::map<std::string, uint64_t> by_finding_;
};

}  // namespace meshgauge
