#include "app/operations/reshape.h"

#include "algorithms/measure/sections/overhang.h"
#include "app/backends/backend.h"
#include "core/geometry/angle.h"
#include "io/scene/scene.h"
#include "mesh/surface_box.h"
#include "mesh/used_vertices.h"

namespace meshgauge {
namespace {

void rotate(HostMesh& mesh, const Transform& turn) {
  for (HostBuffer<Vec3>* vectors : {&mesh.positions, &mesh.normals.values}) {
    // Adding zero turns -0 into 0.
    for (Vec3& vector : *vectors) vector = turn.direction(vector) + Vec3{};
  }
}

// It stands on z = 0, around the place where it was.
void orient_for_print(HostMesh& mesh, unsigned threads) {
  HostMesh bare{HostBuffer<Vec3>(std::span<const Vec3>(mesh.positions)),
                HostBuffer<Triangle>(std::span<const Triangle>(mesh.triangles))};
  bare.info.unit = mesh.info.unit;
  bare.info.negative_volumes = mesh.info.negative_volumes;
  const Request request{.sections = Sections::none().add("overhang"),
                        .shape = {.up = defined_up(mesh.info, {}).value_or(UpAxis::kZ)}};
  Timeline unused;
  const Report report =
      make_cpu_backend(threads)->adopt(std::move(bare), needs::kShape, unused)->measure(request, unused);
  const std::optional<WayUp>& best = report.find<OverhangSection>()->best;
  if (!best) {
    throw Error(mesh.triangles.empty() ? ErrorCode::kEmpty : ErrorCode::kLimit,
                "no way up was found: it has no triangles, or they crowd together");
  }
  const Vec3 centre = surface_box_of(mesh).center();
  const Vec3 axis = cross(best->up, {0, 0, 1});
  rotate(mesh, scene::rotation_about(is_zero(axis) ? Vec3{1, 0, 0} : axis,
                                     atan2_degrees(length(axis), best->up.z)));
  const Box box = surface_box_of(mesh);
  move_positions(mesh, {centre.x - box.center().x, centre.y - box.center().y, -box.min.z});
  mesh.info.up = UpAxis::kZ;
  mesh.info.is_up_defined = true;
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
  static constexpr auto kOrientations = std::to_array<std::string_view>({"print"});
  with_value(parser.add_option_function<std::string>(
                 "--orient", [this](const std::string& /*purpose*/) { orients_for_print = true; },
                 "Turn it the way up that needs the least support, and stand it on z = 0"),
             one_of(kOrientations))
      ->excludes("--rotate");
  with_value(parser.add_option("--normalize", normalizing,
                               "Centre it, and scale it into [-0.5, 0.5]^3 or the unit ball"),
             enumerator_of(kNormalizingNames));
  parser.add_flag("--merge", merges, "Write one object, as MuJoCo needs. Materials stay");
  with_value(parser.add_option("--split", split, "Write a file for each, named OUT-NAME"),
             enumerator_of(kSplitByNames));
}

void ReshapeOptions::apply(HostMesh& mesh, SaveOptions& save, unsigned threads) const {
  if (!moves_vertices() && !merges) return;
  save.is_as_read = false;
  if (degrees) rotate(mesh, scene::rotation_about_fixed_axes(*degrees));
  if (normalizing) {
    normalize(mesh, *normalizing);
    mesh.info.unit = save.writer->format->unit;
  }
  if (orients_for_print) orient_for_print(mesh, threads);
  if (merges && !split) merge_objects(mesh);
}

}  // namespace meshgauge
