#include "mesh/halfedge_mesh.h"

#include <map>

#include "mesh/remap.h"
#include "tests/support/meshes.h"
#include "tests/support/reports.h"

namespace meshgauge::testing {
namespace {

// Each vertex has its x and y as its UV in the last set, and the joint of its own number.
HostMesh mesh_with_channels(const Soup& soup) {
  HostMesh mesh{HostBuffer<Vec3>(std::span(soup.positions)), HostBuffer<Triangle>(std::span(soup.triangles))};
  for (const Vec3 position : soup.positions) {
    mesh.more_texcoords.back().values.push_back({position.x, position.y});
    mesh.skin.values.push_back({{static_cast<uint16_t>(mesh.skin.values.size())}, {1}});
  }
  mesh.more_texcoords.back().indices.append(mesh.triangles);
  mesh.skin.indices.append(mesh.triangles);
  return mesh;
}

// Found anew from the vertices.
std::vector<uint32_t> naive_twins(const HalfedgeMesh& mesh) {
  std::map<uint64_t, uint32_t> corners;
  for (uint32_t corner = 0; corner < mesh.corner_count(); ++corner) {
    if (mesh.is_dropped(corner / 3)) continue;
    EXPECT_TRUE(corners.emplace(key_of_edge(mesh.from(corner), mesh.to(corner)), corner).second);
  }
  std::vector<uint32_t> twins(mesh.corner_count(), kNone);
  for (const auto& [key, corner] : corners) {
    const auto twin = corners.find(key_of_edge(mesh.to(corner), mesh.from(corner)));
    if (twin != corners.end()) twins[corner] = twin->second;
  }
  return twins;
}

HalfedgeMesh editable(HostMesh& mesh) {
  HalfedgeMesh edited = HalfedgeMesh::take_from(mesh);
  edited.twins = naive_twins(edited);
  return edited;
}

uint32_t add_middle(HalfedgeMesh& mesh, uint32_t corner) {
  return mesh.add_vertex(mesh.positions[mesh.from(corner)] + mesh.along(corner) / 2);
}

TEST(HalfedgeMesh, RandomEditsKeepTheTopologyAndTheChannels) {
  Soup holed = torus(6, 5);
  holed.triangles.erase(holed.triangles.begin(), holed.triangles.begin() + 4);
  Random random(3);
  for (const Soup& soup : {box({1, 2, 3}), torus(6, 5), holed}) {
    HostMesh original = mesh_with_channels(soup);
    HalfedgeMesh mesh = editable(original);
    std::array<int, 2> done{};
    for (int step = 0; step < 600; ++step) {
      const uint32_t corner = below(random, mesh.corner_count());
      if (mesh.is_dropped(corner / 3)) continue;
      if (step % 8 == 0) {
        mesh.split_edge(corner, add_middle(mesh, corner));
      } else if (step % 2 == 1) {
        done[1] += mesh.collapse(corner) ? 1 : 0;
      } else if (mesh.can_flip(corner)) {
        mesh.flip(corner);
        ++done[0];
      }
      ASSERT_EQ(mesh.twins, naive_twins(mesh));
    }
    EXPECT_GT(std::ranges::min(done), 5);
    mesh.compact();
    const HostMesh result = with_attributes(std::move(mesh), std::move(original));
    const Soup edited{{result.positions.begin(), result.positions.end()},
                      {result.triangles.begin(), result.triangles.end()}};
    for (const char* field : {"genus", "boundary_loops", "components", "duplicate_triangles"}) {
      EXPECT_EQ(cpu_record(edited.obj())["topology"][field], cpu_record(soup.obj())["topology"][field])
          << field;
    }
    const auto& [uvs, indices] = result.more_texcoords.back();
    for (uint32_t corner = 0; corner < 3 * result.triangles.size(); ++corner) {
      const Vec3 position = result.positions[result.triangles[corner / 3][corner % 3]];
      const Vec2 uv = uvs[indices[corner / 3][corner % 3]];
      EXPECT_LT(std::hypot(uv.x - position.x, uv.y - position.y), 1e-12);
    }
  }
}

TEST(HalfedgeMesh, TheSmallestSurfacesRefuseEveryEdit) {
  const std::vector<Vec3> corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  for (const Soup& soup :
       {Soup{corners, {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}}, Soup{corners, {{0, 1, 2}}}}) {
    HostMesh original = mesh_with_channels(soup);
    HalfedgeMesh mesh = editable(original);
    for (uint32_t corner = 0; corner < mesh.corner_count(); ++corner) {
      EXPECT_FALSE(mesh.can_flip(corner));
      EXPECT_FALSE(mesh.collapse(corner));
    }
  }
}

TEST(Channels, ASkinKeepsItsStrongestJoints) {
  const SkinWeights mixed =
      interpolate(SkinWeights{{1, 2, 3}, {0.5F, 0.375F, 0.125F}}, {{4, 5, 1}, {0.5F, 0.25F, 0.25F}}, 0.5);
  EXPECT_EQ(mixed.joints, (std::array<uint16_t, 4>{1, 4, 2, 5}));
  EXPECT_EQ(mixed.weights, (std::array{6 / 15.0F, 4 / 15.0F, 3 / 15.0F, 2 / 15.0F}));
}

}  // namespace
}  // namespace meshgauge::testing
