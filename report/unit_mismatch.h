// Detects a mesh that was saved in another unit than the one that it is compared with.
#pragma once

#include "report/json.h"

namespace meshgauge {

struct UnitMismatch {
  double factor;
  std::string text;  // Such as "25.4 times as large, as if its unit had gone from in to mm".
};

// Nothing unless the sizes of the two records differ as two common units do.
std::optional<UnitMismatch> unit_mismatch(const Json& before, const Json& after);

}  // namespace meshgauge
