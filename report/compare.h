// Compares one report with another, as `check` and `diff` do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/fields.h"

namespace meshgauge {

struct Tolerances {
  double relative = 1e-9;
  std::optional<double> absolute;                        // By default, scaled to the mesh.
  std::vector<std::pair<std::string, double>> by_field;  // Relative. The longest name that applies wins.
  std::vector<std::string> ignored;
};

struct Difference {
  std::string field;
  Json expected;
  Json actual;
  std::optional<double> allowed;  // For reals.
};

struct Differences {
  std::vector<Difference> list;
  size_t compared = 0;
};

// Only the values that `expected` has are compared.
Differences compare_reports(const Json& expected, const Json& actual, const Tolerances& tolerances);

// Of a member of a record. One that isn't known is, so that a misspelt one shows.
bool is_compared(std::string_view section);

}  // namespace meshgauge
