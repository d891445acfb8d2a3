#include "report/inspection/report_view.h"

#include <fmt/format.h>

#include "algorithms/measure/section_list.h"
#include "io/wording.h"

namespace meshgauge {

std::string counted(uint64_t count, std::string_view one, std::string_view several) {
  if (count == 1) return fmt::format("1 {}", one);
  return fmt::format("{} {}{}", with_thousands(count), several.empty() ? one : several,
                     several.empty() ? "s" : "");
}

std::string size_text(Vec3 size) {
  return fmt::format("{} x {} x {}", rounded_text(size.x), rounded_text(size.y), rounded_text(size.z));
}

std::string mass_text(double kilograms) {
  return kilograms < 1 ? rounded_text(1000 * kilograms) + " g" : rounded_text(kilograms) + " kg";
}

std::string percentage_text(double share) {
  if (share > 0 && share < 1e-4) return "under 0.01%";
  const int decimals = (share < 0.1 ? 1 : 0) + (share < 0.01 ? 1 : 0);
  return fmt::format("{:.{}f}%", 100 * share, decimals);
}

ReportView::ReportView(const Report& report) : report_(report), file_(report.file.value_or(FileReport())) {
  const auto& bounds = get<BoundsSection>();
  box_ = bounds.surface_box.empty() ? bounds.box : bounds.surface_box;
  if (!file_.unit) return;
  const std::optional<Unit> unit = unit_of(*file_.unit);
  unit_name_ = name_of(unit.value_or(Unit::kMetre));
  factor_ = unit ? 1 : *file_.unit;
}

const SolidSection& ReportView::solid() const { return get<SolidSection>(); }
uint64_t ReportView::triangles() const { return get<CountsSection>().triangles; }
double ReportView::total_area() const { return get<AreaSection>().total; }

std::string ReportView::measure(double value, int power) const {
  static constexpr std::array kExponents{"", "²", "³"};
  const std::string digits = rounded_text(value * std::pow(factor_, power));
  return file_.unit ? fmt::format("{} {}{}", digits, unit_name_, kExponents.at(power - 1)) : digits;
}

std::string ReportView::size(Vec3 value) const {
  return fmt::format("{}{}{}", size_text(value * factor_), file_.unit ? " " : "", unit_name_);
}

std::string ReportView::place(Vec3 point) const {
  const double longest = max_component(size());
  const double step = longest > 0 ? std::pow(10.0, std::floor(std::log10(longest)) - 3) : 1e-3;
  const auto text = [&](double value) {
    return fmt::format("{:.12g}", without_negative_zero(std::round(value / step) * step));
  };
  return fmt::format("({}, {}, {})", text(point.x), text(point.y), text(point.z));
}

}  // namespace meshgauge
