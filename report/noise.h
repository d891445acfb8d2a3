// How far a real number of a report can stray while the mesh stays the same.
#pragma once

#include "report/fields.h"

namespace meshgauge {

inline double trace_at(const Json& report, const std::string& tensor) {
  return number_at(report, tensor + "/0/0") + number_at(report, tensor + "/1/1") +
         number_at(report, tensor + "/2/2");
}

// What rounding can do to a value near zero. It goes by the value's dimension and the size of the mesh.
class RoundingNoise {
 public:
  explicit RoundingNoise(const Json& report)
      : length_(number_at(report, "/bounds/diagonal")),
        surface_length_(number_at(report, "/bounds/surface/diagonal")),
        area_(number_at(report, "/area/total")),
        inertia_(greater(trace_at(report, "/volume/inertia"), trace_at(report, "/solid/inertia"))),
        mass_inertia_(trace_at(report, "/solid/mass_inertia")) {}

  double of(Dimension dimension) const { return 1e-12 * scale_of(dimension); }

 private:
  double scale_of(Dimension dimension) const {
    switch (dimension) {
      case Dimension::kLength:
        return surface_length_;
      case Dimension::kOverallLength:
        return length_;
      case Dimension::kArea:
        return area_;
      case Dimension::kVolume:  // A stray vertex can make the diagonal huge, so it counts for little here.
        return area_ * (sqrt(area_) + 1e-3 * length_);
      case Dimension::kInertia:
        return inertia_;
      case Dimension::kMassInertia:
        return mass_inertia_;
      case Dimension::kAngle:
        return 180;
      case Dimension::kUnrelated:
        return 0;
      case Dimension::kRatio:
        break;
    }
    return 1;
  }

  double length_;
  double surface_length_;
  double area_;
  double inertia_;
  double mass_inertia_;
};

// How far two estimates of one solid may lie apart, by the errors that they state.
class EstimateNoise {
 public:
  EstimateNoise(const Json& expected, const Json& actual) : actual_(actual) {
    const double error = number_at(actual, "/solid/error");
    const double volume = number_at(actual, "/solid/volume");
    // An entry may have been cut down to a few fields.
    const double earlier_error =
        expected.contains(Json::json_pointer("/solid/error")) ? number_at(expected, "/solid/error") : error;
    if (volume > 0) share_ = (error + earlier_error) / volume;
  }

  double of(std::string_view field) const { return share_ == 0 ? 0 : share_ * scale_of(field); }

 private:
  double scale_of(std::string_view field) const {
    if (field == "solid.volume" || field == "solid.error") return number_at(actual_, "/solid/volume");
    if (field == "solid.mass") return number_at(actual_, "/solid/mass");
    if (field == "solid.doubt") return 4 * (1 + number_at(actual_, "/solid/doubt"));
    if (field == "hull.convexity") return 1;
    if (is_within(field, "solid.centroid")) return number_at(actual_, "/bounds/surface/diagonal");
    if (is_within(field, "solid.mass_inertia")) return 2 * trace_at(actual_, "/solid/mass_inertia");
    if (is_within(field, "solid.inertia") || is_within(field, "solid.principal.moments")) {
      return 2 * trace_at(actual_, "/solid/inertia");
    }
    // Where two moments are alike, the least noise can turn their axes anywhere.
    return is_within(field, "solid.principal.axes") ? kInfinity : 0;
  }

  const Json& actual_;
  double share_ = 0;
};

}  // namespace meshgauge
