// Reads a report's fields by their dotted names, as values or formatted for people.
#pragma once

#include "report/fields.h"

namespace meshgauge {

// "1 hole", "1,200 holes". The plural adds an s unless it is given.
std::string counted(uint64_t count, std::string_view one, std::string_view several = "");

class ReportView {
 public:
  // The record must outlive it, and have `bounds`.
  explicit ReportView(const Json& record);

  const Json& record() const { return record_; }
  const Json& operator[](std::string_view name) const { return field_named(name).value_in(record_); }

  // These two give 0 for null.
  double number(std::string_view name) const;
  uint64_t count(std::string_view name) const { return static_cast<uint64_t>(number(name)); }
  std::optional<Vec3> vector(std::string_view name) const;

  std::optional<double> metres_in_unit() const { return metres_; }

  // Of the surface, or else of the points.
  Vec3 size() const { return size_; }

  // Each has four significant digits, and the unit if that is known.
  std::string length(double value) const { return measure(value, 1); }
  std::string area(double value) const { return measure(value, 2); }
  std::string volume(double value) const { return measure(value, 3); }
  std::string size(Vec3 value) const;

  // To four digits of the mesh's size, however far that is from the origin.
  std::string place(Vec3 point) const;

 private:
  std::string measure(double value, int power) const;

  const Json& record_;
  std::optional<double> metres_;
  Vec3 size_;
  std::string_view unit_name_;
  double factor_ = 1;  // To the named unit.
};

// "80 x 40 x 12.5".
std::string size_text(Vec3 size);

// "17.5 g".
std::string mass_text(double kilograms);

// "2.5%".
std::string percentage_text(double share);

}  // namespace meshgauge
