#pragma once

#include "core/executor.h"
#include "core/report.h"
#include "geometry/summary.h"

namespace meshgauge {

// Where an operation records non-negative values for percentiles, if those are wanted.
struct Recorder {
  uint64_t* slots = nullptr;

  MG_HD bool active() const { return slots != nullptr; }
  MG_HD void record(size_t slot, double value) const {
    if (active()) slots[slot] = bits_as<uint64_t>(without_negative_zero(value));
  }
};

// Holds what a Recorder records. Such values sort as their bits do, and unused slots sort last.
template <class Executor>
class Samples {
 public:
  Samples(Executor& executor, bool wanted, size_t slot_count) : executor_(executor) {
    if (wanted) slots_ = executor.template filled<uint64_t>(slot_count, 0xFF);
  }

  Recorder recorder() { return {slots_.empty() ? nullptr : slots_.data()}; }

  // `series` must describe the recorded values. Frees them.
  Summary summarize(const Series& series) {
    if (series.count == 0) return {};
    const Range range = series.range;
    // Rounding must not put the mean of equal values outside their range.
    const double mean = lesser(range.max, greater(range.min, series.sum / static_cast<double>(series.count)));
    Summary summary{series.count, range.min, range.max, mean};
    if (slots_.empty()) return summary;
    executor_.sort(slots_, 64);
    for (size_t index = 0; index < kPercentileRanks.size(); ++index) {
      const size_t rank = divide_up(kPercentileRanks[index] * series.count, 100);
      summary.percentiles[index] = bits_as<double>(download_one(executor_, slots_.data() + rank - 1));
    }
    slots_ = {};
    return summary;
  }

 private:
  Executor& executor_;
  BufferOf<Executor, uint64_t> slots_;
};

}  // namespace meshgauge
