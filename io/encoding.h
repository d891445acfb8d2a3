#pragma once

#include "io/source.h"

namespace meshgauge {

// Turns UTF-16 and UTF-32 into UTF-8, and drops a byte-order mark. Returns whether there was anything to do.
bool normalize_encoding(Source& source, std::string_view head);

// Drops the NUL and Ctrl-Z bytes that some programs leave after a text.
void drop_trailing_padding(Source& source);

}  // namespace meshgauge
