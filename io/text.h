// Text from a user's file, made safe to show.
#pragma once

#include <string>
#include <string_view>

namespace meshgauge {

bool is_utf8(std::string_view text);
void append_utf8(std::string& text, char32_t character);

// UTF-8 stays as it is. Anything else is read as Latin-1, which loses no byte.
std::string as_utf8(std::string_view text);

// Bytes that aren't UTF-8 become \xNN.
std::string escape_invalid_utf8(std::string_view text);

// Control characters too, so that the result is one harmless line on a terminal.
std::string printable(std::string_view text);

// Printable, cut short and in quotes, for a message.
std::string quote(std::string_view text);

std::string lower_case(std::string_view text);

}  // namespace meshgauge
