// Alignments of meshes in memory.
#pragma once

#include "tests/support/multi_mesh.h"
#include "tests/support/solids.h"
#include "tests/support/tables.h"

namespace meshgauge::testing {

struct AligningCase {
  std::string a;
  std::string b;
  ComparisonRequest request;
};

// Between them, they take every stage of the search.
inline std::vector<AligningCase> aligning_cases() {
  Random random(5);
  const Soup part = joined({box({2, 3, 4}), shifted(box({1, 1, 0.5}), {2, 0, 0})});
  const Soup edited = joined({part, shifted(sphere(1), {0, 0, 5})});
  const Soup corner_points{subdivided(subdivided(box({2, 1, 1}))).positions, {}};
  const ComparisonRequest rigid{.accuracy = {1, true}, .freedom = {Motion::kRigid}};
  ComparisonRequest similar = rigid;
  similar.freedom = {Motion::kSimilar, true};
  ComparisonRequest one_way = rigid;
  one_way.is_one_way = true;
  return {{part.obj(), scaled(turned(subdivided(part), random), 3).stl(), similar},
          {part.obj(), turned(edited, random).obj(), rigid},
          {torus(12, 6).obj(), turned(torus(12, 6), random).renumbered(random).ply(), rigid},
          {turned(corner_points, random).obj(), part.obj(), one_way}};
}

inline std::vector<double> alignment_on(Backend& backend, const AligningCase& each) {
  const Comparison result = compare_on(backend, each.a, each.b, each.request);
  std::vector<double> numbers = numbers_of(result);
  const auto [x, y, z, origin] = result.alignment.value();
  for (const Vec3 column : {x, y, z, origin}) numbers.insert(numbers.end(), {column.x, column.y, column.z});
  return numbers;
}

inline void expect_same_alignments(Backend& backend) {
  for (const AligningCase& each : aligning_cases())
    EXPECT_EQ(alignment_on(backend, each), alignment_on(*make_cpu_backend(3), each));
}

inline void expect_same_alignments_in_a_group(MultiMeshRunner& multi_mesh_runner) {
  const std::vector<AligningCase> cases = aligning_cases();
  std::vector<std::vector<double>> results(cases.size());
  const auto work = [&](size_t pair, Backend& backend) {
    EXPECT_NO_THROW(results[pair] = alignment_on(backend, cases[pair]));
  };
  multi_mesh_runner.run(cases.size(), work, [](bool) {});
  for (size_t pair = 0; pair < cases.size(); ++pair)
    EXPECT_EQ(results[pair], alignment_on(*make_cpu_backend(2), cases[pair])) << pair;
}

}  // namespace meshgauge::testing
