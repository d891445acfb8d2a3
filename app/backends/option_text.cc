#include "app/backends/option_text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

#include "io/text.h"

namespace meshgauge {

std::optional<uint64_t> read_whole_number(std::string_view text) {
  uint64_t value = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  return status == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<double> read_non_negative(std::string_view text) {
  double value = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  return only_if(status == std::errc() && end == text.data() + text.size() && value >= 0 && is_finite(value),
                 value);
}

std::optional<double> read_positive(std::string_view text) {
  const double value = read_non_negative(text).value_or(0);
  return only_if(value > 0, value);
}

std::optional<Length> read_length(std::string_view text) {
  const bool is_percentage = text.ends_with('%');
  const std::optional<double> value =
      read_non_negative(text.substr(0, text.size() - (is_percentage ? 1 : 0)));
  return only_if(value.has_value(), Length{value.value_or(0), is_percentage});
}

std::optional<double> read_share(std::string_view text) {
  const double share = read_length(text).value_or(Length()).given(1);
  return only_if(share > 0 && share < 1, share);
}

std::optional<uint64_t> read_bytes(std::string_view text) {
  const size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::optional<double> number = read_positive(text.substr(0, end));
  const std::string unit = lower_case(text.substr(end));
  const size_t prefix = unit.empty() ? std::string_view::npos : std::string_view("kmgt").find(unit[0]);
  const bool has_prefix = prefix != std::string_view::npos;
  const std::string_view rest = std::string_view(unit).substr(has_prefix ? 1 : 0);
  if (!number || !(rest.empty() || rest == "b" || (has_prefix && rest == "ib"))) return std::nullopt;
  return static_cast<uint64_t>(
      std::min(std::ldexp(*number, has_prefix ? 10 * (static_cast<int>(prefix) + 1) : 0), 0x1p62));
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

bool read_weight(std::string_view text, TableRequest& request) {
  const auto of_samples = enumerator_named<SampleWeight>(kSampleWeightNames, text);
  const auto of_normals = enumerator_named<NormalWeight>(kNormalWeightNames, text);
  request.sample_weight = of_samples.value_or(SampleWeight::kArea);
  request.normal_weight = of_normals.value_or(NormalWeight::kArea);
  return of_samples || of_normals;
}

std::optional<Sections> read_sections(const std::string& text, SectionsOption option) {
  static constexpr auto kOtherMembers =
      std::to_array<std::string_view>({"schema", "file", "warnings", "parts", "run"});
  const bool is_with = option == SectionsOption::kWith;
  Sections sections = Sections::none();
  std::istringstream names(text);
  for (std::string name; std::getline(names >> std::ws, name, ',');) {
    if (is_with && name == "all") {
      for (const SectionType& type : section_types()) sections.add(type.name);
    } else if (section_number(name)) {
      sections.add(name);
    } else if (is_with || std::ranges::count(kOtherMembers, name) == 0) {
      return std::nullopt;
    }
  }
  return only_if(!text.empty(), sections);
}

}  // namespace meshgauge
