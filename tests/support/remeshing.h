// Meshes as `repair` makes them, of files in memory.
#pragma once

#include "algorithms/repair/repair.h"
#include "app/backends/tasks/remesh.h"
#include "tests/support/solids.h"

namespace meshgauge::testing {

inline Soup soup_of(const HostMesh& mesh) {
  return {{mesh.positions.begin(), mesh.positions.end()}, {mesh.triangles.begin(), mesh.triangles.end()}};
}

inline Remeshed remesh_on(Backend& backend, const Soup& soup, const RemeshOptions& options) {
  Timeline timeline;
  return backend.load(input_of(soup.obj()), {}, needs::kShape, timeline)->run(RemeshTask{options}, timeline);
}

inline Soup without_triangles(Soup soup, const std::function<bool(const Facet&)>& goes) {
  std::erase_if(soup.triangles, [&](Triangle each) {
    return goes({soup.positions[each.a], soup.positions[each.b], soup.positions[each.c]});
  });
  return soup;
}

// Between them, they give a shell each of its roles, and take each way of building a BVH.
inline std::map<std::string, Soup> open_surfaces() {
  const Soup ball = sphere(2);
  const Soup block = box({1, 1, 1});
  Soup shards;
  for (size_t index = 0; index < ball.triangles.size(); ++index) {
    const Facet own = ball.facet(index);
    const auto drawn_in = [&](Vec3 corner) { return corner + (own.center() - corner) / 10; };
    shards.append({{drawn_in(own.a), drawn_in(own.b), drawn_in(own.c)}, {{0, 1, 2}}});
  }
  Soup layers;
  for (int layer = 0; layer < 200; ++layer)
    layers.append(scaled(layer % 2 == 0 ? sphere(1) : inside_out(sphere(1)), 1 - layer / 1000.0));
  return {
      {"bowl", inside_out(without_triangles(ball, [](const Facet& each) { return each.center().z > 0; }))},
      {"two-sided sheet", joined({block, tilted(disc(9, 0)), inside_out(tilted(disc(9, 0)))})},
      {"filled cavity", joined({scaled(ball, 3), inside_out(block), block})},
      {"mirrored part", joined({ball, inside_out(block)})},
      {"walls", shards},
      {"layers", layers},
      {"outlier", joined({torus(40, 20), shifted(block, {1e6, 0, 0})})}};
}

// Closed, open, crossing and flat, each with and without an offset.
inline std::vector<std::pair<Soup, RemeshOptions>> remeshing_cases(uint32_t cells) {
  Random random(3);
  std::vector<std::pair<Soup, RemeshOptions>> cases;
  for (const Soup& soup :
       {joined(convex_bodies(random)), random_soup(random), tilted(disc(40, 0)),
        without_triangles(torus(30, 20), [](const Facet& each) { return each.a.x > 0.9; })}) {
    cases.push_back({soup, {.cells = cells, .solid = {.accuracy = 0.1}}});
    cases.push_back({soup, {.cells = cells, .offset = {3, true}, .solid = {.accuracy = 0.1}}});
  }
  return cases;
}

inline void expect_same_remeshing(Backend& backend, uint32_t cells) {
  for (const auto& [soup, options] : remeshing_cases(cells)) {
    const Remeshed own = remesh_on(backend, soup, options);
    const Remeshed expected = remesh_on(*make_cpu_backend(3), soup, options);
    EXPECT_TRUE(soup_of(own.mesh).obj() == soup_of(expected.mesh).obj());
    EXPECT_EQ(own.thin_share, expected.thin_share);
    EXPECT_EQ(own.thinnest_at, expected.thinnest_at);
  }
}

// As it is read from an STL: rounded to floats, and welded.
inline Json report_as_stl(const Soup& soup) {
  return cpu_record(soup.stl(), with_only({"topology", "volume", "intersections", "quality"}));
}

inline ::testing::AssertionResult is_closed_manifold(const Json& report) {
  const Json& topology = report.at("topology");
  if (topology["watertight"] == true && topology["manifold"] == true && topology["oriented"] == true) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << topology.dump();
}

}  // namespace meshgauge::testing
