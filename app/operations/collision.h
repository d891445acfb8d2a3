// `collision`: convex shapes for a simulator.
#pragma once

#include "app/backends/tasks/collision.h"
#include "app/operations/loaded_mesh.h"
#include "app/options/option_kinds.h"
#include "report/json.h"

namespace meshgauge {

struct CollisionRequest {
  CollisionShape shape = CollisionShape::kParts;
  std::optional<Length> max_distance;
  uint32_t max_parts = CollisionGoal().max_parts;
  uint32_t max_vertices = CollisionGoal().max_vertices;
  std::optional<Length> gap;

  void bind(CLI::App& parser);
  void bind_limits(CLI::App& parser);  // All but --shape.
};

// What a surface must be loaded with for that.
inline constexpr Needs kCollisionNeeds = needs::kShape | needs::kReuse;

struct Collision {
  HostMesh mesh;  // With an object for each part.
  size_t parts = 0;
  double max_distance = 0;
  std::optional<double> volume_ratio;
  std::vector<Warning> warnings;
};

Collision enclose_surface(SurfaceHandle& surface, const CollisionRequest& request, Timeline& timeline);

// `parts`, `max_distance` and `volume_ratio`.
Json facts_json(const Collision& collision);

struct CollisionResult {
  LoadedMesh mesh;
  Json record;
  std::vector<Warning> warnings;
};

CollisionResult enclose_mesh(const LoadedMesh& mesh, const CollisionRequest& request);

}  // namespace meshgauge
