#include "report/fields.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/text.h"
#include "io/wording.h"

namespace meshgauge {
namespace {

class Catalogue final : public FieldSink {
 public:
  Catalogue() : FieldSink(true) {}

  std::deque<ReportField> fields;

 private:
  void put(const Field& field, FieldShape shape, const FieldValue& /*value*/) override {
    ReportField& own =
        fields.emplace_back(ReportField{"", field, shape, fields.size(), false, Json::json_pointer()});
    if (!open_.empty()) place_in(*open_.back(), own);
  }

  bool open(const Field& field, FieldShape shape) override {
    put(field, shape, nullptr);
    open_.push_back(&fields.back());
    return true;
  }

  void close(FieldType /*type*/) override { open_.pop_back(); }

  static void place_in(ReportField& parent, ReportField& own) {
    Field& declared = own.declared;
    if (parent.shape.type == FieldType::kObject) {
      MG_ASSERT(!declared.name.empty() && !declared.meaning.empty() &&
                parent.member(declared.name) == nullptr);
      own.name = fmt::format("{}{}{}", parent.name, parent.name.empty() ? "" : ".", declared.name);
      own.pointer = parent.pointer / std::string(declared.name);
    } else {
      const size_t index = parent.members.size();
      own.name =
          parent.shape.type == FieldType::kList ? parent.name : fmt::format("{}[{}]", parent.name, index);
      own.pointer = parent.pointer / index;
    }
    own.is_in_list = parent.is_in_list || parent.shape.type == FieldType::kList;
    if (!declared.dimension) declared.dimension = parent.declared.dimension;
    declared.order_added = std::max(declared.order_added, parent.declared.order_added);
    parent.members.push_back(&own);
  }

  std::vector<ReportField*> open_;
};

}  // namespace

const ReportField* ReportField::member(std::string_view key) const {
  const auto found =
      std::ranges::find(members, key, [](const ReportField* each) { return each->declared.name; });
  return found == members.end() ? nullptr : *found;
}

const Json& ReportField::value_in(const Json& record) const {
  static const Json missing;
  return record.contains(pointer) ? record[pointer] : missing;
}

bool ReportField::is_shown_by(const Request& request) const {
  return request.sections.shows(section()) && (request.percentiles || !is_percentile());
}

void ReportField::add_to(Request& request) const {
  request.sections.add(section());
  request.percentiles = request.percentiles || is_percentile();
}

const std::deque<ReportField>& all_fields() {
  static const std::deque<ReportField> fields = [] {
    Catalogue catalogue;
    describe_record({}, catalogue);
    return std::move(catalogue.fields);
  }();
  return fields;
}

const std::vector<const ReportField*>& report_fields() {
  static const auto fields = [] {
    std::vector<const ReportField*> once;
    for (const ReportField& field : all_fields()) {
      if (!field.is_in_list && &field != &record_field()) once.push_back(&field);
    }
    return once;
  }();
  return fields;
}

const ReportField& field_named(std::string_view name) {
  const std::vector<const ReportField*>& fields = report_fields();
  if (const auto found = std::ranges::find(fields, name, &ReportField::name); found != fields.end())
    return **found;
  std::vector<std::string_view> known(fields.size());
  std::ranges::transform(fields, known.begin(), &ReportField::name);
  throw Error(ErrorCode::kUsage, unknown_name("field", name, known));
}

void check_field_name(std::string_view name) {
  // Unlike a rule, a tolerance may name a field of a list's items.
  if (name.empty() || std::ranges::count(all_fields(), name, &ReportField::name) == 0) field_named(name);
}

std::vector<const ReportField*> columns_named(std::span<const std::string> names) {
  std::vector<const ReportField*> columns;
  for (const std::string& typed : names) {
    const ReportField& named = field_named(trimmed(typed));
    if (named.name.starts_with("parts")) throw Error(ErrorCode::kUsage, "a row has no room for parts");
    for (const ReportField* field : report_fields()) {
      const bool is_meant =
          field == &named || (is_within(field->name, named.name) && !field->is_percentile());
      if (is_meant && field->fits_a_cell() && std::ranges::count(columns, field) == 0)
        columns.push_back(field);
    }
  }
  return columns;
}

bool is_within(std::string_view field, std::string_view other) {
  return field.starts_with(other) &&
         (field.size() == other.size() || field[other.size()] == '.' || field[other.size()] == '[');
}

}  // namespace meshgauge
