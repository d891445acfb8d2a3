// Whether a mesh's size makes sense: for its unit, and for a printer's bed.
#pragma once

#include "report/inspection/report_view.h"
#include "report/inspection/use.h"

namespace meshgauge {

// The unit in which the numbers would be those of an everyday object.
Unit likely_unit(const ReportView& mesh, const IntendedUse& use);

// Its name, and that of any other that would do as well: "m or in".
std::string suitable_units(const ReportView& mesh, const IntendedUse& use);

// Why its unit may be wrong, or be misread for that use. Empty if there is no sign of that.
std::string doubt_about_unit(const ReportView& mesh, const IntendedUse& use);

// Slicers take a mesh without a unit to be in mm, and so does this.
Vec3 in_millimetres(const ReportView& mesh, Vec3 size);

enum class BedFit : uint8_t { kAsItStands, kTurned, kNot };

// That of the item that fits worst. Turning one by a right angle about the axis that is up leaves it as it
// stands.
BedFit fit_on_bed(const ReportView& mesh);

}  // namespace meshgauge
