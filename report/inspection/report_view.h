// A report's sections by their types, and its values formatted for people.
#pragma once

#include "algorithms/measure/report.h"

namespace meshgauge {

struct SolidSection;

// "1 hole", "1,200 holes". The plural adds an s unless it is given.
std::string counted(uint64_t count, std::string_view one, std::string_view several = "");

class ReportView {
 public:
  // The report must outlive it, and have `bounds`.
  explicit ReportView(const Report& report);

  const Report& report() const { return report_; }

  // Blank for a caller's arrays.
  const FileReport& file() const { return file_; }

  // Blank unless the report shows it.
  template <class Section>
  const Section& get() const {
    static const Section blank;
    return report_.request.sections.shows(Section::kField.name) ? *report_.find<Section>() : blank;
  }

  // What is asked for most.
  const SolidSection& solid() const;
  uint64_t triangles() const;
  double total_area() const;

  std::optional<double> metres_in_unit() const { return file_.unit; }

  // Of the surface, or else of the points.
  const Box& box() const { return box_; }
  Vec3 size() const { return box_.size(); }

  // Each has four significant digits, and the unit if that is known.
  std::string length(double value) const { return measure(value, 1); }
  std::string area(double value) const { return measure(value, 2); }
  std::string volume(double value) const { return measure(value, 3); }
  std::string size(Vec3 value) const;

  // To four digits of the mesh's size, however far that is from the origin.
  std::string place(Vec3 point) const;

 private:
  std::string measure(double value, int power) const;

  const Report& report_;
  FileReport file_;
  Box box_;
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
