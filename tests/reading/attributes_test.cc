// Colours, materials and the other attributes that a caller may ask for.
#include <fmt/format.h>

#include <fstream>

#include "tests/support/meshes.h"
#include "tests/support/reports.h"

namespace meshgauge::testing {
namespace {

constexpr Rgba kRed{1, 0, 0};
constexpr Rgba kGreen{0, 1, 0};
constexpr Rgba kDimBlue{0, 0, 0.2F};
constexpr Rgba kWhite;

template <class AnyChannel>
auto values_of(const AnyChannel& channel) {
  return std::vector(channel.values.begin(), channel.values.end());
}

HostMesh load(const std::string& bytes, Needs needs = needs::kColours, const std::string& name = "mesh") {
  Timeline timeline;
  const Input input = input_of(bytes, ::testing::TempDir() + name);
  HostMesh mesh = make_cpu_backend(2)->load(input, {}, needs, timeline)->download(timeline);
  const HostMesh shuffled = shuffled_backend().load(input, {}, needs, timeline)->download(timeline);
  EXPECT_EQ(values_of(shuffled.colours), values_of(mesh.colours));
  EXPECT_EQ(values_of(shuffled.face_colours), values_of(mesh.face_colours));
  return mesh;
}

template <class... Values>
std::string binary(Values... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  return bytes;
}

std::string ply(const char* encoding, const char* type, const std::string& body) {
  return fmt::format(
      "ply\nformat {0} 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
      "property {1} red\nproperty {1} green\nproperty {1} blue\n"
      "element face 1\nproperty list uchar int vertex_indices\nend_header\n{2}",
      encoding, type, body);
}

TEST(Colours, OfVerticesAreTheSameInEveryFormatAndCostNothingUnasked) {
  using Byte = uint8_t;
  const std::string packed =
      binary(0.F, 0.F, 0.F, Byte{255}, Byte{0}, Byte{0}, 1.F, 0.F, 0.F, Byte{0}, Byte{255}, Byte{0}, 0.F, 1.F,
             0.F, Byte{0}, Byte{0}, Byte{51}, Byte{3}, 0, 1, 2);
  const std::string bytes = "0 0 0 255 0 0\n1 0 0 0 255 0\n0 1 0 0 0 51\n3 0 1 2\n";
  const std::string with_normals_last =
      "0 0 0 255 0 0 255 0 0 -1\n1 0 0 0 255 0 255 0 0 -1\n0 1 0 0 0 51 255 0 0 -1\n3 0 1 2\n";
  for (const std::string& file : std::vector<std::string>{
           "v 0 0 0 1 0 0\nv 1 0 0 0 1 0 # green\nv 0 1 0 0 \\\n0 0,2\nf 1 2 3\n",
           "v 0 0 0 255 0 0\nv 1 0 0 0 255 0\nv 0 1 0 0 0 51\nf 1 2 3", "COFF\n3 1 0\n" + bytes,
           "CNOFF\n3 1 0\n0 0 0 0 0 1 1 0 0 1\n1 0 0 0 0 1 0 1 0 1\n0 1 0 0 0 1 0 0 0.2 1\n3 0 1 2\n",
           "NCOFF\n3 1 0\n" + with_normals_last, ply("ascii", "uchar", bytes),
           ply("ascii", "float", "0 0 0 1 0 0\n1 0 0 0 1 0\n0 1 0 0 0 0.2\n3 0 1 2\n"),
           ply("binary_little_endian", "uchar", packed)}) {
    EXPECT_EQ(values_of(load(file).colours), (std::vector{kRed, kGreen, kDimBlue})) << file;
    EXPECT_TRUE(load(file, 0).colours.empty()) << file;
  }
}

TEST(Colours, StayWithTheirVerticesAcrossChunksAndGaps) {
  std::string text;
  for (int vertex = 0; vertex < 60'000; ++vertex)
    text += vertex == 50'000 ? "v 1 2 3 1 0 0\n" : "v 1 2 3 0.5\n";
  std::vector<Rgba> expected(60'000);
  expected[50'000] = kRed;
  EXPECT_EQ(values_of(load(text).colours), expected);
  EXPECT_EQ(values_of(load("COFF\n3 0 0\n0 0 0 1 0 0\nnan nan nan 1 1 1\n1 1 1 0 1 0\n").colours),
            (std::vector{kRed, kGreen}));
  EXPECT_TRUE(load(box({1, 1, 1}).stl()).face_colours.empty());
}

TEST(Colours, OfFacesCountPolygonsAndNotLines) {
  const std::string corners = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";
  const std::string header =
      "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float "
      "z\nelement face 3\n"
      "property list uchar int vertex_indices\nproperty uchar red\nproperty uchar green\nproperty uchar "
      "blue\nend_header\n";
  const std::string faces = "4 0 1 2 3 255 0 0\n2 0 1 9 9 9\n3 0 1 2 0 255 0\n";
  for (const std::string& start : {header, std::string("OFF\n4 3 0\n")}) {
    EXPECT_EQ(values_of(load(fmt::format("{}{}{}", start, corners, faces)).face_colours),
              (std::vector{kRed, kGreen}));
  }
}

TEST(Colours, OfStlFacetsFollowBothConventions) {
  const auto stl = [](std::string header, uint16_t first, uint16_t second) {
    header.resize(80);
    const std::string facet = binary(0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 1.F, 0.F);
    return header + binary(2) + facet + binary(first) + facet + binary(second);
  };
  EXPECT_EQ(values_of(load(stl("VisCAM", 0xFC00, 0x001F)).face_colours), (std::vector{kRed, kWhite}));
  EXPECT_EQ(values_of(load(stl(std::string("COLOR=\0\xFF\0\xFF", 10), 0x001F, 0x8000)).face_colours),
            (std::vector{kRed, kGreen}));
}

TEST(Colours, OfAGltfTintTheMaterialsBecomeSrgbAndSurviveWelding) {
  // Two triangles that share an edge, but no vertex of the file. Linear 0.2160 is level 128 of sRGB.
  std::ofstream(::testing::TempDir() + "coloured.bin")
      << binary(0.F, 0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 1.F, 0.F, 1.F, 0.F, 0.F, 1.F, 1.F, 0.F, 0.F, 1.F, 0.F)
      << binary(0xFF0000FF, 0xFF0000FF, 0xFF0000FF, 0xFF00FF00, 0xFF00FF00, 0xFF00FF00);
  const HostMesh mesh =
      load(R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "coloured.bin", "byteLength": 96}],
      "bufferViews": [{"buffer": 0, "byteLength": 96}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 6},
        {"bufferView": 0, "byteOffset": 72, "componentType": 5121, "normalized": true, "type": "VEC4", "count": 6}],
      "materials": [{"name": "paint", "alphaMode": "BLEND",
        "pbrMetallicRoughness": {"baseColorFactor": [0.2160, 1, 1, 0.25]}}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 1}, "material": 0}]}]})");
  ASSERT_EQ(mesh.positions.size(), 4);
  for (uint32_t corner = 0; corner < 6; ++corner) {
    using Levels = std::array<uint8_t, 4>;
    EXPECT_EQ(mesh.colours.values[mesh.colours.indices[corner / 3][corner % 3]].levels(),
              (corner < 3 ? Levels{128, 0, 0, 64} : Levels{0, 255, 0, 64}));
  }
  const Rgba paint = mesh.info.materials_by_name.at("paint").colour.value();
  EXPECT_NEAR(paint.red, 128 / 255.0, 1e-3);
  EXPECT_EQ(paint.alpha, 0.25);
}

MeshInfo with_library(const std::string& library, Needs needs) {
  std::ofstream(::testing::TempDir() + "colours.mtl") << library;
  return load("mtllib colours.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl Dark red\nf 1 2 3\n", needs, "a.obj")
      .info;
}

TEST(Materials, AreReadWhereTinyobjloaderAloneWouldMisreadThem) {
  for (const char* lines : {"Kd 0.5 0.5 0.5\nd 0.25\nKe 0.7 0.7 0.7", "KD 0,5 0,5 0,5\rtr 0,75\rke 0.7",
                            "\tKd 5e-1 # grey\r\nd .25\r\nKe 0 0 0\r\nKe 0.70000000000000001\r\nKe 9 9 9"}) {
    const MeshInfo info =
        with_library(fmt::format("newmtl Dark\nKd 1 1 1\nnewmtl Dark red\n{}", lines), needs::kColours);
    ASSERT_EQ(info.materials_by_name.size(), 1) << lines;
    EXPECT_EQ(info.materials_by_name.at("Dark red").colour, (Rgba{0.5, 0.5, 0.5, 0.25})) << lines;
    EXPECT_EQ(info.emission_of("Dark red"), (Vec3{0.7, 0.7, 0.7})) << lines;
    EXPECT_TRUE(info.warnings.sorted().empty()) << lines;
  }
}

TEST(Materials, HaveTheirTextureWithoutItsOptions) {
  const MeshInfo info =
      with_library("newmtl Dark red\nNs 10\nmap_Kd -s 2 2 2 -clamp on old oak.png\n", needs::kColours);
  EXPECT_EQ(info.material_named("Dark red").maps.at(0).image->name, "old oak.png");
  EXPECT_EQ(info.materials_by_name.at("Dark red").colour, Rgba());
}

TEST(Materials, ABadColourMattersOnlyToThoseWhoAsk) {
  const std::string library = "newmtl Dark red\nKd nan 0 0\n";
  EXPECT_TRUE(with_library(library, 0).warnings.sorted().empty());
  const MeshInfo info = with_library(library, needs::kColours);
  EXPECT_EQ(info.warnings.sorted().at(0).message,
            "a Kd line in 'colours.mtl' is not a colour, and was ignored");
  EXPECT_TRUE(info.materials_by_name.empty());
}

TEST(Attributes, PolygonsUvsNormalsAndNamesComeBack) {
  const std::string text =
      "o lid\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0.5 0.25\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1 4/1/1\n";
  const HostMesh mesh = load(text, needs::kUvsAndNormals);
  EXPECT_TRUE(std::ranges::equal(mesh.continues_face, std::array{0, 1}));
  EXPECT_EQ(mesh.texcoords.values[mesh.texcoords.indices[1].c], (Vec2{0.5, 0.25}));
  EXPECT_EQ(mesh.normals.values[mesh.normals.indices[1].c], (Vec3{0, 0, 1}));
  EXPECT_EQ(mesh.info.objects.names(), std::vector<std::string>{"lid"});
  EXPECT_TRUE(load(text, 0).texcoords.empty());
}

TEST(Channels, FurtherSetsAndSkinsAreReadOnlyOnRequest) {
  const std::string buffer =
      binary(0.F, 0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 1.F, 0.F) + binary(0.F, 1.F, 0.5F, 1.F, 0.F, 0.25F) +
      std::string("\0\0\0\0\1\0\0\0\1\0\0\0", 12) + std::string("\xFF\0\0\0\xFF\0\0\0\x33\xCC\0\0", 12);
  std::ofstream(::testing::TempDir() + "channels.bin", std::ios::binary) << buffer;
  // The second instance is mirrored, so its corners are in another order.
  const std::string text = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
      "nodes": [{"mesh": 0}, {"mesh": 0, "scale": [-1, 1, 1]}],
      "buffers": [{"uri": "channels.bin", "byteLength": 84}], "bufferViews": [{"buffer": 0, "byteLength": 84}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
        {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "type": "VEC2", "count": 3},
        {"bufferView": 0, "byteOffset": 60, "componentType": 5121, "type": "VEC4", "count": 3},
        {"bufferView": 0, "byteOffset": 72, "componentType": 5121, "normalized": true, "type": "VEC4", "count": 3}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_1": 1, "JOINTS_0": 2, "WEIGHTS_0": 3}}]}]})";
  const HostMesh plain = load(text, needs::kAllThatIsWritten, "channels.gltf");
  EXPECT_TRUE(plain.more_texcoords[0].empty() && plain.skin.empty());
  const HostMesh mesh = load(text, needs::kAllChannels, "channels.gltf");
  ASSERT_EQ(mesh.triangles.size(), 2);
  for (uint32_t corner = 0; corner < 6; ++corner) {
    const auto value_in = [&](const auto& channel) {
      return channel.values[channel.indices[corner / 3][corner % 3]];
    };
    const Vec3 position = mesh.positions[mesh.triangles[corner / 3][corner % 3]];
    EXPECT_EQ(value_in(mesh.more_texcoords[0]), (Vec2{fabs(position.x) / 2, position.y * 0.75}));
    EXPECT_EQ(value_in(mesh.skin).joints[0], position == Vec3{} ? 0 : 1);
    EXPECT_EQ(value_in(mesh.skin).weights[1], position.y == 1 ? 0.8F : 0);
  }
}

}  // namespace
}  // namespace meshgauge::testing
