#pragma once

#include <string>
#include <vector>

#include "io/write/fields.h"

namespace meshgauge::cli {

// FIELD OP VALUE, as in bounds.size[2]<=250.
class Rule {
 public:
  // Throws a usage error for a rule that could never be decided.
  explicit Rule(const std::string& text);

  bool holds(const Json& record) const;

  const ReportField& field() const { return *field_; }
  const std::string& comparison() const { return comparison_; }
  const Json& value() const { return value_; }

 private:
  const ReportField* field_;
  std::string comparison_;
  Json value_;
};

std::vector<Rule> parse_rules(const std::vector<std::string>& texts);

// Widens `request` so that its report has `field`.
void request_field(const ReportField& field, Request& request);

}  // namespace meshgauge::cli
