// From a path to bytes of a known format.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "core/warnings.h"
#include "io/source.h"

namespace meshgauge {

enum class Format : std::uint8_t { kObj, kStl, kPly, kOff, kGltf };
inline constexpr std::array<std::string_view, 5> kFormatNames = {"obj", "stl", "ply", "off", "gltf"};

inline std::string_view name_of(Format format) { return kFormatNames.at(static_cast<std::size_t>(format)); }

// STL has no indices, and glTF splits vertices at every seam.
inline bool welds_by_default(Format format) { return format == Format::kStl || format == Format::kGltf; }

// In lower case, and without any .gz or .zst.
std::string plain_name(std::string_view path);

// By the extension, under any .gz or .zst.
std::optional<Format> format_of_name(std::string_view path);

struct Input {
  Source source;  // Decompressed, and UTF-8 if it is text.
  std::string path;
  std::uint64_t stored_bytes = 0;
  Format format = Format::kObj;
  bool is_binary_stl = false;
  Warnings warnings;  // About what was done to get at the content.

  // A glTF's buffers may lie anywhere under this folder too.
  std::optional<std::string> asset_root;

  // Where the files that the mesh names are looked for.
  std::string folder() const;
};

// Without a `format`, the content decides, and then the extension.
Input identify(Source source, const std::string& path, std::optional<Format> format = {});

}  // namespace meshgauge
