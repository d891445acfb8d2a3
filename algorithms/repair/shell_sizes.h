#pragma once

#include <vector>

#include "mesh/view.h"

namespace meshgauge {

// The volume and area of each set of triangles that vertices join. Collapsed triangles belong to none.
class ShellSizes {
 public:
  struct Size {
    double volume = 0;
    double area = 0;
  };

  explicit ShellSizes(const PackedView& mesh);

  const Size& at_triangle(size_t triangle) const { return sizes_[shells_[triangle]]; }
  const std::vector<Size>& all() const { return sizes_; }

 private:
  std::vector<uint32_t> shells_;  // By triangle.
  std::vector<Size> sizes_;
};

}  // namespace meshgauge
