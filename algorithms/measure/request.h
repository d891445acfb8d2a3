// What is asked of a mesh: which sections of the report, and in how much detail.
#pragma once

#include <any>
#include <bitset>

#include "algorithms/measure/field_sink.h"
#include "mesh/shape_options.h"
#include "mesh/surface/needs.h"
#include "mesh/units.h"

namespace meshgauge {

// What the rest of the program knows of a section. algorithms/measure/section_list.h has the sections
// themselves.
struct SectionType {
  std::string_view name;
  Needs needs;
  bool is_optional;

  // `values` holds that section, or nothing for a blank one.
  void (*describe)(const std::any& values, FieldSink& out);
};

// In the order of the report. A section's place here is its number.
std::span<const SectionType> section_types();

std::optional<size_t> section_number(std::string_view name);

class Sections {
 public:
  // Those that aren't optional.
  Sections();

  static Sections none() { return Sections(Bits()); }

  bool has(size_t number) const { return bits_[number]; }
  void add(size_t number) { bits_[number] = true; }
  void merge(const Sections& other) { bits_ |= other.bits_; }
  bool has_optional() const { return (bits_ & ~Sections().bits_).any(); }
  void keep_only_optional() { bits_ &= ~Sections().bits_; }

  // These two take any member of a report. What is no section is always there.
  bool shows(std::string_view name) const;
  Sections& add(std::string_view name);

  Needs needs() const;

 private:
  using Bits = std::bitset<64>;

  explicit Sections(Bits bits) : bits_(bits) {}

  Bits bits_;
};

enum class PartKind : uint8_t { kObject, kGroup, kMaterial, kComponent };
inline constexpr std::array<std::string_view, 4> kPartKindNames = {"object", "group", "material",
                                                                   "component"};

struct Request {
  Sections sections;
  bool percentiles = false;
  std::optional<PartKind> parts;
  ShapeOptions shape;
  std::optional<double> unit;  // In metres, for a mesh that has none, as a library's arrays don't.
  bool judges_links = false;   // Of a robot. A mesh that it lacks is then no error.

  // The default sections go through their arrays mostly in order.
  bool can_spill() const { return !sections.has_optional() && !parts; }
};

}  // namespace meshgauge
