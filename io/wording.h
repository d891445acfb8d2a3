// Numbers, paths, errors and suggestions, put into words for people.
#pragma once

#include <span>
#include <string>

#include "core/error.h"

namespace meshgauge {

// 1234567 as 1,234,567.
std::string with_thousands(std::uint64_t count);

// To four significant digits: 1234567 as 1,235,000. Only extremes get an exponent.
std::string rounded_text(double value);

std::string bytes_text(double bytes);
std::string duration_text(double seconds);

// As one word of a command that can be pasted into a shell.
std::string shell_word(std::string_view path);

// `text` must be printable. XML also forbids U+FFFE and U+FFFF.
std::string xml_text(std::string_view text);

// "path:line: message".
std::string describe_error(std::string_view path, const Error& error);

// The one of `known` that `name` is most likely a slip for, or the start of. Nothing if none is like it.
std::optional<std::string_view> nearest_name(std::string_view name, std::span<const std::string_view> known);

// "there is no <kind> 'name'", and "; did you mean ...?" if there is a nearest.
std::string unknown_name(std::string_view kind, std::string_view name,
                         std::span<const std::string_view> known);

}  // namespace meshgauge
