// The kinds of finding: how each is spotted and put into words, and what harm it does.
#pragma once

#include "report/inspection/findings.h"

namespace meshgauge {

inline constexpr double kAcceptableDoubt = 0.05;

struct FindingDetail {
  std::string message;
  uint64_t count = 1;
  std::optional<Vec3> at;
  std::string arguments;             // That its command takes besides.
  std::optional<UnitOptions> units;  // For its command, in place of those that the mesh was read with.

  // What it changes of the surface, and of the volume or the mass, as shares.
  double of_surface = 1;
  double of_volume = of_surface;
};

// A command that shows more. The mesh's path goes between its two parts.
struct NextStep {
  std::string_view command;
  std::string_view arguments;
  std::string_view colour;
};

// What `repair` needs to put it right.
enum class Remedy : uint8_t { kNothing, kPlain, kUnite, kRemesh };

struct FindingKind {
  std::string_view code;

  // For no stated purpose, and then for each: Serious, Moderate or minor (.), or a space to leave it out.
  // A serious one is less so if it changes too little for that use.
  std::string_view harms;

  // The rule that fails where `detect` finds it, for the verdicts of `check`. Empty if no one field tells.
  std::string_view rule;

  std::optional<FindingDetail> (*detect)(const ReportView& mesh, const IntendedUse& use);
  std::string_view effect;
  NextStep next;
  Remedy remedy = Remedy::kNothing;
};

// `harms` are as a FindingKind has them.
std::optional<Harm> harm_for(std::string_view harms, std::optional<Purpose> purpose);

// For a suggested command: a file in the current folder, under the input's name.
std::string output_beside_work(const ReportView& mesh, std::string_view suffix, std::string_view extension);

// Among findings that do the same harm, this is their order.
std::span<const FindingKind> finding_kinds();

}  // namespace meshgauge
