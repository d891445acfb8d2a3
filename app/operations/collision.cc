#include "app/operations/collision.h"

#include <fmt/format.h>

#include "algorithms/measure/sections/bounds.h"
#include "algorithms/measure/sections/solid.h"
#include "app/options/shape_options.h"
#include "io/readers.h"
#include "io/wording.h"

namespace meshgauge {
namespace {

constexpr Length kDefaultStandOut{2, true};

HostMesh mesh_of_parts(std::span<const ConvexHull> parts, const MeshInfo& input) {
  HostMesh mesh;
  mesh.info.unit = input.unit;
  mesh.info.up = input.up;
  mesh.info.is_up_defined = input.is_up_defined;
  for (size_t number = 0; number < parts.size(); ++number) {
    const ConvexHull& part = parts[number];
    mesh.info.objects.begin(fmt::format("part{}", number + 1), mesh.triangles.size());
    const auto index_of = [&](Vec3 corner) {
      return static_cast<uint32_t>(mesh.positions.size() +
                                   (std::ranges::find(part.points, corner) - part.points.begin()));
    };
    for (const auto& [a, b, c] : part.facets)
      add_face(mesh, std::array{index_of(a), index_of(b), index_of(c)});
    mesh.positions.append(part.points);
  }
  finish_mesh(mesh);
  return mesh;
}

// A point at a distance d from the solid has a copy of its part around it, shrunk by d / diagonal, that holds
// none of the solid. So where no volume is left over, this is far less than the octree's bound.
double bound_by_volume(double excess, double volume, double diagonal) {
  return diagonal * std::cbrt(greater(excess, 0.0) / volume + 1e-15);
}

}  // namespace

void CollisionRequest::bind(CLI::App& parser) {
  with_value(
      parser.add_option("--shape", shape, "One convex hull, one turned box, or convex parts. Default: parts"),
      enumerator_of(kCollisionShapeNames));
  bind_limits(parser);
}

void CollisionRequest::bind_limits(CLI::App& parser) {
  add_length(parser, "--max-distance", max_distance,
             "How far the parts may stand out from the solid. Default: 2%");
  with_value(parser.add_option("--max-parts", max_parts, "It wins over --max-distance. Default: 32"),
             whole_number(1, 1024), "N");
  with_value(parser.add_option("--max-vertices", max_vertices, "Of each part. Default: 64"),
             whole_number(8, 4096), "N");
  bind_gap(parser, gap);
}

Collision enclose_surface(SurfaceHandle& surface, const CollisionRequest& request, Timeline& timeline) {
  const Report report = surface.measure(
      {.sections = Sections::none().add("bounds").add("solid"), .shape = {.solid = {request.gap, 0.01}}},
      timeline);
  const Box& box = report.find<BoundsSection>()->surface_box;
  if (box.empty()) throw Error(ErrorCode::kEmpty, "the mesh has no surface, so there is nothing to enclose");
  const CollisionGoal goal{request.shape,
                           request.max_distance.value_or(kDefaultStandOut).given(box.diagonal()),
                           request.max_parts, request.max_vertices};
  const CollisionShapes shapes = surface.run(CollisionTask{goal, request.gap}, timeline);
  Collision result{mesh_of_parts(shapes.parts, surface.info()), shapes.parts.size(), shapes.max_distance};
  const SolidProperties& solid = report.find<SolidSection>()->properties;
  double volume = 0;
  for (const ConvexHull& part : shapes.parts) volume += part.volume();
  if (solid.mass.volume > 0) result.volume_ratio = volume / solid.mass.volume;
  if (result.parts == 1 && solid.is_closed && solid.error == 0 && solid.flaws.seams.count == 0) {
    result.max_distance =
        lesser(result.max_distance, bound_by_volume(volume - solid.mass.volume, volume, 2 * box.diagonal()));
  }
  if (request.shape == CollisionShape::kParts && request.max_distance &&
      result.max_distance > goal.max_distance) {
    result.warnings.push_back(
        {"target_not_reached",
         fmt::format("the parts stand out by up to {}, not {}; {}", rounded_text(result.max_distance),
                     rounded_text(goal.max_distance),
                     result.parts == goal.max_parts ? "--max-parts allows more of them"
                                                    : "no bound under 0.2% is proved")});
  }
  return result;
}

Json facts_json(const Collision& collision) {
  return {{"parts", collision.parts},
          {"max_distance", collision.max_distance},
          {"volume_ratio", collision.volume_ratio ? Json(*collision.volume_ratio) : Json()}};
}

CollisionResult enclose_mesh(const LoadedMesh& mesh, const CollisionRequest& request) {
  Timeline timeline;
  Collision result = enclose_surface(*mesh.surface(), request, timeline);
  mesh.refuse_if_strict(result.warnings);
  Provenance provenance = mesh.provenance();
  provenance.losses.emplace_back("its triangles");
  const Json record = facts_json(result);
  return {mesh_on_device(std::move(result.mesh), mesh.gpu(), std::move(provenance)), record, result.warnings};
}

}  // namespace meshgauge
