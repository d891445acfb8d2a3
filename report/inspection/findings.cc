#include "report/inspection/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "algorithms/measure/sections/solid.h"
#include "io/format.h"
#include "io/wording.h"
#include "report/inspection/finding_kinds.h"
#include "report/inspection/link_findings.h"

namespace meshgauge {
namespace {

std::string as_arguments(const UnitOptions& units) {
  std::string text;
  if (units.unit) text += fmt::format(" --unit {}", name_of(*units.unit));
  if (units.to) text += fmt::format(" --to {}", name_of(*units.to));
  return units.scale == 1 ? text : fmt::format("{} --scale {}", text, units.scale);
}

std::string command_for(const ReportView& mesh, const IntendedUse& use, const NextStep& next,
                        const FindingDetail& seen) {
  const std::string& path = mesh.file().path;
  std::string command = fmt::format("meshgauge {} {}", next.command, path == "-" ? "FILE" : shell_word(path));
  // It must read the mesh as it was read here, so that it has the same size and coordinates.
  const UnitOptions units = seen.units.value_or(use.units);
  if (use.default_unit && !units.unit)
    command += fmt::format(" --default-unit {}", name_of(*use.default_unit));
  command += as_arguments(units) + use.reading_arguments;
  for (const std::string_view arguments : {std::string_view(seen.arguments), next.arguments}) {
    if (!arguments.empty()) command.append(" ").append(arguments);
  }
  return command;
}

// How much a flaw must change to be serious, for no stated purpose and then for each. A slicer closes a small
// hole and follows most of a shell's triangles. A simulator's mass is seldom known to better than a few
// percent.
constexpr std::array kSeriousShares{0.001, 0.001, 0.05, 0.02, 0.02};

Harm harm_by_weight(Harm harm, const FindingDetail& seen, std::optional<Purpose> purpose) {
  const double share = purpose == Purpose::kRender ? seen.of_surface : seen.of_volume;
  const double serious = kSeriousShares.at(purpose ? 1 + static_cast<size_t>(*purpose) : 0);
  if (harm != Harm::kSerious || share >= serious) return harm;
  return share >= serious / 100 ? Harm::kModerate : Harm::kMinor;
}

// In a format that the use takes. MuJoCo takes no larger STL, and a repair may add triangles.
std::string_view extension_for(const ReportView& mesh, const IntendedUse& use) {
  constexpr uint64_t kSafeForMujoco = 120'000;
  const std::string_view usual = format_named(mesh.file().format)->saved_as;
  if (use.purpose == Purpose::kSimulation)
    return mesh.triangles() > kSafeForMujoco || usual == "obj" ? "obj" : "stl";
  if (use.purpose != Purpose::kPrint && !use.bed) return usual;
  if (usual == "stl" || usual == "obj" || usual == "3mf") return usual;
  return mesh.metres_in_unit() ? "3mf" : "stl";
}

// `units` replace those that the mesh was read with.
std::string repair_for(const ReportView& mesh, const IntendedUse& use, Remedy remedy,
                       std::optional<UnitOptions> units) {
  if (remedy == Remedy::kNothing || use.was_remeshed) return "";
  if (use.was_repaired && (remedy == Remedy::kPlain || use.was_united)) remedy = Remedy::kRemesh;
  // Any other repair fills what walls enclose with a core, which overlaps them and misses thin parts.
  const bool is_made = use.purpose == Purpose::kPrint || use.purpose == Purpose::kSimulation;
  if (is_made && mesh.solid().properties.has_walls && mesh.solid().properties.doubt.value_or(1) < 1)
    remedy = Remedy::kRemesh;
  std::string arguments = "-o " + output_beside_work(mesh, remedy == Remedy::kPlain ? "mended" : "solid",
                                                     extension_for(mesh, use));
  if (remedy != Remedy::kPlain)
    arguments += remedy == Remedy::kUnite ? " --unite" : " --remesh 256 --max-distance 0.05%";
  const ShapeOptions& shape = mesh.report().request.shape;
  if (shape.solid.gap) arguments += fmt::format(" --gap {}", mesh.solid().properties.gap);
  // Two lines of a common nozzle, so that a sheet can be printed. Remeshing thickens it to suit its grid.
  constexpr double kWallMetres = 0.8e-3;
  if (use.purpose == Purpose::kPrint && mesh.solid().properties.sheet_area > 0 && remedy != Remedy::kRemesh) {
    const double wall =
        lesser(kWallMetres / mesh.metres_in_unit().value_or(1e-3), 0.02 * mesh.box().diagonal());
    arguments += fmt::format(" --thickness {:.3g}", greater(wall, 1.02 * shape.min_wall.value_or(0)));
  }
  // Neither STL nor OBJ has a unit, and a simulator takes them as metres.
  if (use.purpose == Purpose::kSimulation && mesh.metres_in_unit().value_or(1) != 1 && !units &&
      !shape.solid.gap)
    units = UnitOptions{use.units.unit, Unit::kMetre, use.units.scale};
  return command_for(mesh, use, {"repair", arguments}, {.units = units});
}

}  // namespace

std::optional<Harm> harm_for(std::string_view harms, std::optional<Purpose> purpose) {
  const size_t harm = std::string_view("SM.").find(harms[purpose ? 1 + static_cast<size_t>(*purpose) : 0]);
  return only_if(harm != std::string_view::npos, static_cast<Harm>(harm));
}

std::string output_beside_work(const ReportView& mesh, std::string_view suffix, std::string_view extension) {
  const std::string name = std::filesystem::path(mesh.file().path).filename();
  return shell_word(
      fmt::format("{}-{}.{}", name == "-" ? "mesh" : without_extension(name), suffix, extension));
}

std::vector<Finding> findings_of(const ReportView& mesh, const IntendedUse& use) {
  std::vector<Finding> findings = findings_of_links(mesh, use);
  // A simulator takes each link by itself and by its stated inertial, so it doesn't mind that they overlap.
  const bool is_simulated_robot =
      !mesh.report().links.empty() && use.purpose.value_or(Purpose::kSimulation) == Purpose::kSimulation;
  std::vector<std::pair<size_t, Remedy>> remedies;
  std::optional<UnitOptions> scaled_down;
  for (const FindingKind& kind : is_simulated_robot ? std::span<const FindingKind>() : finding_kinds()) {
    const std::optional<Harm> harm = harm_for(kind.harms, use.purpose);
    const std::optional<FindingDetail> seen = harm ? kind.detect(mesh, use) : std::nullopt;
    if (!seen) continue;
    if (kind.code == "too_large") scaled_down = seen->units;
    const std::string message = seen->message + (seen->at ? ", near " + mesh.place(*seen->at) : "");
    remedies.emplace_back(findings.size(), kind.remedy);
    findings.emplace_back(kind.code, harm_by_weight(*harm, *seen, use.purpose), seen->count, seen->at,
                          message, kind.effect, "", command_for(mesh, use, kind.next, *seen),
                          kind.next.colour, kind.rule);
    if (kind.code == "no_surface") break;  // The others would all follow from it.
  }
  // One command puts right all that is serious. For a simulator that includes the overlaps that mending
  // makes.
  const bool unites = use.purpose == Purpose::kSimulation && !is_simulated_robot && !use.was_repaired &&
                      (!mesh.solid().properties.is_closed || mesh.solid().properties.has_overlaps);
  for (const auto& [number, remedy] : remedies) {
    Finding& finding = findings[number];
    const bool is_widened = unites && remedy == Remedy::kPlain && finding.harm == Harm::kSerious;
    finding.repair = repair_for(mesh, use, is_widened ? Remedy::kUnite : remedy, scaled_down);
  }
  std::ranges::stable_sort(findings, {}, &Finding::harm);
  return findings;
}

bool is_fit(std::span<const Finding> findings) {
  return findings.empty() || findings[0].harm != Harm::kSerious;
}

std::vector<std::string_view> purposes_served(const ReportView& mesh, const IntendedUse& use) {
  std::vector<std::string_view> names;
  for (size_t purpose = 0; purpose < kPurposeNames.size(); ++purpose) {
    if (is_fit(findings_of(mesh, {static_cast<Purpose>(purpose), use.bed, use.units})))
      names.push_back(kPurposeNames.at(purpose));
  }
  return names;
}

}  // namespace meshgauge
