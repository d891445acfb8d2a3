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

std::string repair_for(const ReportView& mesh, const IntendedUse& use, Remedy remedy) {
  if (remedy == Remedy::kNothing) return "";
  if (use.was_repaired && (remedy == Remedy::kPlain || use.was_united)) remedy = Remedy::kRemesh;
  std::string arguments = "-o " + output_beside_work(mesh, remedy == Remedy::kPlain ? "mended" : "solid",
                                                     format_named(mesh.file().format)->saved_as);
  if (remedy != Remedy::kPlain) arguments += remedy == Remedy::kUnite ? " --unite" : " --remesh 256";
  if (mesh.report().request.shape.solid.gap)
    arguments += fmt::format(" --gap {}", mesh.solid().properties.gap);
  return command_for(mesh, use, {"repair", arguments}, {});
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
  for (const FindingKind& kind : is_simulated_robot ? std::span<const FindingKind>() : finding_kinds()) {
    const std::optional<Harm> harm = harm_for(kind.harms, use.purpose);
    const std::optional<FindingDetail> seen = harm ? kind.detect(mesh, use) : std::nullopt;
    if (!seen) continue;
    const std::string message = seen->message + (seen->at ? ", near " + mesh.place(*seen->at) : "");
    findings.emplace_back(kind.code, *harm, seen->count, seen->at, message, kind.effect,
                          repair_for(mesh, use, kind.remedy), command_for(mesh, use, kind.next, *seen),
                          kind.next.colour, kind.rule);
    if (kind.code == "no_surface") break;  // The others would all follow from it.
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
