#include "api/option_text.h"

#include <charconv>
#include <sstream>

#include "io/write/fields.h"

namespace meshgauge {

std::optional<uint64_t> read_whole_number(std::string_view text) {
  uint64_t value = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  return status == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

bool read_device(std::string_view text, DeviceOptions& device) {
  using enum DeviceOptions::Kind;
  if (text == "auto" || text == "cpu") {
    device.kind = text == "cpu" ? kCpu : kAuto;
    return true;
  }
  device.kind = kGpu;
  const auto ordinal = text.starts_with("gpu:") ? read_whole_number(text.substr(4)) : std::nullopt;
  if (ordinal && *ordinal < 1024) device.ordinal = static_cast<int>(*ordinal);
  return text == "gpu" || device.ordinal;
}

bool read_sections(const std::string& text, Sections& sections) {
  std::istringstream names(text);
  for (std::string name; std::getline(names >> std::ws, name, ',');) {
    if (bool* flag = section_flag(sections, name)) {
      *flag = true;
    } else if (name != "schema" && name != "file" && name != "warnings" && name != "parts" && name != "run") {
      return false;
    }
  }
  return !text.empty();
}

}  // namespace meshgauge
