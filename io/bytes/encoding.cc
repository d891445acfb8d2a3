#include "io/bytes/encoding.h"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <optional>

#include "core/error.h"
#include "io/text.h"

namespace meshgauge {
namespace {

constexpr size_t kStep = size_t{1} << 16;

struct WideEncoding {
  size_t width;
  bool big_endian;

  char32_t unit_at(const char* bytes) const {
    char32_t unit = 0;
    for (size_t index = 0; index < width; ++index) {
      unit = (unit << 8) | static_cast<uint8_t>(bytes[big_endian ? index : width - 1 - index]);
    }
    return unit;
  }

  // Either a byte-order mark, or a run of plain ASCII.
  bool fits(std::string_view head) const {
    constexpr size_t kRun = 8;
    if (head.size() >= width && unit_at(head.data()) == 0xFEFF) return true;
    if (head.size() < kRun * width) return false;
    for (size_t index = 0; index < kRun; ++index) {
      const char32_t unit = unit_at(&head[index * width]);
      if (unit > '~' || (unit < ' ' && unit != '\t' && unit != '\n' && unit != '\r')) return false;
    }
    return true;
  }
};

std::optional<WideEncoding> wide_encoding_of(std::string_view head) {
  for (const WideEncoding encoding : {WideEncoding{4, false}, {4, true}, {2, false}, {2, true}}) {
    if (encoding.fits(head)) return encoding;
  }
  return std::nullopt;
}

// A name that is cut within a surrogate pair is no reason to refuse a mesh, so what is no character becomes
// U+FFFD. Returns how many units were used: half a pair at the end is left.
size_t append_as_utf8(std::u32string_view units, HostBuffer<char>& text) {
  const auto is_lead = [](char32_t unit) { return unit >> 10 == 0x36; };
  const auto is_trail = [](char32_t unit) { return unit >> 10 == 0x37; };
  std::string converted;
  const auto out = std::back_inserter(converted);
  size_t used = 0;
  for (; used < units.size(); ++used) {
    const char32_t unit = units[used];
    if (is_lead(unit) && used + 1 == units.size()) break;
    if (is_lead(unit) && is_trail(units[used + 1])) {
      utf8::utf16to8(&units[used], &units[used] + 2, out);
      ++used;
    } else {
      utf8::append(is_lead(unit) || is_trail(unit) || unit > 0x10FFFF ? 0xFFFD : unit, out);
    }
  }
  text.append(converted);
  return used;
}

Source transcoded(const Source& source, WideEncoding encoding) {
  const uint64_t whole = source.size() - source.size() % encoding.width;
  if (!without_padding(source.peek(whole, encoding.width)).empty()) {
    throw Error(ErrorCode::kTruncated,
                fmt::format("the UTF-{} text is truncated within a character", 8 * encoding.width));
  }
  HostBuffer<char> text;
  for (uint64_t offset = 0; offset < whole;) {
    const std::string piece = source.peek(offset, std::min<uint64_t>(kStep, whole - offset));
    std::u32string units;
    for (size_t at = 0; at < piece.size(); at += encoding.width) units += encoding.unit_at(&piece[at]);
    offset += encoding.width * std::max<size_t>(append_as_utf8(units, text), 1);  // A last half is dropped.
    check_stream_size(text.size());
  }
  return Source(std::move(text));
}

}  // namespace

bool is_wide_text(std::string_view head) { return wide_encoding_of(head).has_value(); }

uint64_t count_widened_line_ends(const Source& source, uint64_t offset) {
  uint64_t count = 0;
  char previous = 0;
  for (; offset < source.size(); offset += kStep) {
    for (const char byte : source.peek(offset, kStep)) {
      if (byte == '\n' && previous != '\r') return 0;
      count += byte == '\n' ? 1 : 0;
      previous = byte;
    }
  }
  return count;
}

bool normalize_encoding(Source& source, std::string_view head) {
  const auto encoding = wide_encoding_of(head);
  if (encoding) source = transcoded(source, *encoding);
  const bool marked = encoding ? source.peek(0, 3) == kByteOrderMark : head.starts_with(kByteOrderMark);
  if (marked) source.narrow(3, source.size());
  return encoding || marked;
}

void drop_trailing_padding(Source& source) {
  for (size_t step = 64; source.size() > 0; step = kStep) {
    const uint64_t begin = source.size() - std::min<uint64_t>(step, source.size());
    const size_t kept = without_padding(source.peek(begin, step)).size();
    source.narrow(0, begin + kept);
    if (kept > 0) return;
  }
}

}  // namespace meshgauge
