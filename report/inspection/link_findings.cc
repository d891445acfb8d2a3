#include "report/inspection/link_findings.h"

#include <fmt/ranges.h>

#include "core/geometry/inertial.h"
#include "io/text.h"
#include "io/wording.h"
#include "report/inspection/finding_kinds.h"
#include "report/inspection/inspection.h"

namespace meshgauge {
namespace {

using Told = std::optional<std::string>;

std::string metres_text(double length) {
  return length < 1 ? rounded_text(1000 * length) + " mm" : rounded_text(length) + " m";
}

Told missing_mesh(const LinkReport& link) {
  return only_if(!link.mesh_faults.empty(), fmt::to_string(fmt::join(link.mesh_faults, "; ")));
}

Told impossible_inertia(const LinkReport& link) {
  if (!link.stated) return std::nullopt;
  if (link.stated->mass < 0) return "its mass is negative";
  const Vec3 moments = PrincipalAxes::of(link.stated->inertia).values;
  const bool is_needed = link.moves && !link.carries_inertia && link.stated->mass > 0;
  if (is_possible(*link.stated) && !is_needed) return std::nullopt;
  return fmt::format(
      "its principal moments are {:.4g}, {:.4g} and {:.4g} kg m², but {}", moments.x, moments.y, moments.z,
      moments.x <= kLeastInertia ? "each must be above 0" : "none can exceed the sum of the others");
}

Told missing_inertial(const LinkReport& link) {
  return only_if<std::string>(
      link.moves && !link.carries_inertia && link.stated.value_or(Inertial()).mass == 0,
      "it moves, but has no mass");
}

Told unit_slip(const LinkReport& link) {
  constexpr double kLargestLink = 20;
  constexpr double kMostDensity = 1e7;  // A motor in a small bracket comes to a hundredth of this.
  constexpr double kMostRatio = 20;
  for (const Box& box : {link.visual_box, link.collision_box}) {
    // A floor or a wall is a primitive that is meant so, and has no mass to compare.
    if (!box.empty() && max_component(box.size()) > kLargestLink && min_component(box.size()) > 0.5) {
      return fmt::format("a shape of it is {} long; one in mm needs a scale of 0.001",
                         metres_text(max_component(box.size())));
    }
  }
  if (link.box().empty()) return std::nullopt;
  const double size = link.box().diagonal();
  const double mass = link.stated.value_or(Inertial()).mass;
  if (mass > kMostDensity * size * size * size && size < 2e-3 && link.moves)
    return fmt::format("it is {} across, and weighs {}", metres_text(size), mass_text(mass));
  if (link.visual_box.empty() || link.collision_box.empty()) return std::nullopt;
  const double ratio = link.collision_box.diagonal() / size;
  return only_if(ratio > kMostRatio || ratio < 1 / (10 * kMostRatio),
                 fmt::format("its visual shape is {} across, and its collision shape {}", metres_text(size),
                             metres_text(link.collision_box.diagonal())));
}

// A thin shell has under twice the inertia of a solid, and a heavy core in a light cover about a third.
Told implausible_inertia(const LinkReport& link) {
  constexpr double kMostRatio = 5;
  if (!link.stated || !link.computed || !can_move(*link.stated) || impossible_inertia(link) ||
      unit_slip(link))
    return std::nullopt;
  const auto spread = [](const Inertial& each) {
    return (each.inertia[0].x + each.inertia[1].y + each.inertia[2].z) / each.mass;
  };
  const double ratio = spread(*link.stated) / spread(*link.computed);
  return only_if(ratio > kMostRatio || ratio < 1 / kMostRatio,
                 fmt::format("its inertia is {:.3g} times that of its shape at the same mass", ratio));
}

Told center_outside(const LinkReport& link) {
  Box box = link.visual_box;
  box.merge(link.collision_box);
  if (box.empty() || !link.stated || link.stated->mass <= 0 || !link.mesh_faults.empty() || unit_slip(link))
    return std::nullopt;
  const Vec3 beyond = abs_components(link.stated->center - box.center()) - box.size() / 2;
  const double distance = length({greater(beyond.x, 0.0), greater(beyond.y, 0.0), greater(beyond.z, 0.0)});
  return only_if(distance > 0.02 * box.diagonal(),
                 fmt::format("its centre of mass lies {} outside its box", metres_text(distance)));
}

Told uncovered_visual(const LinkReport& link) {
  if (!link.coverage || link.coverage->uncovered_share < 0.1 || unit_slip(link)) return std::nullopt;
  return fmt::format("{} of its visual surface lies well outside its collision shapes, by up to {}",
                     percentage_text(link.coverage->uncovered_share),
                     metres_text(link.coverage->max_distance));
}

struct LinkFindingKind {
  std::string_view code;
  std::string_view harms;  // As a FindingKind has them.
  Told (*detect)(const LinkReport& link);
  std::string_view effect;
  std::optional<std::string_view> remedy;  // The arguments of `robot`, if that puts it right.
};

constexpr auto kLinkKinds = std::to_array<LinkFindingKind>({
    {"missing_mesh", "SSSSS", missing_mesh,
     "A simulator refuses the robot, and the figures here lack that shape."},
    {"impossible_inertia", "S S  ", impossible_inertia, "No body has that, and MuJoCo refuses it.", ""},
    {"missing_inertial", "S S  ", missing_inertial, "A simulator refuses it, or makes a mass up.", ""},
    {"unit", "SMSMM", unit_slip, "A URDF is in metres, so a mesh's scale may be wrong."},
    {"implausible_inertia", "M M  ", implausible_inertia, "It will turn too slowly or too fast.", ""},
    {"center_outside", "M M  ", center_outside, "It will balance wrongly.", ""},
    {"uncovered_visual", "M M  ", uncovered_visual, "Things will pass through it there.",
     " --collision parts"},
});

std::optional<Finding> finding_of(const LinkFindingKind& kind, const LinkReport& link,
                                  const ReportView& robot, const IntendedUse& use) {
  const std::optional<Harm> harm = harm_for(kind.harms, use.purpose);
  const Told told = harm ? kind.detect(link) : std::nullopt;
  if (!harm || !told) return std::nullopt;
  const std::string input = shell_word(robot.file().path) + use.reading_arguments;
  Finding finding{.code = kind.code, .harm = *harm, .count = 1, .message = *told, .effect = kind.effect};
  if (kind.remedy) {
    finding.repair = fmt::format("meshgauge robot {} -o {} --inertials faulty{}", input,
                                 output_beside_work(robot, "fixed", "urdf"), *kind.remedy);
  }
  finding.show = fmt::format("meshgauge inspect {} --format json", input);
  return finding;
}

Json inertial_json(const std::optional<Inertial>& link) {
  if (!link) return nullptr;
  return json_object([&](FieldSink& out) {
    out.add({"mass"}, link->mass);
    out.add({"centroid"}, link->center);
    out.add({"inertia"}, link->inertia);
  });
}

}  // namespace

bool has_faulty_inertial(const LinkReport& link) {
  return impossible_inertia(link) || missing_inertial(link) || implausible_inertia(link) ||
         center_outside(link);
}

std::vector<Finding> findings_of_links(const ReportView& robot, const IntendedUse& use) {
  constexpr size_t kNamed = 5;
  std::vector<Finding> findings;
  for (const LinkFindingKind& kind : kLinkKinds) {
    std::optional<Finding> first;
    std::vector<std::string> names;
    for (const LinkReport& link : robot.report().links) {
      const std::optional<Finding> finding = finding_of(kind, link, robot, use);
      if (finding) names.push_back(quote(link.name));
      if (!first) first = finding;
    }
    if (!first) continue;
    first->count = names.size();
    first->message = fmt::format("link {}: {}", names[0], first->message);
    if (names.size() > 1) {
      first->message += fmt::format(
          "; likewise {}", fmt::join(std::span(names).subspan(1, lesser(names.size(), kNamed) - 1), ", "));
    }
    if (names.size() > kNamed) first->message += fmt::format(" and {} more", names.size() - kNamed);
    findings.push_back(std::move(*first));
  }
  return findings;
}

Json links_json(const ReportView& robot, const IntendedUse& use) {
  Json links = Json::array();
  for (const LinkReport& link : robot.report().links) {
    std::vector<Finding> findings;
    for (const LinkFindingKind& kind : kLinkKinds) {
      if (std::optional<Finding> finding = finding_of(kind, link, robot, use))
        findings.push_back(std::move(*finding));
    }
    Json computed = inertial_json(link.computed);
    if (link.computed) computed.update({{"volume", link.volume}, {"doubt", link.doubt}});
    links.push_back({{"name", link.name},
                     {"stated", inertial_json(link.stated)},
                     {"computed", computed},
                     {"findings", findings_json(findings)}});
  }
  return links;
}

}  // namespace meshgauge
