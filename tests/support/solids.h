// Bodies whose solid is known, and the independent sums that give it.
#pragma once

#include "tests/support/meshes.h"
#include "tests/support/reports.h"

namespace meshgauge::testing {

Asked with_only(std::initializer_list<std::string_view> sections, const ShapeOptions& options = {});

// One section of a report on the CPU.
Json section_of(const Soup& soup, std::string_view section, const ShapeOptions& options = {});

Vec3 vector_in(const Json& list);

// Convex, of radius 1, with 8 * 4^level triangles.
Soup sphere(int level);

// The same surface, with each triangle in four.
Soup subdivided(const Soup& soup);

Soup inside_out(Soup soup);
Soup shifted(const Soup& soup, Vec3 by);
Soup scaled(const Soup& soup, double by);
Soup turned(const Soup& soup, Random& random);
Soup joined(const std::vector<Soup>& soups);

// Two to four turned boxes or spheres, most of which overlap.
std::vector<Soup> convex_bodies(Random& random);

struct Weighed {
  double volume = 0;
  Vec3 centroid{};
};

// By inclusion and exclusion. The bodies are convex, and no two faces lie in one plane.
Weighed union_of(const std::vector<Soup>& bodies);

// Where the winding number is at least 1/2, if all of that is seen from the origin and lies within 2 of it.
double volume_by_solid_angles(const Soup& soup);

// Triangles among few points, which a rounded turn has taken a few units in the last place off a small grid.
Soup nearly_degenerate_soup(Random& random);

// No two share a vertex, and all hold the origin.
Soup triangles_through_a_point(uint32_t count);

}  // namespace meshgauge::testing
