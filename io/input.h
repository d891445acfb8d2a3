// From a path to bytes of a known format.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/warnings.h"
#include "io/format.h"
#include "io/source.h"

namespace meshgauge {

struct Input {
  Source source;  // Decompressed, and UTF-8 if it is text.
  std::string path;
  std::uint64_t stored_bytes = 0;
  const Format* format = nullptr;
  bool is_binary_stl = false;
  Warnings warnings;  // About what was done to get at the content.

  // Side files may lie anywhere under this folder too.
  std::optional<std::string> asset_root;
};

// Without a `format`, the content decides, and then the extension.
Input identify(Source source, const std::string& path, const Format* format = nullptr);

}  // namespace meshgauge
