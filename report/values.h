#pragma once

#include "report/fields.h"

namespace meshgauge {

// A report's values side by side, for rows and rules.
class FieldValues {
 public:
  explicit FieldValues(const Report& report);

  // Null if the report lacks it. A list of words is one text, and any other field with members is
  // merely true.
  const Json& operator[](const ReportField& field) const { return values_[field.number]; }

 private:
  std::vector<Json> values_;
};

}  // namespace meshgauge
