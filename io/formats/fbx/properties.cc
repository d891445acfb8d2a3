#include "io/formats/fbx/properties.h"

#include "io/text.h"

namespace meshgauge::fbx {
namespace {

// The name is followed by two or three texts that give its type, and then by the value.
size_t place_of_value(const Record& property) { return property.name == "P" ? 4 : 3; }

// Others may go on with their ranges. In these, more numbers would be the halves of decimal commas.
bool has_fixed_length(std::string_view name) {
  return name.starts_with("Lcl ") || name.starts_with("Geometric") || name.ends_with("Rotation") ||
         name.ends_with("Pivot") || name.ends_with("Offset") || name == "UnitScaleFactor";
}

}  // namespace

Properties::Properties(const Document& document, const Record& holder, const Properties* defaults)
    : document_(document), defaults_(defaults) {
  for (const char* list : {"Properties60", "Properties70"}) {
    for (const Record& property : holder.child(list).children)
      by_name_[document.values(property)[0].text] = &property;
  }
}

const Record* Properties::find(std::string_view name) const {
  if (const auto found = by_name_.find(name); found != by_name_.end()) return found->second;
  return defaults_ == nullptr ? nullptr : defaults_->find(name);
}

Vec3 Properties::numbers(const Record& property, size_t count) const {
  const Document::Values values = document_.values(property);
  const size_t first = place_of_value(property);
  std::array<double, 3> found{};
  for (size_t index = 0; index < count; ++index) {
    found[index] = values[first + index].number.value_or(kInfinity);
    if (!is_finite(found[index])) {
      throw Error(ErrorCode::kBadNumber, "the property " + quote(values[0].text) + " lacks a finite number",
                  document_.line_of(property));
    }
  }
  if (has_fixed_length(values[0].text) && values[first + count].number) {
    throw Error(ErrorCode::kBadNumber,
                "the property " + quote(values[0].text) + " has too many numbers" + kDecimalCommaHint,
                document_.line_of(property));
  }
  return vector_from(found.data());
}

double Properties::number(std::string_view name, double otherwise) const {
  const Record* property = find(name);
  return property == nullptr ? otherwise : numbers(*property, 1).x;
}

bool Properties::is_off(std::string_view name) const {
  const Record* property = find(name);
  return property != nullptr && document_.values(*property)[place_of_value(*property)].number == 0.0;
}

Vec3 Properties::vector(std::string_view name, Vec3 otherwise) const {
  const Record* property = find(name);
  return property == nullptr ? otherwise : numbers(*property, 3);
}

}  // namespace meshgauge::fbx
