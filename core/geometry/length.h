#pragma once

namespace meshgauge {

// A length, or a percentage of a surface's diagonal.
struct Length {
  double value = 0;
  bool is_percentage = false;

  double given(double diagonal) const { return is_percentage ? value / 100 * diagonal : value; }
  bool operator==(const Length&) const = default;
};

}  // namespace meshgauge
