#pragma once

#include "core/executor.h"
#include "core/report.h"
#include "geometry/summary.h"

namespace meshgauge {

// Where an operation records non-negative values. Those sort as their bits do, and unused slots sort last.
struct Recorder {
  uint64_t* slots = nullptr;

  MG_HD void record(size_t slot, double value) const {
    slots[slot] = bits_as<uint64_t>(without_negative_zero(value));
  }
};

// For percentiles, `record` runs on `items` items, and must put the values that `series` describes into its
// member `values`.
template <class Executor, class Op>
Summary summarize(Executor& executor, const Series& series, bool percentiles, size_t items, Op record) {
  if (series.count == 0) return {};
  const Range range = series.range;
  // Rounding must not put the mean of equal values outside their range.
  const double mean = lesser(range.max, greater(range.min, series.sum / static_cast<double>(series.count)));
  Summary summary{series.count, range.min, range.max, mean};
  if (!percentiles) return summary;
  auto slots = executor.template filled<uint64_t>(items, 0xFF);
  record.values = {slots.data()};
  executor.for_each(items, record);
  executor.sort(slots, 64);
  for (size_t index = 0; index < kPercentileRanks.size(); ++index) {
    const size_t rank = divide_up(kPercentileRanks[index] * series.count, 100);
    summary.percentiles[index] = bits_as<double>(download_one(executor, slots.data() + rank - 1));
  }
  return summary;
}

}  // namespace meshgauge
