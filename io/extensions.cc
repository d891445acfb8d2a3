#include "io/extensions.h"

#include <fmt/ranges.h>

#include <filesystem>

#include "io/text.h"

namespace meshgauge {

std::string list_of(std::span<const std::string_view> extensions) {
  if (extensions.size() == 1) return fmt::format(".{}", extensions[0]);
  return fmt::format(".{} or .{}", fmt::join(extensions.first(extensions.size() - 1), ", ."),
                     extensions.back());
}

std::string extension_of(const std::string& path) {
  const std::string name = std::filesystem::path(path).filename();
  const size_t dot = name.rfind('.');
  return dot == std::string::npos ? "" : lower_case(name.substr(dot + 1));
}

}  // namespace meshgauge
