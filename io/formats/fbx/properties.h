#pragma once

#include <map>

#include "core/geometry/vector.h"
#include "io/formats/fbx/document.h"

namespace meshgauge::fbx {

// The named settings of an object. Those that it lacks come from the template for its class.
class Properties {
 public:
  Properties(const Document& document, const Record& holder, const Properties* defaults = nullptr);

  // These throw for a value that is no finite number.
  double number(std::string_view name, double otherwise) const;
  Vec3 vector(std::string_view name, Vec3 otherwise = {}) const;

  bool has(std::string_view name) const { return find(name) != nullptr; }
  bool has_own(std::string_view name) const { return by_name_.contains(name); }

  // Whether a switch is there, and is 0.
  bool is_off(std::string_view name) const;

 private:
  const Record* find(std::string_view name) const;
  Vec3 numbers(const Record& property, size_t count) const;

  const Document& document_;
  const Properties* defaults_;
  std::map<std::string, const Record*, std::less<>> by_name_;
};

}  // namespace meshgauge::fbx
