#pragma once

#include "io/bytes/source.h"

namespace meshgauge {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Whether it starts like UTF-16 or UTF-32.
bool is_wide_text(std::string_view head);

// Turns UTF-16 and UTF-32 into UTF-8, and drops a byte-order mark. Returns whether there was anything to do.
bool normalize_encoding(Source& source, std::string_view head);

// How many LF bytes there are from `offset` on, if each follows a CR, as in binary data that was written or
// sent as text. Otherwise 0.
std::uint64_t count_widened_line_ends(const Source& source, std::uint64_t offset);

// Drops the NUL and Ctrl-Z bytes that some programs leave after a text.
void drop_trailing_padding(Source& source);

}  // namespace meshgauge
