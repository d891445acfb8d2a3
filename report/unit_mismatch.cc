#include "report/unit_mismatch.h"

#include <fmt/format.h>

#include "io/wording.h"

namespace meshgauge {
namespace {

// By the first measure of size that both have. An entry of a baseline may have been cut down to a few.
std::optional<double> ratio_of_sizes(const Json& before, const Json& after) {
  static constexpr auto kMeasures =
      std::to_array<std::pair<const char*, double>>({{"/bounds/surface/diagonal", 1},
                                                     {"/bounds/diagonal", 1},
                                                     {"/bounds/size/0", 1},
                                                     {"/area/total", 2},
                                                     {"/solid/volume", 3},
                                                     {"/volume/enclosed", 3}});
  for (const auto& [pointer, power] : kMeasures) {
    const double from = number_at(before, pointer);
    const double to = number_at(after, pointer);
    if (from > 0 && to > 0) return std::pow(to / from, 1 / power);
  }
  return std::nullopt;
}

}  // namespace

std::optional<UnitMismatch> unit_mismatch(const Json& before, const Json& after) {
  using enum Unit;
  static constexpr auto kLargerAndSmaller = std::to_array<std::pair<Unit, Unit>>({{kMetre, kMillimetre},
                                                                                  {kInch, kMillimetre},
                                                                                  {kMetre, kCentimetre},
                                                                                  {kCentimetre, kMillimetre},
                                                                                  {kMetre, kInch},
                                                                                  {kInch, kCentimetre},
                                                                                  {kFoot, kMillimetre}});
  const std::optional<double> ratio = ratio_of_sizes(before, after);
  if (!ratio) return std::nullopt;
  const bool has_grown = *ratio > 1;
  for (const auto& [larger, smaller] : kLargerAndSmaller) {
    const double factor = kMicrometresInUnit.at(static_cast<size_t>(larger)) /
                          kMicrometresInUnit.at(static_cast<size_t>(smaller));
    // The mesh may have been decimated too.
    if (fabs((has_grown ? *ratio : 1 / *ratio) / factor - 1) > 0.01) continue;
    const auto name = [](Unit unit) { return kUnitNames.at(static_cast<size_t>(unit)); };
    return UnitMismatch{has_grown ? factor : 1 / factor,
                        fmt::format("{} times as {}, as if its unit had gone from {} to {}",
                                    rounded_text(factor), has_grown ? "large" : "small",
                                    name(has_grown ? larger : smaller), name(has_grown ? smaller : larger))};
  }
  return std::nullopt;
}

}  // namespace meshgauge
