#include "io/formats/urdf/shapes.h"
#include "io/head.h"
#include "io/readers.h"

namespace meshgauge {
namespace urdf {
namespace {

bool recognises(std::string_view head) {
  constexpr std::string_view kTag = "<robot";
  const size_t tag = head.find(kTag);
  return trim_front(head).starts_with('<') && tag != std::string_view::npos &&
         head.substr(tag + kTag.size(), 1).find_first_of(" \t\r\n>") == 0 &&
         head.find("<COLLADA") == std::string_view::npos;
}

HostMesh read(const Input& input, const ReadOptions& options, Workers& workers) {
  const Robot robot(input);
  HostMesh mesh = Shapes(input, robot, options, workers).whole_robot(options.robot.geometry);
  if (!mesh.positions.empty()) return mesh;
  if (!options.robot.tolerates_missing) {
    const bool is_visual = options.robot.geometry == GeometryKind::kVisual;
    throw Error(ErrorCode::kEmpty, is_visual ? "it has no <visual> shape; try --geometry collision"
                                             : "it has no <collision> shape");
  }
  for (const Link& link : robot.links()) mesh.positions.push_back(link.pose.origin);
  finish_mesh(mesh);
  return mesh;
}

}  // namespace
}  // namespace urdf

constexpr Format kUrdfFormat{.name = "urdf",
                             .title = "URDF",
                             .extensions = ".urdf ",
                             .has_side_files = true,
                             .unit = 1,
                             .defines_up = true,
                             .is_slow_to_read = true,
                             .is_searched_for = false,  // A search finds its meshes.
                             .recognises = urdf::recognises,
                             .read = urdf::read};

}  // namespace meshgauge
