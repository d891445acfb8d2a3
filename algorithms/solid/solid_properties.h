#pragma once

#include "algorithms/solid/flaws.h"
#include "core/geometry/moments.h"

namespace meshgauge {

// What is known of a solid. algorithms/measure/sections/solid.h says what each means.
struct SolidProperties {
  MassProperties mass;
  double error = 0;
  double accuracy = 0;
  bool misses_accuracy = false;
  bool is_closed = false;
  std::optional<double> doubt = 0;
  double sheet_area = 0;
  double gap = 0;
  std::optional<uint64_t> bodies;
  std::optional<uint64_t> cavities;
  bool has_walls = false;  // That no fill closes.
  bool has_overlaps = false;
  double shared_volume = 0;  // That lies in more than one body, roughly.
  Flaws flaws;
};

}  // namespace meshgauge
