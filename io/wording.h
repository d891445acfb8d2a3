// Numbers, errors and suggestions, put into words for people.
#pragma once

#include <span>
#include <string>

#include "core/error.h"

namespace meshgauge {

// 1234567 as 1,234,567.
std::string with_thousands(std::uint64_t count);
std::string bytes_text(double bytes);
std::string duration_text(double seconds);

// "path:line: message".
std::string describe_error(std::string_view path, const Error& error);

// "there is no <kind> 'name'; did you mean ...?"
std::string unknown_name(std::string_view kind, std::string_view name,
                         std::span<const std::string_view> known);

}  // namespace meshgauge
