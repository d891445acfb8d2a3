#include "report/inspection/quote.h"

#include <fmt/ranges.h>

#include "report/inspection/inspection.h"

namespace meshgauge {

std::span<const ReportField> verdict_fields() {
  static const auto fields = [] {
    std::vector<ReportField> all;
    for (const auto& [name, pointer] : {std::pair{"passed", "/passed"},
                                        {"bed.fits", "/bed/fits"},
                                        {"bed.fits_as_it_stands", "/bed/fits_as_it_stands"}}) {
      all.push_back({.name = name,
                     .shape = {FieldType::kFlag, Presence::kMayBeNull},
                     .pointer = Json::json_pointer(pointer)});
    }
    return all;
  }();
  return fields;
}

InspectionCsv::InspectionCsv()
    : columns_(columns_named(std::to_array<std::string>(
          {"file.path", "file.unit", "bounds.surface.size", "build.count", "solid.volume", "solid.error",
           "solid.mass", "overhang.area", "overhang.support_volume", "overhang.best.support_volume",
           "error.message"}))),
      figures_(columns_) {}

void InspectionCsv::add_to(Request& request) const {
  for (const ReportField* column : columns_) column->add_to(request);
}

std::string InspectionCsv::header() const {
  std::string text = figures_.header();
  text.back() = ',';
  for (const ReportField& field : verdict_fields()) text += field.name + ',';
  return text + "fit_for,findings\n";
}

std::string InspectionCsv::row(const Report& report, const IntendedUse& use, bool for_terminal) const {
  const Json record = inspection_json(report, use);
  std::string text = figures_.row(report, for_terminal);
  text.back() = ',';
  for (const ReportField& field : verdict_fields())
    text += (field.value_in(record).is_null() ? "" : field.value_in(record).dump()) + ',';
  std::vector<std::string> codes;
  for (const Json& finding : record.value("findings", Json::array())) {
    if (finding["harm"] != "minor") codes.push_back(finding["code"]);
  }
  return text + fmt::format("{},{}\n", fmt::join(record.value("fit_for", std::vector<std::string>()), " "),
                            fmt::join(codes, " "));
}

}  // namespace meshgauge
