#include "cli/record_options.h"

#include <algorithm>

#include "batch/resume.h"
#include "report/fields.h"

namespace meshgauge::cli {

std::string objection_to_reading(const Json& record, const LoadOptions& load) {
  if (differs_by_strictness(record, load.strict)) return "--strict";
  if (record.contains("error")) return "";
  const Json& file = record.at("file");
  const Format* format = format_named(file.at("format").get<std::string>());
  if (format == nullptr || (load.format != nullptr && load.format != format)) return "--input-format";
  const bool seems_soup = format->may_be_soup && file.at("welded") == true;
  if (file.at("welded") != load.welds(*format, seems_soup)) return "--weld";
  if (file.contains("reader") != (load.use_tinyobjloader && format == &kObjFormat)) return "--reader";
  const UnitOptions& units = load.units;
  if (!units.to && file.value("scale", 1.0) != units.scale) return "--scale or --to";
  const std::optional<Unit> unit = units.to ? units.to : units.unit;
  if (!unit && format->states_unit) return "";
  const double expected =
      unit ? metres_in(*unit) : format->unit.value_or(load.default_unit ? metres_in(*load.default_unit) : 0);
  // The first release wrote no unit.
  return file.value("unit", unit ? 0 : format->unit.value_or(0)) == expected
             ? ""
             : "--unit, --default-unit or --to";
}

bool has_options_to_spot_check(const LoadOptions& load, const Request& request) {
  return load.units.to || std::ranges::any_of(std::array{"solid", "thickness", "overhang"},
                                              [&](const char* name) { return request.sections.shows(name); });
}

Json traces_of_options(const Json& record) {
  Json traces = Json::array();
  for (const char* name : {"file.scale", "solid.gap", "solid.accuracy", "solid.density", "thickness.min_wall",
                           "overhang.up", "overhang.angle"}) {
    traces.push_back(field_named(name).value_in(record));
  }
  if (field_named("solid.density").value_in(record).is_null())
    traces.push_back(field_named("solid.mass").value_in(record));
  return traces;
}

}  // namespace meshgauge::cli
