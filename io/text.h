// Text from a user: trimmed, looked up, and made safe to show.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace meshgauge {

bool is_utf8(std::string_view text);

// UTF-8 stays as it is. Anything else is read as Latin-1, which loses no byte.
std::string as_utf8(std::string_view text);

// Bytes that aren't UTF-8 become \xNN.
std::string escape_invalid_utf8(std::string_view text);

// Control characters too, so that the result is one harmless line on a terminal.
std::string printable(std::string_view text);

// Printable, cut short and in quotes, for a message.
std::string quote(std::string_view text);

std::string lower_case(std::string_view text);

std::string without_percent_escapes(std::string_view uri);

std::uint64_t count_line_feeds(std::string_view text);

// Without the blanks at either end.
std::string_view trimmed(std::string_view text);

// Without the NUL and Ctrl-Z bytes that some programs leave after a text.
std::string_view without_padding(std::string_view text);

// `names` are in the order of the enumerators.
template <class Enum>
std::optional<Enum> enumerator_named(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

// Calls visit(line) for those that aren't blank, without their indent.
void for_each_line(std::string_view text, const std::function<void(std::string_view)>& visit);

}  // namespace meshgauge
