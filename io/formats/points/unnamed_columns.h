// Without a header, more than three columns must show that x, y and z are the ones that are taken for them.
#pragma once

#include "io/formats/points/heading.h"

namespace meshgauge::table {

class UnnamedColumns {
 public:
  // `is_scan` says that the file's extension puts x, y and z first.
  UnnamedColumns(const Heading& heading, bool is_scan)
      : heading_(heading),
        is_scan_(is_scan || heading.count),
        has_doubt_(!heading.has_header && heading.width > 3) {}

  void add(const Cells& point, uint64_t line);

  // Throws if the rows could as well be read in another way.
  void finish() const;

 private:
  bool has_colour_or_normal(const Cells& point) const;

  const Heading& heading_;
  bool is_scan_;
  bool has_doubt_;
  uint64_t rows_ = 0;
  uint64_t first_line_ = 0;
  double last_x_ = 0;
  bool counts_rows_ = true;  // The first column does.
  bool is_full_ = true;      // Each row is a point with its colour or normal.
  bool has_decimal_point_ = false;
};

}  // namespace meshgauge::table
