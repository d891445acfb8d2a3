// A spreadsheet's rows of totals and averages, which have the shape of points.
#pragma once

#include "core/geometry/vector.h"
#include "io/formats/points/heading.h"

namespace meshgauge::table {

class SummaryRows {
 public:
  explicit SummaryRows(const Heading& heading) : heading_(heading) {}

  // Whether a row of the table's width sums up the points before it. Throws if it may as well be a point.
  bool is_summary(const Cells& cells, uint64_t line);

  void add_point(Vec3 point);

 private:
  // Whether the row's numbers are these, as far as it shows their digits.
  bool shows(const Cells& cells, Vec3 expected) const;

  const Heading& heading_;
  uint64_t points_ = 0;
  Vec3 sum_{};
  Vec3 least_{kInfinity, kInfinity, kInfinity};
  Vec3 greatest_{-kInfinity, -kInfinity, -kInfinity};
  bool all_have_names_ = true;
  bool follows_summary_ = false;
};

}  // namespace meshgauge::table
