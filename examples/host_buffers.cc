// Fills in the normals of an interleaved vertex buffer, in place.
#include <meshgauge/meshgauge.hpp>

#include <cstdio>
#include <vector>

struct Vertex {
  float position[3];
  float normal[3];
};

int main() {
  std::vector<Vertex> vertices = {{{0, 0, 0}, {}}, {{2, 0, 0}, {}}, {{2, 3, 0}, {}}, {{0, 3, 0}, {}}};
  const std::vector<std::uint32_t> indices = {0, 1, 2, 0, 2, 3};
  const meshgauge::MeshBuffers<float, std::uint32_t> mesh{
      {vertices[0].position, vertices.size(), sizeof(Vertex)}, {indices.data(), indices.size() / 3}};
  try {
    mesh.vertex_normals({vertices[0].normal, vertices.size(), sizeof(Vertex)});
    const double area = mesh.measure()["area.total"];
    std::printf("area %g, normal %g %g %g\n", area, vertices[3].normal[0], vertices[3].normal[1],
                vertices[3].normal[2]);
    return area == 6 && vertices[3].normal[2] == 1 ? 0 : 1;
  } catch (const meshgauge::Failure& failure) {
    std::fprintf(stderr, "%s: %s\n", failure.code(), failure.what());
    return 2;
  }
}
