// What `sample`, `query` and `grid` give for meshes in memory.
#pragma once

#include "tests/support/remeshing.h"
#include "tests/support/tables.h"

namespace meshgauge::testing {

inline Table query_on(Backend& backend, const Soup& soup, std::vector<Vec3> points,
                      std::vector<PointField> fields) {
  return Table::of_points(backend, soup.obj(),
                          {.source = PointSource::kGiven,
                           .count = points.size(),
                           .fields = std::move(fields),
                           .given = {reinterpret_cast<char*>(points.data()), sizeof(Vec3), true}});
}

// Between them, they run every kernel: for closed, open, crossing and thin solids, and for far points.
inline std::vector<std::pair<std::string, PointRequest>> point_cases(uint64_t count) {
  using enum PointField;
  const std::vector<PointField> all{kDistance, kSdf, kInside, kWinding, kClosest, kTriangle};
  Random random(4);
  const std::string crossing = joined(convex_bodies(random)).obj();
  const std::string open =
      without_triangles(torus(30, 20), [](const Facet& each) { return each.a.x > 0.9; }).stl();
  const std::string shell = joined({sphere(2), inside_out(scaled(sphere(2), 0.97))}).ply();
  const auto side = static_cast<uint64_t>(std::cbrt(count));
  return {{crossing, {.source = PointSource::kNear, .count = count, .fields = all, .seed = 1}},
          {open,
           {.source = PointSource::kBox, .count = count, .fields = all, .normalizing = Normalizing::kSphere}},
          {open, {.source = PointSource::kInside, .count = count / 8, .fields = {kInside}}},
          {shell, {.source = PointSource::kInside, .count = count / 8, .fields = {kSdf}}},
          {box({2, 2, 2}).obj(),
           {.source = PointSource::kGrid, .count = side, .fields = all, .padding = Length{0.5}}},
          {tilted(cylinder(300, 0)).obj(),
           {.source = PointSource::kBox, .count = count / 8, .fields = all, .padding = Length{80}}},
          {crossing,
           {.count = count / 8,
            .fields = all,
            .method = SampleMethod::kFarthest,
            .normalizing = Normalizing::kBox}},
          {crossing, {.source = PointSource::kEdges, .count = count, .is_outer_only = true}},
          {crossing, {.count = count, .is_outer_only = true}},
          {open, {.source = PointSource::kGrid, .count = side, .fields = {kSurface}}},
          {sample_files().at("vertex-colours.obj"),
           {.source = PointSource::kNear, .count = count, .fields = {kColor}}}};
}

inline void expect_same_points(Backend& backend, uint64_t count) {
  int number = 0;
  for (const auto& [bytes, request] : point_cases(count)) {
    EXPECT_TRUE(Table::of_points(backend, bytes, request)
                    .has_bytes_of(Table::of_points(*make_cpu_backend(3), bytes, request)))
        << number;
    ++number;
  }
}

inline void expect_same_points_in_a_group(MultiMeshRunner& multi_mesh_runner, uint64_t count) {
  const auto cases = point_cases(count);
  std::vector<std::optional<Table>> tables(cases.size());
  const auto work = [&](size_t mesh, Backend& backend) {
    EXPECT_NO_THROW(tables[mesh] = Table::of_points(backend, cases[mesh].first, cases[mesh].second));
  };
  multi_mesh_runner.run(cases.size(), work, [](bool) {});
  for (size_t mesh = 0; mesh < cases.size(); ++mesh) {
    const Table expected = Table::of_points(*make_cpu_backend(2), cases[mesh].first, cases[mesh].second);
    EXPECT_TRUE(tables[mesh] && tables[mesh]->has_bytes_of(expected)) << mesh;
  }
}

}  // namespace meshgauge::testing
