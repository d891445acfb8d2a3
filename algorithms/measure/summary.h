// The least, greatest and mean of many values, and their percentiles.
#pragma once

#include <algorithm>

#include "algorithms/measure/field_sink.h"
#include "core/exec/executor.h"
#include "core/geometry/summary.h"

namespace meshgauge {

struct Percentile {
  unsigned rank;
  std::string_view name;
};

inline constexpr auto kPercentiles =
    std::to_array<Percentile>({{25, "p25"}, {50, "p50"}, {75, "p75"}, {90, "p90"}, {95, "p95"}});

// Where a percentile stands among `count` sorted values, by nearest rank. Neither argument may be 0.
inline size_t percentile_index(size_t rank, size_t count) { return divide_up(rank * count, 100) - 1; }

// With a count of 0 the rest is undefined.
struct Summary {
  uint64_t count = 0;
  double min = 0;
  double max = 0;
  double mean = 0;
  std::array<double, kPercentiles.size()> percentiles{};

  // `Value` is the type of all but the mean.
  template <class Value = double>
  void describe(FieldSink& out) const {
    const auto shown = [&](double value) { return only_if(count > 0, static_cast<Value>(value)); };
    out.add({"min", "The least value."}, shown(min));
    out.add({"max", "The greatest value."}, shown(max));
    out.add({"mean", "The mean of the values."}, only_if(count > 0, mean));
    for (size_t index = 0; index < kPercentiles.size(); ++index) {
      out.add_percentile({kPercentiles[index].name, "A percentile, by nearest rank."},
                         shown(percentiles[index]));
    }
  }
};

// Where a kernel records non-negative values. Those sort as their bits do, and unused slots sort last.
struct PercentileSlots {
  uint64_t* slots = nullptr;

  MG_HD void record(size_t slot, double value) const {
    MG_ASSERT(value >= 0);
    slots[slot] = bits_as<uint64_t>(without_negative_zero(value));
  }
};

// For percentiles, `record` runs on `items` items, and must put the values that `series` describes into its
// member `values`.
template <class Executor, class Kernel>
Summary summarize(Executor& executor, const Series& series, bool percentiles, size_t items, Kernel record) {
  if (series.count == 0) return {};
  const Range range = series.range;
  // Rounding must not put the mean of equal values outside their range.
  const double mean = lesser(range.max, greater(range.min, series.sum / static_cast<double>(series.count)));
  Summary summary{series.count, range.min, range.max, mean};
  if (!percentiles) return summary;
  auto slots = executor.template filled<uint64_t>(items, 0xFF);
  record.values = {slots.data()};
  executor.for_each(items, record);
  std::array<size_t, kPercentiles.size()> places{};
  for (size_t index = 0; index < places.size(); ++index)
    places[index] = percentile_index(kPercentiles[index].rank, series.count);
  if constexpr (requires { executor.select(slots, places); }) {
    std::ranges::transform(executor.select(slots, places), summary.percentiles.begin(),
                           [](uint64_t bits) { return bits_as<double>(bits); });
  } else {
    executor.sort(slots, 64);
    for (size_t index = 0; index < places.size(); ++index)
      summary.percentiles[index] = bits_as<double>(download_one(executor, slots.data() + places[index]));
  }
  return summary;
}

}  // namespace meshgauge
