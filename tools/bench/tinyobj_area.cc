// The baseline: what a program built on tinyobjloader does to find a mesh's area.
#include <tiny_obj_loader.h>

#include <array>
#include <cmath>
#include <cstdio>

int main(int argc, char** argv) {
  tinyobj::attrib_t arrays;
  std::vector<tinyobj::shape_t> shapes;
  std::vector<tinyobj::material_t> materials;
  std::string messages;
  if (argc != 2 ||
      !tinyobj::LoadObj(&arrays, &shapes, &materials, &messages, &messages, argv[1], nullptr, true, false)) {
    return 2;
  }
  double area = 0;
  for (const tinyobj::shape_t& shape : shapes) {
    const auto corner = [&](size_t number) {
      return &arrays.vertices[3 * static_cast<size_t>(shape.mesh.indices[number].vertex_index)];
    };
    for (size_t first = 0; first < shape.mesh.indices.size(); first += 3) {
      const double* a = corner(first);
      const double* b = corner(first + 1);
      const double* c = corner(first + 2);
      const std::array u = {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
      const std::array v = {c[0] - a[0], c[1] - a[1], c[2] - a[2]};
      const std::array n = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
      area += std::sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]) / 2;
    }
  }
  std::printf("%.17g\n", area);
}
