#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "core/host_buffer.h"
#include "mesh/appearance.h"

namespace meshgauge {

// The colours of a file's vertices or faces, until all have shown whether their levels run to 1 or to 255.
class ColourList {
 public:
  // Red, green, blue and perhaps opacity. Any other number of levels is no colour.
  void set(size_t index, std::span<const double> levels);

  // The same for the numbers in a padded text, after the first `skipped`.
  void set_from_text(size_t index, std::string_view text, size_t skipped = 0);

  // Takes over the colours of a later part of the file, which starts at `first`.
  void append(size_t first, const ColourList& later);

  // Empty if no colour was set. `full` is the level that stands for 1, if the file says.
  HostBuffer<Rgba> finish(size_t count, std::optional<double> full = {}) const;

 private:
  using Levels = std::array<float, 4>;

  // Full at any scale.
  static constexpr Levels kUnset{HUGE_VALF, HUGE_VALF, HUGE_VALF, HUGE_VALF};

  std::vector<Levels> levels_;
  double highest_ = 0;
};

}  // namespace meshgauge
