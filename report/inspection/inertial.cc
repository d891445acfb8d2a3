#include "report/inspection/inertial.h"

#include <fmt/format.h>

#include "algorithms/measure/sections/solid.h"
#include "io/format.h"
#include "io/text.h"
#include "io/wording.h"
#include "mesh/conventions.h"

namespace meshgauge {
namespace {

Inertial inertial_of(const ReportView& mesh) {
  const SolidSection& solid = mesh.solid();
  if (!solid.mass_inertia)
    throw Error(ErrorCode::kEmpty, "the mesh encloses no volume, so it has no inertia");
  // RViz and Drake turn a glTF, which has y up, into a link's frame, which has z up.
  const Axes to_link =
      mesh.file().format == kGltfFormat.name ? UpAxisTurn{UpAxis::kY, UpAxis::kZ}.rotation() : Axes();
  const Axes tensor{(*solid.mass_inertia)[0], (*solid.mass_inertia)[1], (*solid.mass_inertia)[2]};
  return {solid.mass.value(),
          to_link(solid.properties.mass.centroid.value()) * mesh.metres_in_unit().value(),
          {to_link(tensor(to_link.x)), to_link(tensor(to_link.y)), to_link(tensor(to_link.z))}};
}

// A simulator refuses moments of which one exceeds the sum of the others. Those of a thin plate come within a
// hair of that, so four digits would not do.
struct InertialText {
  const Inertial& link;

  std::string mass() const { return text(link.mass, 0); }

  std::string centre() const {
    const double size = 4 * sqrt(largest() / link.mass);
    return fmt::format("{} {} {}", text(link.center.x, size), text(link.center.y, size),
                       text(link.center.z, size));
  }

  std::string moment(int row, int column) const {
    return text(link.inertia.at(row)[column], row == column ? 0 : largest());
  }

  double largest() const { return greater(link.inertia[0].x, link.inertia[1].y); }

  // What is only rounding beside `scale` becomes 0.
  static std::string text(double value, double scale) {
    return fmt::format("{:.12g}", fabs(value) <= 1e-12 * scale ? 0 : value);
  }
};

}  // namespace

std::string urdf_inertial(const ReportView& mesh) { return urdf_inertial(inertial_of(mesh)); }

std::string urdf_inertial(const Inertial& inertial) {
  const InertialText link{inertial};
  return fmt::format(R"(<inertial>
  <origin xyz="{}" rpy="0 0 0"/>
  <mass value="{}"/>
  <inertia ixx="{}" ixy="{}" ixz="{}" iyy="{}" iyz="{}" izz="{}"/>
</inertial>
)",
                     link.centre(), link.mass(), link.moment(0, 0), link.moment(0, 1), link.moment(0, 2),
                     link.moment(1, 1), link.moment(1, 2), link.moment(2, 2));
}

std::string mjcf_inertial(const ReportView& mesh) {
  const Inertial inertial = inertial_of(mesh);
  const InertialText link{inertial};
  return fmt::format(R"(<inertial pos="{}" mass="{}" fullinertia="{} {} {} {} {} {}"/>
)",
                     link.centre(), link.mass(), link.moment(0, 0), link.moment(1, 1), link.moment(2, 2),
                     link.moment(0, 1), link.moment(0, 2), link.moment(1, 2));
}

std::string xml_comment(std::string_view path) {
  std::string text = xml_text(printable(path));
  // Two hyphens would end it.
  for (size_t at = 0; (at = text.find("--", at)) != std::string::npos;) text.replace(at + 1, 1, "&#45;");
  return fmt::format("<!-- {} -->\n", text);
}

}  // namespace meshgauge
