#include "report/inspection/inertial.h"

#include <fmt/format.h>

#include "algorithms/measure/sections/solid.h"
#include "io/format.h"
#include "io/text.h"
#include "io/wording.h"
#include "mesh/conventions.h"

namespace meshgauge {
namespace {

// A simulator refuses moments of which one exceeds the sum of the others. Those of a thin plate come within a
// hair of that, so four digits would not do.
class Inertial {
 public:
  explicit Inertial(const ReportView& mesh) : mesh_(mesh) {
    // RViz and Drake turn a glTF, which has y up, into a link's frame, which has z up.
    if (mesh.file().format == kGltfFormat.name) to_link_ = UpAxisTurn{UpAxis::kY, UpAxis::kZ}.rotation();
    if (!mesh.solid().mass_inertia) {
      throw Error(ErrorCode::kEmpty, "the mesh encloses no volume, so it has no inertia");
    }
  }

  std::string mass() const { return text(mesh_.solid().mass.value(), 0); }

  std::string centre() const {
    const double unit = mesh_.metres_in_unit().value();
    const Vec3 centre = to_link_(mesh_.solid().properties.mass.centroid.value()) * unit;
    const double size = max_component(mesh_.size()) * unit;
    return fmt::format("{} {} {}", text(centre.x, size), text(centre.y, size), text(centre.z, size));
  }

  std::string moment(size_t row, size_t column) const {
    const double largest = greater(entry(0, 0), entry(1, 1));
    return text(entry(row, column), row == column ? 0 : largest);
  }

 private:
  double entry(size_t row, size_t column) const {
    const Matrix& rows = mesh_.solid().mass_inertia.value();
    const Axes tensor{rows[0], rows[1], rows[2]};
    const std::array link_axes{to_link_.x, to_link_.y, to_link_.z};
    return dot(link_axes.at(row), tensor(link_axes.at(column)));
  }

  // What is only rounding beside `scale` becomes 0.
  static std::string text(double value, double scale) {
    return fmt::format("{:.12g}", fabs(value) <= 1e-12 * scale ? 0 : value);
  }

  const ReportView& mesh_;
  Axes to_link_;
};

}  // namespace

std::string urdf_inertial(const ReportView& mesh) {
  const Inertial link(mesh);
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
  const Inertial link(mesh);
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
