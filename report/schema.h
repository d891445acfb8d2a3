#pragma once

#include <string>

namespace meshgauge {

// The JSON Schema of a record, from the declarations of its fields.
std::string report_schema();

}  // namespace meshgauge
