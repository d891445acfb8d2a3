#include "io/text.h"

#include <fmt/format.h>
#include <utf8.h>

#include <charconv>
#include <cstdint>

#include "io/head.h"
#include "io/scan.h"

namespace meshgauge {
namespace {

bool is_control(char32_t character) { return character < 0x20 || (character >= 0x7F && character < 0xA0); }

std::string escape(std::string_view text, bool controls_too) {
  std::string escaped;
  const auto append_as_hex = [&](std::string_view bytes) {
    for (const char byte : bytes) escaped += fmt::format("\\x{:02x}", static_cast<std::uint8_t>(byte));
  };
  for (const char* at = text.begin(); at != text.end();) {
    for (const char* invalid = utf8::find_invalid(at, text.end()); at != invalid;) {
      const char* character = at;
      if (is_control(utf8::unchecked::next(at)) && controls_too) {
        append_as_hex({character, at});
      } else {
        escaped.append(character, at);
      }
    }
    if (at != text.end()) append_as_hex({at++, 1});
  }
  return escaped;
}

}  // namespace

bool is_utf8(std::string_view text) { return utf8::is_valid(text); }

std::string as_utf8(std::string_view text) {
  if (is_utf8(text)) return std::string(text);
  std::string converted;
  for (const char byte : text) utf8::append(static_cast<std::uint8_t>(byte), converted);
  return converted;
}

std::string escape_invalid_utf8(std::string_view text) { return escape(text, false); }

std::string printable(std::string_view text) { return escape(text, true); }

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return "'" + printable(text.substr(0, kLongest)) + (text.size() > kLongest ? "...'" : "'");
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string without_percent_escapes(std::string_view uri) {
  std::string text;
  for (size_t at = 0; at < uri.size(); ++at) {
    uint8_t byte = 0;
    const bool escaped = uri[at] == '%' && at + 2 < uri.size() &&
                         std::from_chars(&uri[at + 1], &uri[at] + 3, byte, 16).ptr == &uri[at] + 3;
    text += escaped ? static_cast<char>(byte) : uri[at];
    if (escaped) at += 2;
  }
  return text;
}

uint64_t count_line_feeds(std::string_view text) {
  // Blocks of a fixed size become vector code.
  constexpr size_t kBlock = 128;
  uint64_t total = 0;
  for (; text.size() >= kBlock; text.remove_prefix(kBlock)) {
    uint8_t count = 0;
    for (size_t at = 0; at < kBlock; ++at) count += text[at] == '\n' ? 1 : 0;
    total += count;
  }
  return total + std::ranges::count(text, '\n');
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view without_padding(std::string_view text) {
  while (!text.empty() && is_padding(text.back())) text.remove_suffix(1);
  return text;
}

void for_each_line(std::string_view text, const std::function<void(std::string_view)>& visit) {
  while (!(text = trim_front(text)).empty()) {
    const std::string_view line(text.begin(), std::ranges::find_if(text, is_line_end));
    visit(line);
    text.remove_prefix(line.size());
  }
}

}  // namespace meshgauge
