// For telling a format by the first few kilobytes of a file.
#pragma once

#include <algorithm>
#include <string_view>

namespace meshgauge {

inline std::string_view trim_front(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

inline std::string_view first_word(std::string_view text) {
  text = trim_front(text);
  return text.substr(0, text.find_first_of(" \t\r\n"));
}

inline std::string_view without_leading_comments(std::string_view text) {
  for (text = trim_front(text); text.starts_with('#'); text = trim_front(text)) {
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  }
  return text;
}

inline bool has_control_bytes(std::string_view text) {
  return std::ranges::any_of(text, [](char byte) { return byte >= 0 && byte < '\t'; });
}

inline bool starts_like_obj(std::string_view head) {
  const std::string_view word = first_word(head);
  return word.starts_with('#') || word == "v" || word == "o" || word == "g" || word == "mtllib" ||
         word == "usemtl";
}

}  // namespace meshgauge
