#include "report/inspection/size.h"

#include <fmt/format.h>

#include <algorithm>

#include "algorithms/measure/section_list.h"
#include "io/wording.h"

namespace meshgauge {
namespace {

// In metres. Few parts lie outside these.
constexpr double kSmallestPart = 2e-3;
constexpr double kLargestPart = 20;

std::string metric_text(double metres) {
  return metres < 1 ? rounded_text(1000 * metres) + " mm" : rounded_text(metres) + " m";
}

// As it was before --to.
double longest_in_own_unit(const ReportView& mesh, const IntendedUse& use) {
  const double factor = mesh.file().scale;
  return max_component(mesh.size()) * (factor != 1 ? use.units.scale / factor : 1);
}

}  // namespace

Unit likely_unit(const ReportView& mesh, const IntendedUse& use) {
  const double longest = longest_in_own_unit(mesh, use);
  if (longest < 3) return Unit::kMetre;
  if (longest < 10) return Unit::kInch;
  return longest < 1000 * kLargestPart ? Unit::kMillimetre : Unit::kMicrometre;
}

std::string suitable_units(const ReportView& mesh, const IntendedUse& use) {
  const double longest = longest_in_own_unit(mesh, use);
  if (longest >= 1 && longest < 10) return "m or in";  // Furniture, or a machined part.
  return std::string(name_of(likely_unit(mesh, use)));
}

std::string doubt_about_unit(const ReportView& mesh, const IntendedUse& use) {
  const bool is_sliced = use.bed || use.purpose == Purpose::kPrint;
  const std::optional<double> stated = mesh.metres_in_unit();
  if (!stated && !is_sliced && use.purpose != Purpose::kSimulation) return "";
  const double unit = stated.value_or(is_sliced ? 1e-3 : 1);
  const double longest = max_component(mesh.size()) * unit;
  // A slicer shows a part that was drawn in inches at a size that is merely odd. A stated unit is believed
  // then.
  const double least_for_slicer = stated ? 1e-3 : 1e-2 * (1 - kRoundingShare);
  const bool is_plausible = is_sliced ? longest >= least_for_slicer && longest <= 3
                                      : longest >= kSmallestPart && longest <= kLargestPart;
  const Unit likely = likely_unit(mesh, use);
  const double likely_longest = longest_in_own_unit(mesh, use) * metres_in(likely);
  if (is_plausible || fabs(likely_longest - longest) <= kRoundingShare * longest) return "";
  const char* guessed = is_sliced ? "a slicer would make it" : "a simulator would make it";
  return fmt::format("{} {} long; if its numbers mean {}, it is {}", stated ? "it is" : guessed,
                     metric_text(longest), name_of(likely), metric_text(likely_longest));
}

Vec3 in_millimetres(const ReportView& mesh, Vec3 size) {
  return size * (mesh.metres_in_unit().value_or(1e-3) / 1e-3);
}

BedFit fit_on_bed(const ReportView& mesh) {
  const auto& build = mesh.get<BuildSection>();
  if (build.fits_as_it_stands) return BedFit::kAsItStands;
  return build.fits() ? BedFit::kTurned : BedFit::kNot;
}

}  // namespace meshgauge
