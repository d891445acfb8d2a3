// What a format's row returns before it is flattened.
#include "io/scene/flatten.h"
#include "io/scene/size.h"
#include "tests/support/reports.h"

namespace meshgauge::testing {
namespace {

// One triangle, shown by two nodes. The second mirrors it.
constexpr const char* kTwoInstances = R"({
  "asset": {"version": "2.0"},
  "buffers": [{"byteLength": 36, "uri":
    "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],
  "bufferViews": [{"buffer": 0, "byteLength": 36}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
  "materials": [{"name": "lamp", "emissiveFactor": [1, 1, 1]}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
  "nodes": [{"mesh": 0, "name": "left"}, {"mesh": 0, "name": "right", "scale": [-1, 1, 1]}]})";

TEST(Scenes, InstancesShareAGeometryUntilTheyAreFlattened) {
  const std::string bytes = kTwoInstances;
  const Input input = input_of(bytes);
  scene::Scene read = input.format->read_scene(input, {});
  EXPECT_EQ(read.geometries.size(), 1U);
  EXPECT_EQ(scene::size_of_scene(read).triangles, 2);
  EXPECT_TRUE(read.info.emission_of("lamp"));

  const HostMesh mesh = scene::flatten(std::move(read));
  ASSERT_EQ(mesh.triangles.size(), 2U);
  EXPECT_EQ(mesh.positions[4].x, -1);
  EXPECT_EQ(mesh.triangles[1].b, 5U);
  EXPECT_EQ(mesh.info.objects.names(), (std::vector<std::string>{"left", "right"}));
  EXPECT_EQ(mesh.info.materials.names(), std::vector<std::string>{"lamp"});
}

}  // namespace
}  // namespace meshgauge::testing
