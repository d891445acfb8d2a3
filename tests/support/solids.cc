#include "tests/support/solids.h"

#include <bit>

namespace meshgauge::testing {
namespace {

using Polygon = std::vector<Vec3>;

Vec3 any_point(Random& random, double low, double high) {
  return {between(random, low, high), between(random, low, high), between(random, low, high)};
}

Polygon part_behind(const Polygon& polygon, const Facet& plane) {
  const auto height = [&](Vec3 point) { return dot(plane.scaled_normal(), point - plane.a); };
  Polygon kept;
  for (size_t corner = 0; corner < polygon.size(); ++corner) {
    const Vec3 from = polygon[corner];
    const Vec3 to = polygon[(corner + 1) % polygon.size()];
    if (height(from) <= 0) kept.push_back(from);
    if ((height(from) <= 0) != (height(to) <= 0)) {
      kept.push_back(from + (to - from) * (height(from) / (height(from) - height(to))));
    }
  }
  return kept;
}

// What is left of a face of body `own`, within the other chosen bodies.
Polygon part_within(Polygon face, const std::vector<Soup>& bodies, uint32_t chosen, size_t own) {
  for (size_t other = 0; other < bodies.size(); ++other) {
    if (other == own || (chosen >> other & 1) == 0) continue;
    for (size_t plane = 0; plane < bodies[other].triangles.size() && !face.empty(); ++plane) {
      face = part_behind(face, bodies[other].facet(plane));
    }
  }
  return face;
}

// Van Oosterom and Strackee's formula.
double winding_number(const Soup& soup, Vec3 point) {
  double angle = 0;
  for (const Triangle triangle : soup.triangles) {
    const Vec3 a = normalized(soup.positions[triangle.a] - point);
    const Vec3 b = normalized(soup.positions[triangle.b] - point);
    const Vec3 c = normalized(soup.positions[triangle.c] - point);
    angle += 2 * std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
  }
  return angle / (4 * kPi);
}

}  // namespace

Asked with_only(std::initializer_list<std::string_view> sections, const ShapeOptions& options) {
  Asked asked{{.sections = Sections::none(), .shape = options}};
  for (const std::string_view name : sections) asked.request.sections.add(name);
  return asked;
}

Json section_of(const Soup& soup, std::string_view section, const ShapeOptions& options) {
  return cpu_record(soup.obj(), with_only({section}, options)).at(section);
}

Vec3 vector_in(const Json& list) { return {list.at(0), list.at(1), list.at(2)}; }

Soup sphere(int level) {
  Soup soup{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
            {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4}, {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}}};
  for (; level > 0; --level) soup = subdivided(soup).moved([](Vec3 point) { return normalized(point); });
  return soup;
}

Soup subdivided(const Soup& soup) {
  Soup finer{soup.positions};
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> middles;
  const auto middle = [&](uint32_t one, uint32_t other) {
    const auto [found, is_new] = middles.try_emplace(std::minmax(one, other), finer.positions.size());
    if (is_new) finer.positions.push_back((soup.positions[one] + soup.positions[other]) / 2);
    return found->second;
  };
  for (const auto [a, b, c] : soup.triangles) {
    const auto [ab, bc, ca] = Triangle{middle(a, b), middle(b, c), middle(c, a)};
    finer.triangles.insert(finer.triangles.end(), {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
  }
  return finer;
}

Soup inside_out(Soup soup) {
  for (Triangle& triangle : soup.triangles) std::swap(triangle.b, triangle.c);
  return soup;
}

Soup shifted(const Soup& soup, Vec3 by) {
  return soup.moved([=](Vec3 point) { return point + by; });
}

Soup scaled(const Soup& soup, double by) {
  return soup.moved([=](Vec3 point) { return point * by; });
}

Soup turned(const Soup& soup, Random& random) {
  const Vec3 x = normalized(any_point(random, -1, 1));
  const Vec3 y = normalized(cross(x, any_point(random, -1, 1)));
  return soup.moved([=](Vec3 point) { return x * point.x + y * point.y + cross(x, y) * point.z; });
}

Soup joined(const std::vector<Soup>& soups) {
  Soup all;
  for (const Soup& soup : soups) all.append(soup);
  return all;
}

std::vector<Soup> convex_bodies(Random& random) {
  const bool are_round = below(random, 2) == 0;
  std::vector<Soup> bodies(2 + below(random, 3));
  for (Soup& body : bodies) {
    const Vec3 size = any_point(random, 0.1, 2);
    body = turned(are_round ? scaled(sphere(2), size.x / 2) : shifted(box(size), size / -2), random);
    body = shifted(body, any_point(random, 0, 1));
  }
  return bodies;
}

Weighed union_of(const std::vector<Soup>& bodies) {
  Weighed sum;
  for (uint32_t chosen = 1; chosen < 1U << bodies.size(); ++chosen) {
    const double sign = std::popcount(chosen) % 2 == 1 ? 1 : -1;
    for (size_t own = 0; own < bodies.size(); ++own) {
      for (size_t triangle = 0; (chosen >> own & 1) != 0 && triangle < bodies[own].triangles.size();
           ++triangle) {
        const auto [a, b, c] = bodies[own].facet(triangle);
        const Polygon face = part_within({a, b, c}, bodies, chosen, own);
        for (size_t corner = 2; corner < face.size(); ++corner) {
          const double volume = sign * dot(face[0], cross(face[corner - 1], face[corner])) / 6;
          sum.volume += volume;
          sum.centroid = sum.centroid + (face[0] + face[corner - 1] + face[corner]) * (volume / 4);
        }
      }
    }
  }
  return {sum.volume, sum.centroid / sum.volume};
}

double volume_by_solid_angles(const Soup& soup) {
  constexpr int kDirections = 1500;
  const double golden_angle = kPi * (3 - sqrt(5.0));
  double cubes = 0;
  for (int number = 0; number < kDirections; ++number) {
    const double z = 1 - (2 * number + 1.0) / kDirections;
    const Vec3 direction{sqrt(1 - z * z) * cos(number * golden_angle),
                         sqrt(1 - z * z) * sin(number * golden_angle), z};
    double radius = 1;
    for (int halving = 1; halving <= 12; ++halving) {
      radius += std::ldexp(winding_number(soup, direction * radius) >= 0.5 ? 1 : -1, -halving);
    }
    cubes += radius * radius * radius;
  }
  return 4 * kPi / 3 * cubes / kDirections;
}

Soup nearly_degenerate_soup(Random& random) {
  Soup soup;
  const auto step = [&] { return static_cast<double>(below(random, 4)); };
  for (int left = 25; left > 0; --left) soup.positions.push_back({step(), step(), step() / 3});
  const auto any_vertex = [&] { return static_cast<uint32_t>(below(random, soup.positions.size())); };
  for (int left = 60; left > 0; --left) soup.triangles.push_back({any_vertex(), any_vertex(), any_vertex()});
  return turned(soup, random);
}

Soup triangles_through_a_point(uint32_t count) {
  Random random(1);
  Soup soup;
  for (; count > 0; --count) soup.append(turned({{{2, 0, 0}, {-1, 1, 0}, {-1, -1, 0}}, {{0, 1, 2}}}, random));
  return soup;
}

}  // namespace meshgauge::testing
