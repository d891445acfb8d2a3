// For those who must look at a JSON text before the library does, to limit its depth or to cut it up.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>

#include "core/limits.h"

namespace meshgauge {

// Where a JSON text is. It takes a letter at a time, because the text may come in pieces.
struct JsonNesting {
  int depth = 0;  // A stray closing bracket makes it negative.
  bool in_string = false;
  bool escaped = false;  // Whether the next letter follows a string's backslash.

  void pass(char letter) {
    if (in_string) {
      in_string = escaped || letter != '"';
      escaped = !escaped && letter == '\\';
      return;
    }
    in_string = letter == '"';
    if (letter == '{' || letter == '[') ++depth;
    if (letter == '}' || letter == ']') --depth;
  }
};

inline bool nests_too_deeply(std::string_view text) {
  JsonNesting nesting;
  return std::ranges::any_of(text, [&](char letter) {
    nesting.pass(letter);
    return std::cmp_greater(nesting.depth, limits::kJsonDepth);
  });
}

}  // namespace meshgauge
