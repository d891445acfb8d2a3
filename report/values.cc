#include "report/values.h"

namespace meshgauge {
namespace {

// Follows the declared fields in step.
class ValuePicker final : public FieldSink {
 public:
  explicit ValuePicker(std::vector<Json>& values) : values_(values) {}

 private:
  struct OpenGroup {
    const ReportField* field;
    size_t members_seen = 0;
  };

  // Null for one that only this report has, as a stage of its run is.
  const ReportField* next(const Field& field) {
    if (open_.empty()) return &record_field();
    OpenGroup& group = open_.back();
    return field.name.empty() ? group.field->members[group.members_seen++] : group.field->member(field.name);
  }

  void put(const Field& field, FieldShape /*shape*/, const FieldValue& value) override {
    if (!open_.empty() && open_.back().field->is_list_of_words()) {
      auto& words = values_[open_.back().field->number].get_ref<std::string&>();
      words.append(words.empty() ? "" : " ").append(std::get<std::string_view>(value));
    } else if (const ReportField* known = next(field)) {
      values_[known->number] = json_of(value);
    }
  }

  bool open(const Field& field, FieldShape shape) override {
    const ReportField* known = next(field);
    MG_ASSERT(known != nullptr);
    values_[known->number] = known->is_list_of_words() ? Json("") : Json(true);
    if (shape.type == FieldType::kList && !known->is_list_of_words()) return false;
    open_.push_back({known});
    return true;
  }

  void close(FieldType /*type*/) override { open_.pop_back(); }

  std::vector<Json>& values_;
  std::vector<OpenGroup> open_;
};

}  // namespace

FieldValues::FieldValues(const Report& report) : values_(all_fields().size()) {
  ValuePicker picker(values_);
  describe_record(report, picker);
}

}  // namespace meshgauge
