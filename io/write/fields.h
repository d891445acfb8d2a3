// The dotted names of a report's values, as rules and CSV columns use them. They come from the schema.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/write/json.h"

namespace meshgauge {

struct ReportField {
  enum class Type : uint8_t { kInteger, kReal, kFlag, kText, kGroup };

  std::string name;  // Such as bounds.size[2].
  Json::json_pointer pointer;
  Type type;  // kGroup for an object or an array.
  bool nullable;

  std::string_view section() const { return std::string_view(name).substr(0, name.find_first_of(".[")); }
  bool is_percentile() const;

  // Null if the record lacks it.
  const Json& value_in(const Json& record) const;
};

// In the report's order, each group before its members. Lists of varying length have no members here.
const std::vector<ReportField>& report_fields();

// "there is no <kind> 'name'; did you mean ...?"
std::string unknown_name(std::string_view kind, std::string_view name,
                         std::span<const std::string_view> known);

// Throws a usage error that suggests the nearest name.
const ReportField& field_named(std::string_view name);

// The same, but it also knows the fields of a part, such as parts.area.
void check_field_name(std::string_view name);

// Whether `field` is `other`, or lies within it.
bool is_within(std::string_view field, std::string_view other);

// The flag of a section that --only can drop, or null.
bool* section_flag(Sections& sections, std::string_view name);

}  // namespace meshgauge
