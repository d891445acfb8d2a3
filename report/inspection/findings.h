// What is wrong with a mesh, and how much that matters for its use. docs/inspect.md has the same table.
#pragma once

#include "report/inspection/report_view.h"
#include "report/inspection/use.h"

namespace meshgauge {

// A serious finding makes a mesh unfit.
enum class Harm : uint8_t { kSerious, kModerate, kMinor };
inline constexpr auto kHarmNames = std::to_array<std::string_view>({"serious", "moderate", "minor"});

struct Finding {
  std::string_view code;
  Harm harm;
  uint64_t count;
  std::optional<Vec3> at;
  std::string message;      // What it is, and where.
  std::string_view effect;  // Why that matters.
  std::string repair;       // The command that repairs it, if there is one.
  std::string show;         // The command that shows more.
  std::string_view colour;  // That it has in the latter's output, if any.
  std::string_view rule;    // That it breaks, if one field tells.

  const std::string& command() const { return repair.empty() ? show : repair; }
};

// The worst come first. The report must have what use.add_to() asks for.
std::vector<Finding> findings_of(const ReportView& mesh, const IntendedUse& use);

bool is_fit(std::span<const Finding> findings);

// The purposes that it has no serious finding for.
std::vector<std::string_view> purposes_served(const ReportView& mesh, const IntendedUse& use);

}  // namespace meshgauge
