// Whether a mesh's size makes sense: for its unit, and for a printer's bed.
#pragma once

#include "report/inspection/figures.h"
#include "report/inspection/use.h"

namespace meshgauge {

// The unit in which the numbers would be those of an everyday object.
Unit likely_unit(const Figures& mesh, const Use& use);

// Its name, and that of any other that would do as well: "m or in".
std::string suitable_units(const Figures& mesh, const Use& use);

// Why its unit may be wrong, or be misread for that use. Empty if there is no sign of that.
std::string doubt_about_unit(const Figures& mesh, const Use& use);

// Slicers take a mesh without a unit to be in mm, and so does this.
Vec3 in_millimetres(const Figures& mesh, Vec3 size);

enum class BedFit : uint8_t { kAsItStands, kTurned, kNot };

// Turning it by a right angle about the axis that is up leaves it as it stands.
BedFit fit_on(Vec3 bed, const Figures& mesh);

// The most that it can be scaled by, and still fit some way.
double largest_scale_on(Vec3 bed, const Figures& mesh);

}  // namespace meshgauge
