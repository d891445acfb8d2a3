#include "io/formats/gltf/json_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/limits.h"
#include "io/json_nesting.h"
#include "io/scan.h"
#include "io/text.h"

namespace meshgauge::gltf {
namespace {

// Goes through the text once, holds it to the limits, and mends what breaks the standard but not the
// geometry.
class JsonSanitizer {
 public:
  JsonSanitizer(std::string_view text, bool has_lines, Warnings& warnings)
      : text_(text), has_lines_(has_lines), warnings_(warnings) {}

  // Valid as long as this object is. It has the lines of the original.
  std::string_view sanitized() {
    for (size_t at = 0; at < text_.size();) {
      if (text_[at] == '"') {
        at = pass_string(at);
      } else if (is_letter(text_[at])) {
        at = pass_word(at);
      } else {
        count(text_[at++]);
      }
    }
    // A file that is all in Latin-1 is merely old.
    if (has_utf8_ && first_latin1_) {
      warnings_.add({"mixed_encodings", "a string that isn't UTF-8, as the others are, was read as Latin-1",
                     line_at(*first_latin1_)});
    }
    return copied_ == 0 ? text_ : copy_.append(text_.substr(copied_));
  }

 private:
  Line line_at(size_t offset) const {
    return has_lines_ ? Line(std::ranges::count(text_.substr(0, offset), '\n') + 1) : std::nullopt;
  }

  void replace(size_t begin, size_t end, std::string_view with) {
    copy_.append(text_.substr(copied_, begin - copied_)).append(with);
    copied_ = end;
  }

  void count(char mark) {
    JsonNesting after{.depth = depth_};
    after.pass(mark);
    const bool opens = after.depth > depth_;
    depth_ = std::max(after.depth, 0);  // Stray closing brackets must not raise the limit.
    if (opens) check_limit(depth_, limits::kJsonDepth, "levels of JSON nesting");
    if ((opens || mark == ',') && ++values_ > limits::kJsonValues) {
      throw Error(ErrorCode::kLimit,
                  fmt::format("the JSON is over the limit of {} values", limits::kJsonValues));
    }
  }

  // Each string has its own encoding: one name in Latin-1 must not spoil a buffer's name in UTF-8.
  size_t pass_string(size_t begin) {
    size_t end = begin + 1;
    bool is_ascii = true;
    for (JsonNesting place{.in_string = true}; place.in_string && end < text_.size(); ++end) {
      // A bad escape is left as it is, for the parser to quote.
      if (static_cast<uint8_t>(text_[end]) >= 0x80 && !place.escaped) is_ascii = false;
      place.pass(text_[end]);
    }
    if (is_ascii) return end;
    const std::string_view string = text_.substr(begin, end - begin);
    if (is_utf8(string)) {
      has_utf8_ = true;
    } else {
      first_latin1_ = first_latin1_.value_or(begin);
      replace(begin, end, as_utf8(string));
    }
    return end;
  }

  // A bare NaN becomes a string, which is an error just where a number is needed.
  size_t pass_word(size_t begin) {
    static constexpr auto kNonFinite = std::to_array<std::string_view>({"nan", "inf", "infinity"});
    size_t end = begin;
    while (end < text_.size() && is_letter(text_[end])) ++end;
    if (end - begin > 8 ||
        std::ranges::count(kNonFinite, lower_case(text_.substr(begin, end - begin))) == 0) {
      return end;
    }
    if (begin > 0 && text_[begin - 1] == '-') --begin;
    const std::string word(text_.substr(begin, end - begin));
    replace(begin, end, '"' + word + '"');
    if (!warnings_.repeat("ignored_text")) {
      warnings_.add({"ignored_text", quote(word) + " is not JSON, and was ignored", line_at(begin)});
    }
    return end;
  }

  std::string_view text_;
  bool has_lines_;
  Warnings& warnings_;
  std::string copy_;
  size_t copied_ = 0;
  int depth_ = 0;
  uint64_t values_ = 0;
  bool has_utf8_ = false;
  std::optional<size_t> first_latin1_;
};

}  // namespace

Json parse_json(std::string_view text, bool has_lines, Warnings& warnings) {
  check_limit(text.size(), limits::kJsonBytes, "bytes of JSON");
  JsonSanitizer sanitizer(without_padding(text), has_lines, warnings);
  const std::string_view sanitized = sanitizer.sanitized();
  try {
    return Json::parse(sanitized);
  } catch (const Json::parse_error& error) {
    const std::string_view message = error.what();
    throw Error(
        ErrorCode::kSyntax,
        "the glTF's JSON is damaged or truncated: " + printable(message.substr(message.find(": ") + 2, 120)),
        has_lines ? Line(std::ranges::count(sanitized.substr(0, error.byte - 1), '\n') + 1) : std::nullopt);
  }
}

}  // namespace meshgauge::gltf
