#include "integrations/c/result.h"

#include <algorithm>

using namespace meshgauge;

namespace {

const Json* error_member(const meshgauge_result* result, const char* name) {
  const auto error = result->record.find("error");
  return error == result->record.end() ? nullptr : &*error->find(name);
}

const char* error_text(const meshgauge_result* result, const char* name, const char* without_result) {
  if (result == nullptr) return without_result;
  const Json* text = error_member(result, name);
  return text == nullptr ? "" : text->get_ptr<const std::string*>()->c_str();
}

// From bounds.size[2] to /bounds/size/2.
Json::json_pointer pointer_to(std::string name) {
  std::erase(name, ']');
  std::ranges::replace_if(name, [](char letter) { return letter == '.' || letter == '['; }, '/');
  return Json::json_pointer("/" + name);
}

}  // namespace

meshgauge_result::meshgauge_result(Json any) : text(json_text(any)), record(std::move(any)) {}

meshgauge_result::meshgauge_result(Report report) : text(json_text(report)) {
  report.parts.clear();
  record = report_json(report);
}

const double* meshgauge_result_values(const meshgauge_result* result) {
  return result == nullptr ? nullptr : result->values.data();
}

const uint8_t* meshgauge_result_pixels(const meshgauge_result* result) {
  return result == nullptr ? nullptr : result->pixels.data();
}

size_t meshgauge_result_columns(const meshgauge_result* result) {
  return result == nullptr ? 0 : result->columns;
}

size_t meshgauge_result_rows(const meshgauge_result* result) {
  return meshgauge_result_columns(result) == 0 ? 0 : result->values.size() / result->columns;
}

const char* meshgauge_result_json(const meshgauge_result* result) {
  return result == nullptr ? "" : result->text.c_str();
}

double meshgauge_result_number(const meshgauge_result* result, const char* field) {
  try {
    if (result == nullptr || field == nullptr) return quiet_nan();
    const Json& value = result->record.at(pointer_to(field));
    if (value.is_boolean()) return value.get<bool>() ? 1 : 0;
    return value.is_number() ? value.get<double>() : quiet_nan();
  } catch (...) {
    return quiet_nan();
  }
}

const char* meshgauge_result_error_code(const meshgauge_result* result) {
  return error_text(result, "code", "out_of_memory");
}
const char* meshgauge_result_error_message(const meshgauge_result* result) {
  return error_text(result, "message", "there is not enough memory");
}

uint64_t meshgauge_result_error_line(const meshgauge_result* result) {
  const Json* line = result == nullptr ? nullptr : error_member(result, "line");
  return line == nullptr || line->is_null() ? 0 : *line->get_ptr<const uint64_t*>();
}

void meshgauge_result_free(meshgauge_result* result) { delete result; }
