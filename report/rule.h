#pragma once

#include <string>
#include <vector>

#include "report/fields.h"

namespace meshgauge {

// FIELD OP VALUE, as in bounds.size[2]<=250.
class Rule {
 public:
  // Throws a usage error for a rule that could never be decided.
  // It may also name one of `further`, which must outlive it.
  explicit Rule(const std::string& text, std::span<const ReportField> further = {});

  bool holds_for(const Json& actual) const;
  bool holds_in(const Json& record) const { return holds_for(field_->value_in(record)); }

  // As a verdict of `check` lists it.
  Json failure_in(const Json& record) const;

  const ReportField& field() const { return *field_; }

 private:
  const ReportField* field_;
  std::string comparison_;
  Json value_;
};

std::vector<Rule> parse_rules(const std::vector<std::string>& texts);

bool meets_all(std::span<const Rule> rules, const Report& report);

}  // namespace meshgauge
