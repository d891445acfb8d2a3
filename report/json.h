// Records as JSON: as text to print, or as a tree to compare or add to.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "io/json_library.h"
#include "report/record.h"

namespace meshgauge {

using Json = nlohmann::ordered_json;

// Each ends in a line end, and no control character of a name reaches a terminal. The first builds no tree.
std::string json_text(const Report& report, bool indented = false);
std::string json_text(const Json& value, bool indented = false);

Json json_of(const FieldValue& value);

// An object of the members that describe(out) adds.
Json json_object(const std::function<void(FieldSink& out)>& describe);

Json report_json(const Report& report);

// 0 unless the record has a number at that pointer.
double number_at(const Json& record, const std::string& pointer);

// {"path": ...}, and back.
Json path_json(std::string_view path);
std::string path_from_json(const Json& file);

// `record` with the member "warnings".
Json with_warnings(Json record, const std::vector<Warning>& warnings);

}  // namespace meshgauge
