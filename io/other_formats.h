// Files that hold 3D data in a form that isn't read.
#pragma once

#include <string_view>

#include "core/error.h"

namespace meshgauge {

struct OtherFormat {
  std::string_view name;
  std::string_view extensions;  // In lower case, each followed by a space.
  std::string_view signature;   // How its files start, if they have a way.
  std::string_view advice;

  Error refusal() const;
};

// Whether the name is that of a 3D format that isn't read. Many of those are zips, but no archives of meshes.
bool has_unread_extension(std::string_view path);

// There must be one.
const OtherFormat& other_format_named(std::string_view name);

// Each is null if nothing matches.
const OtherFormat* other_format_of_name(std::string_view path);
const OtherFormat* other_format_of_content(std::string_view head);

}  // namespace meshgauge
