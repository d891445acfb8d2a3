// `simplify`: fewer triangles, within a distance that is guaranteed.
#pragma once

#include "app/backends/tasks/simplify.h"
#include "app/operations/loaded_mesh.h"
#include "app/options/option_kinds.h"
#include "io/write/mesh_file.h"
#include "report/json.h"

namespace meshgauge {

struct SimplifyRequest {
  std::optional<Length> max_distance;
  std::optional<Length> triangles;  // A count, or a percentage of the input's.

  void bind(CLI::App& parser);

  SimplifyGoal goal_for(const HostMesh& mesh) const;
};

// Above 0.
CLI::Option* add_max_distance(CLI::App& parser, std::optional<Length>& target, const std::string& help);

void add_triangles(CLI::App& parser, std::optional<Length>& target, const std::string& help);

struct SimplifiedMesh {
  HostMesh mesh;
  double max_distance = 0;
  PrimitiveEdits edits;  // If a glTF's scene is kept.
};

// `original` is the surface's download. Without `save`, the result is meant for doubles.
SimplifiedMesh simplify_surface(SurfaceHandle& surface, const HostMesh& original, const SimplifyGoal& goal,
                                const Input& input, const SaveOptions* save, Timeline& timeline);

// `before`, `after` and `max_distance`.
Json facts_json(const HostMesh& original, const SimplifiedMesh& result);

// Nothing if the goal has no count, or that was reached.
std::optional<Warning> warning_of_shortfall(const SimplifyGoal& goal, const SimplifiedMesh& result);

struct SimplifyResult {
  LoadedMesh mesh;
  Json record;
  std::vector<Warning> warnings;
};

SimplifyResult simplify_mesh(const LoadedMesh& mesh, const SimplifyRequest& request);

}  // namespace meshgauge
