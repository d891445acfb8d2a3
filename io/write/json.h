// Reports as JSON.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/report.h"
#include "io/json_library.h"

namespace meshgauge {

using Json = nlohmann::ordered_json;

inline constexpr int kSchemaVersion = 1;
inline constexpr std::array<std::string_view, 4> kPartKindNames = {"object", "group", "material",
                                                                   "component"};

std::string hex_of(std::string_view bytes);

// {"path": ...}. A path that isn't UTF-8 is shown with \xNN, and given exactly in "path_hex".
Json path_json(std::string_view path);

// The inverse of path_json().
std::string path_from_json(const Json& file);

Json real_json(double value);
Json vector_json(Vec3 value);
Json warnings_json(const std::vector<Warning>& warnings);
Json timeline_json(const Timeline& timeline);
Json report_json(const Report& report);
Json error_json(std::string_view path, const Error& error);

// With a line end. No control character of a name reaches a terminal.
std::string json_text(const Json& value, bool indented = false);

// The JSON Schema of what report_json() and error_json() give.
std::string_view report_schema();

}  // namespace meshgauge
