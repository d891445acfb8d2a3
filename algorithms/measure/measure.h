// Runs the sections that a request names, and no others.
#pragma once

#include <algorithm>
#include <bit>

#include "algorithms/measure/parts.h"
#include "algorithms/measure/section_list.h"

namespace meshgauge {

template <class Section, class AnySurface>
concept CanTake =
    requires(AnySurface& surface, const Request& request) { Section::measure(surface, request); };

template <class AnySurface, class... Section>
constexpr bool all_can_take(SectionList<Section...> /*list*/) {
  return (CanTake<Section, AnySurface> && ...);
}

// Null if the section can't take such a Surface.
template <class Section, class AnySurface>
constexpr auto measurer_of() {
  std::any (*measurer)(AnySurface&, Report&) = nullptr;
  if constexpr (CanTake<Section, AnySurface>) {
    measurer = [](AnySurface& surface, Report& report) -> std::any {
      Section section = Section::measure(surface, report.request);
      if constexpr (requires { section.warning; }) {
        if (section.warning) report.warnings.push_back(*section.warning);
      }
      return section;
    };
  }
  return measurer;
}

template <class AnySurface, class... Section>
constexpr auto measurers_of(SectionList<Section...> /*list*/) {
  return std::array{measurer_of<Section, AnySurface>()...};
}

// The numbers of those that the report still lacks, in the order that frees large things soonest.
inline std::vector<size_t> sections_to_measure(const Report& report) {
  std::vector<size_t> numbers;
  for (size_t number = 0; number < report.sections.size(); ++number) {
    if (report.request.sections.has(number) && !report.sections[number].has_value())
      numbers.push_back(number);
  }
  std::ranges::sort(numbers, {}, [](size_t number) {
    return std::pair(std::countr_zero(section_types()[number].needs), number);
  });
  return numbers;
}

// Adds the sections that can take this surface. It will then be asked for `afterwards`.
template <class Executor, class View>
void measure_sections(Surface<Executor, View>& surface, Report& report, Timeline& timeline,
                      Needs afterwards = 0) {
  static constexpr auto kMeasurers = measurers_of<Surface<Executor, View>>(AllSections());
  const std::vector<size_t> numbers = sections_to_measure(report);
  for (auto next = numbers.begin(); next != numbers.end(); ++next) {
    if (kMeasurers[*next] == nullptr) continue;
    const SectionType& type = section_types()[*next];
    Needs still_to_come = afterwards;
    for (const size_t number : std::span(next, numbers.end())) still_to_come |= section_types()[number].needs;
    surface.expect(still_to_come);
    // The sections without needs take few steps, and come last.
    if (type.needs != 0) stage_barrier(surface.executor());
    if ((type.needs & needs::kEdges) != 0) {
      surface.edges();  // Sections share them, so their time is shown apart.
      timeline.lap("edges");
      stage_barrier(surface.executor());
    }
    report.sections[*next] = kMeasurers[*next](surface, report);
    timeline.lap(std::string(type.name));
  }
  surface.expect(afterwards);
}

template <class Executor>
Report measure(Surface<Executor>& surface, const Request& request, Timeline& timeline) {
  Report report{.request = request, .warnings = surface.mesh().info.warnings.sorted()};
  measure_sections(surface, report, timeline, request.parts == PartKind::kComponent ? needs::kShells : 0);
  if (request.parts) {
    stage_barrier(surface.executor());
    report.parts = measure_parts(surface, *request.parts);
    timeline.lap("parts");
  }
  return report;
}

}  // namespace meshgauge
