// A URDF's links, as its text has them and where its joints put them.
#pragma once

#include "core/geometry/moments.h"
#include "core/geometry/transform.h"
#include "io/formats/urdf/options.h"
#include "io/input.h"
#include "io/xml/tree.h"

namespace meshgauge::urdf {

struct Link {
  const xml::Element* element;
  std::string name;
  Transform pose;  // With every joint at zero.

  // The link at the top of its rigid body, whose joint moves or which is the root. It may be itself.
  size_t carrier = 0;
  bool moves = false;  // By its own joint.

  auto shapes(GeometryKind kind) const { return element->all(kGeometryNames.at(static_cast<size_t>(kind))); }
};

class Robot {
 public:
  // Refuses Xacro, and joints that don't make a tree.
  explicit Robot(const Input& input);
  Robot(const Robot&) = delete;
  Robot& operator=(const Robot&) = delete;

  const std::string& text() const { return text_; }
  const xml::Tree& tree() const { return tree_; }
  const std::vector<Link>& links() const { return links_; }  // In the file's order.
  const Link& link_named(const std::string& name) const;

 private:
  void place_links();

  std::string text_;
  xml::Tree tree_;
  std::vector<Link> links_;
  std::map<std::string, size_t, std::less<>> numbers_;
};

// An attribute's numbers. There must be as many as `otherwise` has, unless it is absent.
std::vector<double> numbers_in(const xml::Element& element, std::string_view attribute,
                               std::vector<double> otherwise);
Vec3 vector_in(const xml::Element& element, std::string_view attribute, Vec3 otherwise);

// What the element's <origin> says.
Transform origin_of(const xml::Element& element);

std::optional<Inertial> stated_inertial(const Link& link);

Error needs_xacro(Line line);

}  // namespace meshgauge::urdf
