#include "tests/support/meshes.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/geometry/transform.h"
#include "io/write/array_file.h"
#include "tools/bench/torus.h"

namespace meshgauge::testing {
namespace {

std::string text_records(const Soup& soup, std::string_view after_position) {
  std::string text;
  for (const auto [x, y, z] : soup.positions) text += fmt::format("{} {} {}{}\n", x, y, z, after_position);
  for (const auto [a, b, c] : soup.triangles) text += fmt::format("3 {} {} {}\n", a, b, c);
  return text;
}

void add_floats(std::string& bytes, Vec3 v) {
  for (const double value : {v.x, v.y, v.z}) append_binary(bytes, static_cast<float>(value));
}

}  // namespace

std::string Soup::obj() const {
  std::string text;
  for (const auto [x, y, z] : positions) text += fmt::format("v {} {} {}\n", x, y, z);
  for (const auto [a, b, c] : triangles) text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
  return text;
}

std::string Soup::stl() const {
  std::string bytes(80, ' ');
  append_binary(bytes, static_cast<uint32_t>(triangles.size()));
  for (size_t index = 0; index < triangles.size(); ++index) {
    const Facet own = facet(index);
    for (const Vec3 vector : {normalized(own.scaled_normal()), own.a, own.b, own.c}) {
      add_floats(bytes, vector);
    }
    bytes.append(2, '\0');
  }
  return bytes;
}

std::string Soup::ply() const {
  std::string bytes = fmt::format(
      "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty "
      "float z\n"
      "element face {}\nproperty list uchar uint vertex_indices\nend_header\n",
      positions.size(), triangles.size());
  for (const Vec3 position : positions) add_floats(bytes, position);
  for (const Triangle triangle : triangles) append_binary(bytes += '\3', triangle);
  return bytes;
}

std::string Soup::off() const {
  return fmt::format("OFF\n{} {} 0\n{}", positions.size(), triangles.size(), text_records(*this, ""));
}

std::string Soup::text_ply() const {
  return fmt::format(
      "ply\nformat ascii 1.0\nelement vertex {}\nproperty double x\nproperty double y\nproperty double z\n"
      "property float s\nproperty float t\nelement face {}\nproperty list uchar uint "
      "vertex_indices\nend_header\n{}",
      positions.size(), triangles.size(), text_records(*this, " 0.25 1"));
}

std::string Soup::text_stl() const {
  std::string text = "solid soup\n";
  for (const Triangle triangle : triangles) {
    text += " facet normal 0 0 1\n  outer loop\n";
    for (uint32_t side = 0; side < 3; ++side) {
      const auto [x, y, z] = positions[triangle[side]];
      text += fmt::format("   vertex {} {} {}\n", x, y, z);
    }
    text += "  endloop\n endfacet\n";
  }
  return text + "endsolid soup\n";
}

std::string Soup::glb() const {
  std::string data;
  for (const Triangle triangle : triangles) append_binary(data, triangle);
  for (const Triangle triangle : triangles) {
    for (uint32_t side = 0; side < 3; ++side) add_floats(data, positions[triangle[side]]);
  }
  const size_t vertex_offset = data.size();
  for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
    add_floats(data, positions[vertex]);
    append_binary(data, std::array<std::uint8_t, 8>{static_cast<std::uint8_t>(vertex), 200, 0, 0, 3,
                                                    static_cast<std::uint8_t>(vertex), 90});
  }
  const std::string json = fmt::format(
      R"({{"asset":{{"version":"2.0"}},"buffers":[{{"byteLength":{0}}}],"scenes":[{{"nodes":[0,1,2]}}],
"nodes":[{{"mesh":0}},{{"mesh":1,"translation":[0,9,0]}},{{"mesh":0,"scale":[-1,2,1],"rotation":[0,0.6,0,0.8]}}],
"meshes":[{{"primitives":[{{"attributes":{{"POSITION":2,"TEXCOORD_0":3,"NORMAL":4}},"indices":0}}]}},
{{"primitives":[{{"attributes":{{"POSITION":1}}}}]}}],
"bufferViews":[{{"buffer":0,"byteLength":{1}}},{{"buffer":0,"byteOffset":{1},"byteLength":{2},"byteStride":20}}],
"accessors":[{{"bufferView":0,"componentType":5125,"count":{3},"type":"SCALAR"}},
{{"bufferView":0,"byteOffset":{4},"componentType":5126,"count":{3},"type":"VEC3"}},
{{"bufferView":1,"componentType":5126,"count":{5},"type":"VEC3"}},
{{"bufferView":1,"byteOffset":12,"componentType":5121,"normalized":true,"count":{5},"type":"VEC2"}},
{{"bufferView":1,"byteOffset":16,"componentType":5120,"normalized":true,"count":{5},"type":"VEC3"}}]}})",
      data.size(), vertex_offset, data.size() - vertex_offset, 3 * triangles.size(), 12 * triangles.size(),
      positions.size());
  std::string bytes = "glTF";
  append_binary(bytes, std::array<uint32_t, 3>{2, static_cast<uint32_t>(28 + json.size() + data.size()),
                                               static_cast<uint32_t>(json.size())});
  append_binary(bytes += "JSON" + json, static_cast<uint32_t>(data.size()));
  return bytes.append("BIN").append(1, '\0') + data;
}

Soup Soup::renumbered(Random& random) const {
  std::vector<uint32_t> numbers(positions.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::shuffle(numbers, random);
  Soup copy = *this;
  for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
    copy.positions[numbers[vertex]] = positions[vertex];
  }
  for (Triangle& triangle : copy.triangles) {
    const auto first = static_cast<uint32_t>(below(random, 3));
    triangle = {numbers[triangle[first]], numbers[triangle[(first + 1) % 3]],
                numbers[triangle[(first + 2) % 3]]};
  }
  std::ranges::shuffle(copy.triangles, random);
  return copy;
}

void Soup::append(const Soup& other) {
  const auto base = static_cast<uint32_t>(positions.size());
  positions.insert(positions.end(), other.positions.begin(), other.positions.end());
  for (const auto [a, b, c] : other.triangles) triangles.push_back({base + a, base + b, base + c});
}

Soup box(Vec3 size) {
  Soup soup;
  for (int corner = 0; corner < 8; ++corner) {
    soup.positions.push_back({size.x * (corner & 1), size.y * (corner >> 1 & 1), size.z * (corner >> 2)});
  }
  for (const auto [a, b, c, d] : {std::array<uint32_t, 4>{0, 2, 3, 1},
                                  {4, 5, 7, 6},
                                  {0, 1, 5, 4},
                                  {2, 6, 7, 3},
                                  {0, 4, 6, 2},
                                  {1, 3, 7, 5}}) {
    soup.triangles.insert(soup.triangles.end(), {{a, b, c}, {a, c, d}});
  }
  return soup;
}

Soup torus(size_t around, size_t across) {
  const HostMesh mesh = Torus{around, across}.mesh();
  return {{mesh.positions.begin(), mesh.positions.end()}, {mesh.triangles.begin(), mesh.triangles.end()}};
}

Soup moebius_strip(uint32_t segments) {
  Soup soup;
  for (uint32_t segment = 0; segment < segments; ++segment) {
    const double angle = 2 * kPi * segment / segments;
    for (const double side : {-0.2, 0.2}) {
      const double radius = 1 + side * cos(angle / 2);
      soup.positions.push_back({radius * cos(angle), radius * sin(angle), side * sin(angle / 2)});
    }
    const uint32_t own = 2 * segment;
    const bool is_last = segment + 1 == segments;
    const uint32_t low = is_last ? 1 : own + 2;
    const uint32_t high = is_last ? 0 : own + 3;
    soup.triangles.insert(soup.triangles.end(), {{own, low, high}, {own, high, own + 1}});
  }
  return soup;
}

Soup strip(size_t triangles) {
  Soup soup;
  for (uint32_t vertex = 0; vertex < triangles + 2; ++vertex) {
    soup.positions.push_back({0.1 * vertex, vertex % 2 * 0.7, sin(vertex) / 9});
  }
  for (uint32_t first = 0; first < triangles; ++first) {
    soup.triangles.push_back({first, first + 1 + first % 2, first + 2 - first % 2});
  }
  return soup;
}

Soup random_soup(Random& random) {
  Soup soup;
  const auto any_vertex = [&] { return static_cast<uint32_t>(below(random, soup.positions.size())); };
  if (below(random, 2) == 0) {
    const auto step = [&] { return static_cast<double>(below(random, 4)); };
    for (size_t left = 3 + below(random, 30); left > 0; --left) {
      soup.positions.push_back({step(), step(), step()});
    }
    for (size_t left = 1 + below(random, 120); left > 0; --left) {
      soup.triangles.push_back({any_vertex(), any_vertex(), any_vertex()});
    }
    return soup;
  }
  soup = torus(3 + below(random, 25), 3 + below(random, 25)).moved([&](Vec3 p) {
    return p + Vec3{between(random, 0, 0.05), 0, between(random, 0, 0.05)};
  });
  if (below(random, 3) == 0) soup.append(box({1, 2, 3}));
  for (size_t left = below(random, 6); left > 0; --left) {
    Triangle& victim = soup.triangles[below(random, soup.triangles.size())];
    switch (below(random, 4)) {
      case 0:
        std::swap(victim.a, victim.b);
        break;
      case 1:
        victim.c = any_vertex();
        break;
      case 2:
        soup.triangles.push_back({victim.b, victim.a, victim.c});
        break;
      default:
        victim = soup.triangles.back();
        soup.triangles.pop_back();
    }
  }
  return soup.renumbered(random);
}

Soup disc(uint32_t corners, uint32_t first) {
  Soup soup;
  for (uint32_t corner = 0; corner < corners; ++corner) {
    soup.positions.push_back({cos(2 * kPi * corner / corners), sin(2 * kPi * corner / corners), 0});
    if (corner >= 2) {
      soup.triangles.push_back({first, (first + corner - 1) % corners, (first + corner) % corners});
    }
  }
  return soup;
}

Soup striped_square(uint32_t strips, bool along_x) {
  Soup soup;
  for (uint32_t line = 0; line <= strips; ++line) {
    const double place = static_cast<double>(line) / strips;
    for (const double end : {0, 1}) {
      soup.positions.push_back(along_x ? Vec3{end, place, 0} : Vec3{place, end, 0});
    }
    if (line == strips) break;
    soup.triangles.insert(soup.triangles.end(),
                          {{2 * line, 2 * line + 2, 2 * line + 3}, {2 * line, 2 * line + 3, 2 * line + 1}});
  }
  return soup;
}

Soup cylinder(uint32_t segments, double phase) {
  Soup soup{{{0, 0, 0}, {0, 0, 2}}};
  for (uint32_t segment = 0; segment < segments; ++segment) {
    const double angle = 2 * kPi * (segment + phase) / segments;
    soup.positions.insert(soup.positions.end(), {{cos(angle), sin(angle), 0}, {cos(angle), sin(angle), 2}});
    const uint32_t own = 2 + 2 * segment;
    const uint32_t next = 2 + 2 * ((segment + 1) % segments);
    soup.triangles.insert(
        soup.triangles.end(),
        {{own, next, next + 1}, {own, next + 1, own + 1}, {0, next, own}, {1, own + 1, next + 1}});
  }
  return soup;
}

Soup tilted(const Soup& soup) {
  const Transform tilt = Transform::from({}, {0.3, -0.5, 0.2}, 0.7, {1, 1, 1});
  return soup.moved([&](Vec3 p) { return tilt.point(p); });
}

std::map<std::string, Soup> awkward_meshes(uint32_t triangles) {
  Soup hub{{{0, 0, 1}}};
  Soup book{{{0, 0, 0}, {0, 0, 1}}};
  Soup islands;
  for (uint32_t index = 0; index < triangles; ++index) {
    const Vec3 rim{cos(2 * kPi * index / triangles), sin(2 * kPi * index / triangles), 0};
    hub.positions.push_back(rim);
    hub.triangles.push_back({0, 1 + index, 1 + (index + 1) % triangles});
    book.positions.push_back(rim);
    book.triangles.push_back({0, 1, 2 + index});
    islands.append({{rim, rim * 2, rim + Vec3{0, 0, 1}}, {{0, 1, 2}}});
  }
  Random random(7);
  return {{"hub", hub},
          {"book", book},
          {"islands", islands},
          {"strip", strip(triangles)},
          {"point", islands.moved([](Vec3) { return Vec3{1, 2, 3}; })},
          {"shuffled", torus(triangles / 20, 10).renumbered(random)}};
}

}  // namespace meshgauge::testing
