#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "algorithms/measure/sections/solid.h"
#include "io/text.h"
#include "io/wording.h"
#include "report/inspection/inspection.h"

namespace meshgauge {
namespace {

constexpr auto kVerdicts =
    std::to_array<std::string_view>({"fit", "unfit", "sound", "minor", "moderate", "serious", "error"});

}  // namespace

std::string InspectionList::row(std::string_view verdict, std::string_view triangles, std::string_view size,
                                std::string_view volume, std::string_view mass, std::string_view file) const {
  return fmt::format("{:<8} {:>11}  {:>30}  {:>15}  {}{}\n", verdict, triangles, size, volume,
                     shows_mass_ ? fmt::format("{:>10}  ", mass) : "", file);
}

std::string InspectionList::header() const {
  return row("verdict", "triangles", "size", "volume", "mass", "file");
}

InspectionList::Line InspectionList::line_for(const Report& report) const {
  const std::string path = printable(report.file->path);
  if (report.error) {
    return {row("error", "-", "-", "-", "-", fmt::format("{}  ({})", path, name_of(report.error->code()))),
            "error"};
  }
  const ReportView mesh(report);
  const std::vector<Finding> findings = findings_of(mesh, use_);
  std::string_view verdict =
      findings.empty() ? "sound" : kHarmNames.at(static_cast<size_t>(findings[0].harm));
  if (use_.is_stated()) verdict = is_fit(findings) ? "fit" : "unfit";
  std::vector<std::string_view> codes;
  bool is_guess = false;
  for (const Finding& finding : findings) {
    is_guess = is_guess || finding.code == "doubtful";
    if (finding.harm != Harm::kMinor || findings[0].harm == Harm::kMinor) codes.push_back(finding.code);
  }
  const SolidSection& solid = mesh.solid();
  const std::string volume =
      solid.has_triangles ? (is_guess ? "~" : "") + mesh.volume(solid.properties.mass.volume) : "-";
  return {row(verdict, with_thousands(mesh.triangles()), mesh.size(mesh.size()), volume,
              solid.mass ? mass_text(*solid.mass) : "-",
              codes.empty() ? path : fmt::format("{}  ({})", path, fmt::join(codes, ", "))),
          fmt::format("{} {}", verdict, fmt::join(codes, " "))};
}

void InspectionList::count(const std::string& tally) {
  std::istringstream words(tally);
  std::string word;
  if (words >> word) ++by_verdict_[word];
  while (words >> word) ++by_finding_[word];
}

std::string InspectionList::summary() const {
  uint64_t meshes = 0;
  std::vector<std::string> verdicts;
  for (const std::string_view verdict : kVerdicts) {
    const auto found = by_verdict_.find(std::string(verdict));
    if (found == by_verdict_.end()) continue;
    meshes += found->second;
    verdicts.push_back(
        fmt::format("{} {}", with_thousands(found->second), verdict == "error" ? "unreadable" : verdict));
  }
  if (meshes == 0) return "";
  const std::string purpose =
      use_.purpose ? fmt::format(", for {}", kPurposeNames.at(static_cast<size_t>(*use_.purpose))) : "";
  std::string text =
      fmt::format("\n{}{}: {}\n", counted(meshes, "mesh", "meshes"), purpose, fmt::join(verdicts, ", "));
  if (by_finding_.empty()) return text;
  std::vector<std::pair<std::string, uint64_t>> commonest(by_finding_.begin(), by_finding_.end());
  std::ranges::stable_sort(commonest, std::greater(), &std::pair<std::string, uint64_t>::second);
  std::vector<std::string> findings;
  findings.reserve(commonest.size());
  for (const auto& [code, count] : commonest)
    findings.push_back(fmt::format("{} in {}", code, with_thousands(count)));
  return text + fmt::format("Findings: {}\nTo see what and where, inspect one file by itself.\n",
                            fmt::join(findings, ", "));
}

}  // namespace meshgauge
