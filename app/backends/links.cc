#include "app/backends/links.h"

#include <numeric>

#include "algorithms/measure/sections/solid.h"
#include "app/backends/tasks/collision.h"
#include "core/cpu/executor.h"
#include "core/geometry/inertial.h"
#include "mesh/even_samples.h"
#include "mesh/surface_box.h"
#include "mesh/triangulate.h"

namespace meshgauge {
namespace {

using urdf::GeometryKind;

std::vector<Vec3> spread_over(const HostMesh& mesh) {
  constexpr size_t kCount = 2048;
  std::vector<Facet> facets;
  for (const Triangle triangle : mesh.triangles) facets.push_back(facet_of(view_of(mesh), triangle));
  std::vector<Vec3> points;
  for (const EvenSample& sample : even_samples(facets, kCount)) points.push_back(sample.position);
  return points;
}

LinkReport::Coverage coverage_of(const std::vector<Vec3>& visual, double diagonal, SurfaceHandle& collision) {
  Timeline unused;
  LinkReport::Coverage coverage;
  for (const double distance : collision.run(SolidDistancesTask{visual}, unused)) {
    coverage.max_distance = greater(coverage.max_distance, distance);
    if (distance > LinkReport::kCoverageMargin * diagonal)
      coverage.uncovered_share += 1.0 / static_cast<double>(visual.size());
  }
  return coverage;
}

void measure_link(Backend& backend, HostMesh visual, HostMesh collision, GeometryKind weighed,
                  const ShapeOptions& options, LinkReport& link) {
  link.visual_box = surface_box_of(visual);
  link.collision_box = surface_box_of(collision);
  const auto adopt = [&](HostMesh& mesh, const Box& box) {
    Timeline unused;
    return box.empty() ? nullptr : backend.adopt(std::move(mesh), needs::kShape | needs::kReuse, unused);
  };
  const std::vector<Vec3> points = link.visual_box.empty() ? std::vector<Vec3>() : spread_over(visual);
  std::array surfaces{adopt(visual, link.visual_box), adopt(collision, link.collision_box)};
  if (surfaces[0] && surfaces[1] && link.mesh_faults.empty())
    link.coverage = coverage_of(points, link.visual_box.diagonal(), *surfaces[1]);
  if (weighed == GeometryKind::kCollision) std::swap(surfaces[0], surfaces[1]);
  for (const std::unique_ptr<SurfaceHandle>& surface : surfaces) {
    if (surface && !link.computed) weigh_link(*surface, options, link);
  }
}

}  // namespace

std::vector<LinkReport> stated_links(const urdf::Robot& robot) {
  std::vector<LinkReport> links;
  for (const urdf::Link& link : robot.links())
    links.push_back({link.name, urdf::stated_inertial(link), link.moves});
  for (size_t link = 0; link < links.size(); ++link) {
    if (can_move(links[link].stated.value_or(Inertial())))
      links[robot.links()[link].carrier].carries_inertia = true;
  }
  return links;
}

HostMesh triangles_of_link(urdf::Shapes& shapes, const urdf::Link& link, GeometryKind kind) {
  HostMesh mesh = shapes.link_alone(link, kind);
  Workers workers(1);
  cpu::Executor executor(workers);
  triangulate(executor, mesh);
  return mesh;
}

void weigh_link(SurfaceHandle& surface, const ShapeOptions& options, LinkReport& link) {
  Timeline unused;
  const Report report =
      surface.measure({.sections = Sections::none().add("solid"), .shape = {.solid = options.solid}}, unused);
  const SolidProperties& solid = report.find<SolidSection>()->properties;
  const auto& [volume, centroid, inertia] = solid.mass;
  if (!centroid || !inertia) return;
  const double stated = link.stated.value_or(Inertial()).mass;
  const double mass =
      !options.density && stated > 0 ? stated : options.density.value_or(kFallbackDensity) * volume;
  link.computed = {mass, *centroid, *inertia * (mass / volume)};
  link.volume = volume;
  link.doubt = solid.doubt.value_or(0);
}

std::vector<LinkReport> measure_links(Backend& backend, const Input& input, const LoadOptions& options,
                                      const Request& request) {
  if (input.format != &kUrdfFormat) return {};
  const urdf::Robot robot(input);
  ReadOptions reading = options.reading_for(0);
  reading.robot.tolerates_missing = true;
  Workers workers(1);
  urdf::Shapes shapes(input, robot, reading, workers);
  std::vector<LinkReport> links = stated_links(robot);
  const auto is_left_out = [&](const LinkReport& link) {
    return link.name != options.robot.link.value_or(link.name);
  };
  for (size_t number = 0; number < links.size(); ++number) {
    if (is_left_out(links[number])) continue;
    const urdf::Link& link = robot.links()[number];
    // A part of a link's shapes would give a wrong inertial.
    const auto whole = [&](GeometryKind kind) {
      HostMesh mesh = triangles_of_link(shapes, link, kind);
      const std::vector<std::string>& faults = shapes.faults_of(link, kind);
      std::vector<std::string>& known = links[number].mesh_faults;
      std::ranges::copy_if(faults, std::back_inserter(known),
                           [&](const std::string& fault) { return std::ranges::count(known, fault) == 0; });
      return faults.empty() ? std::move(mesh) : HostMesh();
    };
    HostMesh visual = whole(GeometryKind::kVisual);
    measure_link(backend, std::move(visual), whole(GeometryKind::kCollision), options.robot.geometry,
                 request.shape, links[number]);
  }
  std::erase_if(links, is_left_out);
  return links;
}

}  // namespace meshgauge
