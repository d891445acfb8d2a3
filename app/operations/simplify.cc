#include "app/operations/simplify.h"

#include <fmt/format.h>

#include "algorithms/simplify/attributes.h"
#include "app/operations/save.h"
#include "app/operations/simplify_scene.h"
#include "io/wording.h"
#include "mesh/surface_box.h"

namespace meshgauge {
namespace {

std::optional<Length> read_triangle_count(std::string_view text) {
  const std::optional<Length> count = read_length(text);
  const bool is_valid = count && count->value > 0 &&
                        (count->is_percentage ? count->value <= 100 : count->value == floor(count->value));
  return is_valid ? count : std::nullopt;
}

Json counts_json(const HostMesh& mesh) {
  return {{"vertices", mesh.positions.size()}, {"triangles", mesh.triangles.size()}};
}

}  // namespace

CLI::Option* add_max_distance(CLI::App& parser, std::optional<Length>& target, const std::string& help) {
  return add_length(parser, "--max-distance", target, help)->check([](const std::string& text) {
    return std::strtod(text.c_str(), nullptr) > 0 ? ""
                                                  : "it must be above 0; 0.0001% only merges what is flat";
  });
}

void add_triangles(CLI::App& parser, std::optional<Length>& target, const std::string& help) {
  add_read_by(read_triangle_count, "a whole number above 0, or a percentage up to 100%", parser,
              "--triangles", target, help, "N");
}

void SimplifyRequest::bind(CLI::App& parser) {
  add_max_distance(parser, max_distance,
                   "How far the result may stray, either way: a length, or a percentage of the diagonal");
  add_triangles(parser, triangles, "Stop at so many triangles, or at this percentage of them");
}

SimplifyGoal SimplifyRequest::goal_for(const HostMesh& mesh) const {
  SimplifyGoal goal;
  if (max_distance) goal.max_distance = max_distance->given(surface_box_of(mesh).diagonal());
  const auto count = static_cast<double>(mesh.triangles.size());
  if (triangles)
    goal.triangles = static_cast<uint64_t>(clamped(triangles->given(count), 1.0, greater(count, 1.0)));
  return goal;
}

SimplifiedMesh simplify_surface(SurfaceHandle& surface, const HostMesh& original, const SimplifyGoal& goal,
                                const Input& input, const SaveOptions* save, Timeline& timeline) {
  if (save != nullptr && save->can_keep_scene(input, original.info) && !original.triangles.empty())
    return simplify_scene(surface, original, goal, input, timeline);
  const bool has_floats = save != nullptr && save->rounds_to_floats();
  SimplifyProblem problem{goal, has_floats && save->writer->origin_for(original) == Vec3{}};
  // Far from the origin a GLB counts its floats from a point within the mesh, which isn't known yet.
  const double rounding =
      has_floats && !problem.rounds_to_floats ? 0x1p-23 * surface_box_of(original).diagonal() : 0;
  if (goal.max_distance) problem.goal.max_distance = *goal.max_distance - rounding;
  add_attributes(original, problem);
  timeline.lap("prepare");
  const Simplified result = surface.run(SimplifyTask{problem}, timeline);
  return {simplified_mesh(original, result.faces), result.max_distance + rounding};
}

Json facts_json(const HostMesh& original, const SimplifiedMesh& result) {
  return {{"before", counts_json(original)},
          {"after", counts_json(result.mesh)},
          {"max_distance", result.max_distance}};
}

std::optional<Warning> warning_of_shortfall(const SimplifyGoal& goal, const SimplifiedMesh& result) {
  if (goal.max_distance || result.mesh.triangles.size() <= goal.triangles) return std::nullopt;
  return Warning{"target_not_reached",
                 fmt::format("it still has {} triangles, not {}: fewer would change its topology, its seams "
                             "or its borders, or make it intersect "
                             "itself. For a flawed mesh, try repair first",
                             with_thousands(result.mesh.triangles.size()), with_thousands(goal.triangles))};
}

SimplifyResult simplify_mesh(const LoadedMesh& mesh, const SimplifyRequest& request) {
  if (!request.max_distance && !request.triangles)
    throw Error(ErrorCode::kUsage, "give --max-distance, --triangles or both");
  Provenance provenance = mesh.provenance();
  Timeline timeline;
  const ScratchGuard surface = mesh.surface();
  const HostMesh original = download_to_write(*surface, provenance.format, timeline);
  const SimplifyGoal goal = request.goal_for(original);
  SimplifiedMesh result = simplify_surface(*surface, original, goal, {}, nullptr, timeline);
  const Json record = facts_json(original, result);
  std::vector<Warning> warnings;
  if (const auto shortfall = warning_of_shortfall(goal, result)) warnings.push_back(*shortfall);
  mesh.refuse_if_strict(warnings);
  provenance.losses.emplace_back("its triangles");
  return {mesh_on_device(std::move(result.mesh), mesh.gpu(), std::move(provenance)), record, warnings};
}

}  // namespace meshgauge
