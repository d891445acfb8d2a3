#include "report/rule.h"

#include <charconv>

#include "io/text.h"
#include "report/values.h"

namespace meshgauge {
namespace {

// Discarded if `text` can't be a value of the field.
Json value_for(const ReportField& field, const std::string& text) {
  if (text == "null") return nullptr;
  if (field.shape.type == FieldType::kText && !text.empty()) {
    const bool is_quoted =
        text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
    return is_quoted ? text.substr(1, text.size() - 2) : text;
  }
  if (field.shape.type == FieldType::kFlag && (text == "true" || text == "false")) return text == "true";
  if (field.shape.type <= FieldType::kReal) {
    double number = 0;
    const char* end = text.data() + text.size();
    const auto read = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, number);
    if (read.ec == std::errc() && read.ptr == end && is_finite(number)) {
      return number == floor(number) && fabs(number) < 0x1p53 ? Json(static_cast<int64_t>(number))
                                                              : Json(number);
    }
  }
  return Json::value_t::discarded;
}

const char* wanted_by(const ReportField& field) {
  if (field.has_members()) return "null; name one of its members instead";
  if (field.shape.type == FieldType::kText) return "a text";
  return field.shape.type == FieldType::kFlag ? "true or false" : "a number";
}

}  // namespace

Rule::Rule(const std::string& text, std::span<const ReportField> further) {
  const auto bad = [&](const std::string& why) {
    return Error(ErrorCode::kUsage, "the rule " + quote(text) + " " + why);
  };
  const size_t begin = text.find_first_of("=!<>");
  const size_t end = std::min(text.find_first_not_of("=!<>", begin), text.size());
  if (begin != std::string::npos) comparison_ = text.substr(begin, end - begin);
  const bool is_ordering =
      comparison_ == "<" || comparison_ == "<=" || comparison_ == ">" || comparison_ == ">=";
  if (!is_ordering && comparison_ != "==" && comparison_ != "!=") {
    throw bad("is not FIELD OP VALUE with one of == != < <= > >= (in a shell, put it in quotes)");
  }
  const std::string name(trimmed(text.substr(0, begin)));
  for (const char* section : {"run", "error", "warnings", "parts", "parts_by"}) {
    if (is_within(name, section)) throw bad("names " + quote(section) + ", which rules can't use");
  }
  const auto own = std::ranges::find(further, name, &ReportField::name);
  field_ = own != further.end() ? &*own : &field_named(name);
  if (field_->is_list_of_words()) throw bad("names a list; the fields beside it have the counts");
  value_ = value_for(*field_, std::string(trimmed(text.substr(end))));
  if (value_.is_discarded()) {
    throw bad("can compare " + field_->name + " only with " + wanted_by(*field_));
  }
  if (is_ordering && !value_.is_number()) throw bad("orders values that aren't numbers");
}

bool Rule::holds_for(const Json& actual) const {
  if (comparison_ == "==") return actual == value_;
  if (comparison_ == "!=") return actual != value_;
  if (!actual.is_number()) return false;
  if (actual == value_) return comparison_.size() == 2;
  return (actual < value_) == (comparison_[0] == '<');
}

Json Rule::failure_in(const Json& record) const {
  return {{"field", field_->name},
          {"expected", value_},
          {"actual", field_->value_in(record)},
          {"comparison", comparison_}};
}

std::vector<Rule> parse_rules(const std::vector<std::string>& texts) { return {texts.begin(), texts.end()}; }

bool meets_all(std::span<const Rule> rules, const Report& report) {
  if (rules.empty()) return true;
  const FieldValues values(report);
  return std::ranges::all_of(rules, [&](const Rule& rule) { return rule.holds_for(values[rule.field()]); });
}

}  // namespace meshgauge
