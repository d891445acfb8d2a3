#include "algorithms/render/captions.h"

#include <fmt/format.h>

#include "algorithms/render/palette.h"
#include "mesh/units.h"

namespace meshgauge {

std::string unit_caption(std::optional<double> metres_in_unit) {
  if (!metres_in_unit) return "";
  if (const std::optional<Unit> unit = unit_of(*metres_in_unit)) return std::string(name_of(*unit));
  return fmt::format("units of {:.4g} m", *metres_in_unit);
}

std::string size_caption(Vec3 size, std::optional<double> metres_in_unit) {
  return fmt::format("{:.4g} x {:.4g} x {:.4g} {}", size.x, size.y, size.z, unit_caption(metres_in_unit));
}

double round_end_for(double value) {
  if (!(value > 1e-300)) return 1;
  const double power = std::pow(10.0, floor(std::log10(value)));
  for (const double step : {1.0, 1.2, 1.6, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0}) {
    if (step * power >= value * (1 - 1e-6)) return step * power;
  }
  return 10 * power;
}

Legend legend_of_defects(const std::vector<Marks>& marks) {
  Legend legend{marks.empty() ? "no faulty edges or triangles" : "defects, dashed where hidden"};
  for (const Marks& each : marks) legend.entries.push_back(each.entry());
  return legend;
}

Legend legend_of_overhang(double limit_degrees, UpAxis up) {
  // The scale starts well into its colours, so that the least overhang stands out.
  return {fmt::format("overhang from the vertical, with {} up", kUpAxisNames.at(static_cast<size_t>(up))),
          Legend::Scale{{limit_degrees, greater(90.0, limit_degrees + 1), 0.25}, "°"},
          {{"needs no support", palette::neutral()}}};
}

Legend legend_of_normals() {
  Legend legend{"normals"};
  for (size_t number = 0; number < kUpAxisNames.size(); ++number) {
    legend.entries.push_back({std::string(kUpAxisNames.at(number)),
                              Rgb::of(direction_of(static_cast<UpAxis>(number)) / 2 + Vec3{0.5, 0.5, 0.5})});
  }
  return legend;
}

Legend legend_of_parts(uint64_t count, const std::vector<std::string>& names) {
  Legend legend{fmt::format("{} {} part{}{}", fmt::group_digits(count), names.empty() ? "connected" : "named",
                            count == 1 ? "" : "s",
                            count > palette::kCategories ? ", so colours repeat" : "")};
  for (uint32_t part = 0; part < lesser<uint64_t>(count, palette::kCategories); ++part) {
    legend.entries.push_back(
        {names.empty() ? std::to_string(part) : names[part], palette::of_category(part)});
  }
  return legend;
}

}  // namespace meshgauge
