#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/exec/select.h"
#include "core/geometry/triangle.h"

namespace meshgauge {

// Which object, group or material each triangle belongs to, as runs of consecutive triangles.
class Labels {
 public:
  struct Run {
    uint32_t first_triangle;
    uint32_t name;  // Into names(), or kNone.
  };

  // Triangles from `first_triangle` on belong to `name`; to none if that is empty. Call in order.
  void begin(std::string_view name, size_t first_triangle);

  // Call after the last begin().
  void end(size_t triangle_count);

  // Only those that own a triangle, in order of their first.
  const std::vector<std::string>& names() const { return names_; }

  // The first starts at triangle 0.
  const std::vector<Run>& runs() const { return runs_; }

  // Into names(), or kNone.
  uint32_t name_of(size_t triangle) const;

 private:
  std::vector<std::string> names_;
  std::vector<Run> runs_;
  std::unordered_map<std::string, uint32_t> numbers_;
  std::string open_name_;
  size_t open_first_ = 0;
};

// The runs of a Labels, in the executor's memory.
struct LabelRuns {
  const Labels::Run* runs;
  size_t count;

  MG_HD uint32_t name_of(size_t triangle) const {
    MG_ASSERT(count > 0 && runs[0].first_triangle == 0);
    return runs[partition_point(0, count, [&](size_t run) { return runs[run].first_triangle <= triangle; }) -
                1]
        .name;
  }
};

}  // namespace meshgauge
