// What `simplify` makes of meshes in memory.
#pragma once

#include "algorithms/simplify/attributes.h"
#include "app/backends/tasks/simplify.h"
#include "tests/support/remeshing.h"

namespace meshgauge::testing {

struct SimplifiedSoup {
  Soup soup;
  double max_distance = 0;

  bool operator==(const SimplifiedSoup& other) const {
    return soup.positions == other.soup.positions && soup.triangles == other.soup.triangles &&
           max_distance == other.max_distance;
  }
};

inline SimplifiedSoup simplify_on(Backend& backend, const std::string& bytes, const SimplifyGoal& goal,
                                  bool rounds = false) {
  Timeline timeline;
  const auto surface = backend.load(input_of(bytes), {}, needs::kAllThatIsWritten, timeline);
  const HostMesh original = surface->download(timeline);
  SimplifyProblem problem{goal, rounds};
  add_attributes(original, problem);
  const Simplified result = surface->run(SimplifyTask{problem}, timeline);
  return {soup_of(simplified_mesh(original, result.faces)), result.max_distance};
}

// Between them, they run every kernel.
inline std::vector<std::pair<std::string, SimplifyGoal>> simplifying_cases(uint32_t size) {
  const Soup ring = torus(size, size / 2);
  const Soup open = without_triangles(ring, [](const Facet& each) { return each.a.x > 0.9; });
  return {{ring.obj(), {.max_distance = 0.03}},
          {open.obj(), {.triangles = size}},
          {joined({ring, shifted(sphere(2), {0.5, 0, 0})}).ply(), {.max_distance = 0.05}},
          {tilted(cylinder(4 * size, 0)).obj(), {.max_distance = 0.01}},
          {ring.glb(), {.triangles = ring.triangles.size()}}};
}

inline void expect_same_simplifying(Backend& backend, uint32_t size) {
  for (const auto& [bytes, goal] : simplifying_cases(size)) {
    EXPECT_TRUE(simplify_on(backend, bytes, goal, true) ==
                simplify_on(*make_cpu_backend(3), bytes, goal, true));
  }
}

inline void expect_same_simplifying_in_a_group(MultiMeshRunner& multi_mesh_runner, uint32_t size) {
  const auto cases = simplifying_cases(size);
  std::vector<SimplifiedSoup> results(cases.size());
  const auto work = [&](size_t mesh, Backend& backend) {
    EXPECT_NO_THROW(results[mesh] = simplify_on(backend, cases[mesh].first, cases[mesh].second));
  };
  multi_mesh_runner.run(cases.size(), work, [](bool) {});
  for (size_t mesh = 0; mesh < cases.size(); ++mesh) {
    EXPECT_TRUE(results[mesh] == simplify_on(*make_cpu_backend(2), cases[mesh].first, cases[mesh].second))
        << mesh;
  }
}

}  // namespace meshgauge::testing
