#pragma once

#include <algorithm>
#include <functional>
#include <numeric>

#include "algorithms/measure/request.h"
#include "algorithms/measure/summary.h"
#include "algorithms/solid/shape.h"
#include "algorithms/solid/thickness.h"

namespace meshgauge {

struct ThicknessSection {
  static constexpr Field kField{
      .name = "thickness",
      .meaning = "How far the solid reaches inward, from points spread over its surface.",
      .dimension = Dimension::kLength,
      .order_added = 7};
  static constexpr Needs kNeeds = needs::kShape;
  static constexpr bool kIsOptional = true;
  static constexpr size_t kDrawn = 20'000;

  uint64_t samples = 0;
  double min = 0;
  double p1 = 0;
  double p5 = 0;
  double p50 = 0;
  double mean = 0;
  Vec3 at{};
  std::optional<double> thin_area;
  std::optional<double> min_wall;
  std::optional<Warning> warning;

  // Of the points on thin walls, which leave out edges and tips. They aren't printed.
  double thin_median = 0;
  Vec3 thin_at{};

  void describe(FieldSink& out) const {
    const auto shown = [&](auto value) { return only_if(samples > 0, value); };
    out.group(kField, [&] {
      out.add({"min", "The least value that was found."}, shown(min));
      out.add({"p1", "A percentile, by nearest rank."}, shown(p1));
      out.add({"p5", "A percentile, by nearest rank."}, shown(p5));
      out.add({"p50", "A percentile, by nearest rank."}, shown(p50));
      out.add({"mean", "The mean of the values."}, shown(mean));
      out.add({"at", "The thinnest point."}, shown(at));
      out.add({"samples", "The points that have the solid on one side, or lie on a sheet."}, samples);
      out.add(
          {"thin_area", "With --min-wall, an estimate of the area of thinner walls, without edges and tips.",
           Dimension::kArea},
          thin_area);
      out.add({"min_wall", "What --min-wall was."}, min_wall);
    });
  }

  // `thicknesses` has NaN where there is none. Of the samples, which may be far away, only two are asked for.
  static ThicknessSection of(std::span<const double> thicknesses, std::span<const uint8_t> is_thin,
                             const std::function<Sample(size_t)>& sample_at, std::optional<double> min_wall) {
    std::vector<double> values;
    std::ranges::copy_if(thicknesses, std::back_inserter(values), [](double each) { return each >= 0; });
    if (values.empty()) return {};
    const auto [least, most] = std::ranges::minmax(values);
    const double mean =
        std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    const auto percentile = [&](size_t rank) {
      const auto place = values.begin() + static_cast<ptrdiff_t>(percentile_index(rank, values.size()));
      std::ranges::nth_element(values, place);
      return *place;
    };
    const Sample thinnest = sample_at(std::ranges::find(thicknesses, least) - thicknesses.begin());
    ThicknessSection section{values.size(),    least,          percentile(1),
                             percentile(5),    percentile(50), std::clamp(mean, least, most),
                             thinnest.position};
    if (!min_wall) return section;
    std::vector<size_t> thin;
    for (size_t sample = 0; sample < is_thin.size(); ++sample) {
      if (is_thin[sample] != 0) thin.push_back(sample);
    }
    section.min_wall = min_wall;
    section.thin_area = static_cast<double>(thin.size()) / static_cast<double>(kDrawn) / thinnest.pdf;
    if (thin.empty()) return section;
    std::ranges::stable_sort(thin, {}, [&](size_t sample) { return thicknesses[sample]; });
    section.thin_median = thicknesses[thin[thin.size() / 2]];
    section.thin_at = sample_at(thin[thin.size() / 2]).position;
    return section;
  }

  template <class Executor>
  static ThicknessSection measure(Surface<Executor>& surface, const Request& request) {
    if (surface.view().triangle_count == 0) return {};
    Executor& executor = surface.executor();
    const Solid<Executor>& solid = Shape<Executor>::of(surface).solid(request.shape.solid);
    const PackedView mesh = solid.mended().without_fills();
    if (solid.properties().mass.volume == 0) return {};
    auto is_thin = executor.template allocate<uint8_t>(kDrawn);
    auto drawn = executor.template allocate<Sample>(kDrawn);
    Sampler<Executor>(executor, mesh, {}, SampleWeight::kArea).draw(0, 0, kDrawn, drawn.data());
    const auto thicknesses = measure_thickness(solid, mesh, drawn.data(), kDrawn,
                                               request.shape.min_wall.value_or(0), is_thin.data());
    if (!thicknesses) return {.warning = too_crowded("thickness")};
    const auto sample_at = [&](size_t number) { return download_one(executor, drawn.data() + number); };
    return of(executor.download(thicknesses->data(), kDrawn), executor.download(is_thin.data(), kDrawn),
              sample_at, request.shape.min_wall);
  }
};

}  // namespace meshgauge
