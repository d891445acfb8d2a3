#include "app/operations/reshape.h"

#include "io/scene/scene.h"
#include "mesh/surface_box.h"
#include "mesh/used_vertices.h"

namespace meshgauge {
namespace {

void rotate(HostMesh& mesh, Vec3 degrees) {
  const Transform turn = scene::rotation_about({0, 0, 1}, degrees.z) *
                         scene::rotation_about({0, 1, 0}, degrees.y) *
                         scene::rotation_about({1, 0, 0}, degrees.x);
  for (HostBuffer<Vec3>* vectors : {&mesh.positions, &mesh.normals.values}) {
    // Adding zero turns -0 into 0.
    for (Vec3& vector : *vectors) vector = turn.direction(vector) + Vec3{};
  }
}

void normalize(HostMesh& mesh, Normalizing how) {
  const Box box = surface_box_of(mesh);
  if (box.diagonal() == 0)
    throw Error(ErrorCode::kEmpty, "the surface is a single point, so it can't be normalised");
  double size = how == Normalizing::kBox ? max_component(box.size()) : 0;
  if (how == Normalizing::kSphere) {
    const std::vector<uint8_t> is_used = mark_used(mesh.triangles, mesh.positions.size());
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      const Vec3 position = mesh.positions[vertex];
      if ((mesh.triangles.empty() || is_used[vertex] != 0) && box.overlaps({position, position}))
        size = greater(size, length(position - box.center()));
    }
  }
  for (Vec3& position : mesh.positions) position = (position - box.center()) / size;
}

}  // namespace

void ReshapeOptions::bind(CLI::App& parser) {
  const auto take_degrees = [this](const std::vector<double>& angles) {
    degrees = vector_from(angles.data());
    if (!is_finite(*degrees)) throw CLI::ValidationError("--rotate", "the angles must be finite");
  };
  parser
      .add_option_function<std::vector<double>>(
          "--rotate", take_degrees, "Turn it by these degrees about the fixed x, y and then z axis")
      ->delimiter(',')
      ->expected(3)
      ->allow_extra_args(false)
      ->option_text("RX,RY,RZ");
  with_value(parser.add_option("--normalize", normalizing,
                               "Centre it, and scale it into [-0.5, 0.5]^3 or the unit ball"),
             enumerator_of(kNormalizingNames));
  parser.add_flag("--merge", merges, "Write one object, as MuJoCo needs. Materials stay");
  with_value(parser.add_option("--split", split, "Write a file for each, named OUT-NAME"),
             enumerator_of(kSplitByNames));
}

void ReshapeOptions::apply(HostMesh& mesh, SaveOptions& save) const {
  if (!moves_vertices() && !merges) return;
  save.is_as_read = false;
  if (degrees) rotate(mesh, *degrees);
  if (normalizing) {
    normalize(mesh, *normalizing);
    mesh.info.unit = save.writer->format->unit;
  }
  if (merges && !split) merge_objects(mesh);
}

}  // namespace meshgauge
