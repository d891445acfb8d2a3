#include "algorithms/measure/request.h"

#include <algorithm>

#include "algorithms/measure/section_list.h"

namespace meshgauge {
namespace {

template <class Section>
constexpr SectionType type_of() {
  const auto describe = [](const std::any& values, FieldSink& out) {
    values.has_value() ? std::any_cast<const Section&>(values).describe(out) : Section().describe(out);
  };
  return {Section::kField.name, Section::kNeeds, OptionalSection<Section>, describe};
}

template <class... Section>
constexpr auto types_of(SectionList<Section...> /*list*/) {
  return std::array{type_of<Section>()...};
}

constexpr auto kTypes = types_of(AllSections());

}  // namespace

std::span<const SectionType> section_types() { return kTypes; }

std::optional<size_t> section_number(std::string_view name) {
  const size_t number = std::ranges::find(kTypes, name, &SectionType::name) - kTypes.begin();
  return only_if(number < kTypes.size(), number);
}

Sections::Sections() {
  static_assert(kTypes.size() <= Bits().size());
  for (size_t number = 0; number < kTypes.size(); ++number) bits_[number] = !kTypes[number].is_optional;
}

bool Sections::shows(std::string_view name) const {
  const std::optional<size_t> number = section_number(name);
  return !number || has(*number);
}

Sections& Sections::add(std::string_view name) {
  if (const std::optional<size_t> number = section_number(name)) add(*number);
  return *this;
}

Needs Sections::needs() const {
  Needs all = 0;
  for (size_t number = 0; number < kTypes.size(); ++number) all |= has(number) ? kTypes[number].needs : 0;
  return all;
}

}  // namespace meshgauge
