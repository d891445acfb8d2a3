// Every field that a record can have, as it was declared, by the dotted names that rules and columns use.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "report/json.h"

namespace meshgauge {

struct ReportField {
  std::string name;  // Such as bounds.size[2], or parts.area for that of each part.
  Field declared;    // With what it inherits.
  FieldShape shape;
  size_t number;  // Its place in all_fields().
  bool is_in_list;
  Json::json_pointer pointer;
  std::vector<const ReportField*> members;  // A list has one: its item.

  std::string_view section() const { return std::string_view(name).substr(0, name.find_first_of(".[")); }
  bool is_percentile() const { return shape.presence == Presence::kWithPercentiles; }
  bool has_members() const { return shape.type >= FieldType::kObject; }

  bool is_list_of_words() const {
    return shape.type == FieldType::kList && members[0]->shape.type == FieldType::kText;
  }

  // Whether a row has a place for it. Warnings go there as their codes.
  bool fits_a_cell() const { return !has_members() || is_list_of_words() || name == "warnings"; }

  // Null if there is none of that name.
  const ReportField* member(std::string_view key) const;

  // Null if the record lacks it.
  const Json& value_in(const Json& record) const;

  bool is_shown_by(const Request& request) const;

  // Widens `request` so that its report has this field.
  void add_to(Request& request) const;
};

// The record itself comes first, and each group before its members.
const std::deque<ReportField>& all_fields();

inline const ReportField& record_field() { return all_fields().front(); }

// Those that a record has at most once: all but itself and what is in lists.
const std::vector<const ReportField*>& report_fields();

// One of those. Throws a usage error that suggests the nearest name.
const ReportField& field_named(std::string_view name);

// The same, but it also knows the fields of a part, such as parts.area.
void check_field_name(std::string_view name);

// The fields of those names. A group stands for its members. Throws a usage error as field_named() does.
std::vector<const ReportField*> columns_named(std::span<const std::string> names);

// Whether `field` is `other`, or lies within it.
bool is_within(std::string_view field, std::string_view other);

}  // namespace meshgauge
