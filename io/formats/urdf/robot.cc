#include "io/formats/urdf/robot.h"

#include <fmt/format.h>

#include "core/limits.h"
#include "io/other_formats.h"
#include "io/scene/scene.h"
#include "io/text.h"
#include "io/wording.h"
#include "io/xml/number_list.h"

namespace meshgauge::urdf {
namespace {

// ROS and MuJoCo take comments with -- in them, and comments before the declaration, but expat doesn't. Every
// other byte keeps its place.
std::string without_comments(std::string text) {
  for (const auto& [opening, closing] :
       {std::pair<std::string_view, std::string_view>{"<!--", "-->"}, {"<?", "?>"}}) {
    for (size_t begin = 0; (begin = text.find(opening, begin)) != std::string::npos;) {
      const size_t end = text.find(closing, begin + opening.size());
      if (end == std::string::npos) break;
      for (; begin < end + closing.size(); ++begin) text[begin] = text[begin] == '\n' ? '\n' : ' ';
    }
  }
  return text;
}

}  // namespace

Error needs_xacro(Line line) {
  return {ErrorCode::kUnsupported,
          "it is Xacro, whose macros are not expanded; run 'xacro robot.xacro > robot.urdf' first", line};
}

std::vector<double> numbers_in(const xml::Element& element, std::string_view attribute,
                               std::vector<double> otherwise) {
  const std::string_view text = trimmed(element[attribute]);
  if (text.empty()) return otherwise;
  if (text.find('$') != std::string_view::npos) throw needs_xacro(element.line);
  Warnings ignored;
  const HostBuffer<double> numbers = xml::read_number_list(text, element.line, ignored);
  if (numbers.size() != otherwise.size() ||
      !std::ranges::all_of(numbers, [](double each) { return is_in_range(each); })) {
    throw Error(
        ErrorCode::kBadNumber,
        fmt::format("the {} of <{}> is {}, and needs {} finite number{}", attribute, printable(element.name),
                    quote(text), otherwise.size(), otherwise.size() == 1 ? "" : "s"),
        element.line);
  }
  return {numbers.begin(), numbers.end()};
}

Vec3 vector_in(const xml::Element& element, std::string_view attribute, Vec3 otherwise) {
  const std::vector<double> numbers = numbers_in(element, attribute, {otherwise.x, otherwise.y, otherwise.z});
  return {numbers[0], numbers[1], numbers[2]};
}

Transform origin_of(const xml::Element& element) {
  const xml::Element& origin = element.child("origin");
  Transform transform = scene::rotation_about_fixed_axes(vector_in(origin, "rpy", {}) * (180 / kPi));
  transform.origin = vector_in(origin, "xyz", {});
  return transform;
}

std::optional<Inertial> stated_inertial(const Link& link) {
  const xml::Element& inertial = link.element->child("inertial");
  if (!inertial.exists()) return std::nullopt;
  const auto entry = [&](std::string_view name) {
    return numbers_in(inertial.child("inertia"), name, {0})[0];
  };
  const Axes own{{entry("ixx"), entry("ixy"), entry("ixz")},
                 {entry("ixy"), entry("iyy"), entry("iyz")},
                 {entry("ixz"), entry("iyz"), entry("izz")}};
  const Transform frame = origin_of(inertial);
  const auto row = [&](Vec3 axis) { return frame.direction(own(Axes{frame.x, frame.y, frame.z}(axis))); };
  return Inertial{numbers_in(inertial.child("mass"), "value", {0})[0],
                  frame.origin,
                  {row({1, 0, 0}), row({0, 1, 0}), row({0, 0, 1})}};
}

Robot::Robot(const Input& input) {
  check_limit(input.source.size(), limits::kMaterialFileBytes, "bytes of URDF");
  text_ = input.source.peek(0, input.source.size());
  const std::string plain = without_comments(text_);
  if (const size_t macro = plain.find("<xacro:"); macro != std::string::npos)
    throw needs_xacro(1 + count_line_feeds(std::string_view(plain).substr(0, macro)));
  tree_.read(*stream_of(Source(HostBuffer<char>(std::span(plain)))), is_utf8(plain) ? "UTF-8" : "ISO-8859-1");
  const xml::Element& root = tree_.root();
  if (root.name == "mujoco") throw other_format_named("MJCF").refusal();
  if (root.name != "robot") {
    throw Error(ErrorCode::kNotAMesh,
                "the file is XML or HTML with a root of " + quote(root.name) + ", not a URDF's <robot>");
  }
  for (const xml::Element& link : root.all("link")) {
    const std::string name(link["name"]);
    if (!numbers_.try_emplace(name, links_.size()).second)
      throw Error(ErrorCode::kCorrupt, "two links are called " + quote(name), link.line);
    links_.push_back({.element = &link, .name = name, .carrier = links_.size()});
  }
  if (links_.empty()) throw Error(ErrorCode::kEmpty, "the <robot> has no links");
  place_links();
}

const Link& Robot::link_named(const std::string& name) const {
  if (const auto found = numbers_.find(name); found != numbers_.end()) return links_[found->second];
  const auto names = std::views::keys(numbers_);
  throw Error(ErrorCode::kUsage,
              unknown_name("link", name, std::vector<std::string_view>(names.begin(), names.end())));
}

void Robot::place_links() {
  const size_t world = links_.size();  // Some simulators know it without a <link>.
  std::vector<std::vector<size_t>> children(world + 1);
  std::vector<const xml::Element*> joints(world);  // By child.
  for (const xml::Element& joint : tree_.root().all("joint")) {
    const auto number_of = [&](std::string_view role) {
      const std::string_view name = joint.child(role)["link"];
      if (const auto found = numbers_.find(name); found != numbers_.end()) return found->second;
      if (role == "parent" && name == "world") return world;
      throw Error(
          ErrorCode::kBadIndex,
          fmt::format("the {} of joint {} is {}, which is no link", role, quote(joint["name"]), quote(name)),
          joint.line);
    };
    const size_t child = number_of("child");
    if (std::exchange(joints[child], &joint) != nullptr) {
      throw Error(ErrorCode::kCorrupt, "link " + quote(links_[child].name) + " is the child of two joints",
                  joint.line);
    }
    children[number_of("parent")].push_back(child);
  }
  std::vector<size_t> placed{world};
  for (size_t link = 0; link < world; ++link) {
    if (joints[link] == nullptr) placed.push_back(link);
  }
  for (size_t next = 0; next < placed.size(); ++next) {
    const size_t parent = placed[next];
    for (const size_t child : children[parent]) {
      Link& link = links_[child];
      link.pose = (parent == world ? Transform() : links_[parent].pose) * origin_of(*joints[child]);
      link.moves = (*joints[child])["type"] != "fixed";
      if (!link.moves && parent != world) link.carrier = links_[parent].carrier;
      placed.push_back(child);
    }
  }
  if (placed.size() <= world)
    throw Error(ErrorCode::kCorrupt, "its joints form a loop, and a URDF must be a tree");
}

}  // namespace meshgauge::urdf
