// Running totals. Each starts as the identity of its merge().
#pragma once

#include "core/geometry/host_device.h"

namespace meshgauge {

struct Count {
  uint64_t value = 0;

  MG_HD void merge(const Count& other) { value += other.value; }
};

struct FirstFault {
  uint64_t record = UINT64_MAX;

  MG_HD void merge(const FirstFault& other) { record = lesser(record, other.record); }
  bool found() const { return record != UINT64_MAX; }
};

struct Range {
  double min = kInfinity;
  double max = -kInfinity;

  MG_HD void merge(const Range& other) {
    min = lesser(min, other.min);
    max = greater(max, other.max);
  }
  MG_HD void add(double value) { merge({value, value}); }
};

struct Series {
  Range range;
  double sum = 0;
  uint64_t count = 0;

  MG_HD void merge(const Series& other) {
    range.merge(other.range);
    sum += other.sum;
    count += other.count;
  }
  MG_HD void add(double value) { merge({{value, value}, value, 1}); }
};

}  // namespace meshgauge
