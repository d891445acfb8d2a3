// What `repair --unite` makes of closed meshes in memory.
#pragma once

#include <set>

#include "app/backends/tasks/unite.h"
#include "tests/support/remeshing.h"

namespace meshgauge::testing {

struct UnitedSoup : UnionFacts {
  Soup soup;

  bool operator==(const UnitedSoup& other) const {
    return soup.positions == other.soup.positions && soup.triangles == other.soup.triangles;
  }
};

inline UnitedSoup unite_on(Backend& backend, const Soup& soup, const UnionOptions& options = {.threads = 2}) {
  Timeline timeline;
  const auto surface = backend.load(input_of(soup.obj()), {}, needs::kAllThatIsWritten, timeline);
  HostMesh mesh = surface->download(timeline);
  const United united = surface->run(UniteTask{mesh, options}, timeline);
  return {united, soup_of(united.mesh)};
}

// Boxes with corners on a small grid, where nearly every contact is degenerate. `cells` gets those they fill.
inline Soup boxes_on_a_grid(Random& random, std::set<std::array<int, 3>>& cells) {
  Soup soup;
  for (size_t left = 2 + below(random, 9); left > 0; --left) {
    const auto any = [&](size_t first, size_t count) {
      const auto draw = [&] { return static_cast<double>(first + below(random, count)); };
      return Vec3{draw(), draw(), draw()};
    };
    const Vec3 corner = any(0, 4);
    const Vec3 size = any(1, 3);
    soup.append(shifted(box(size), corner));
    for (int cell = 0; cell < 27; ++cell) {
      const std::array offset{cell % 3, cell / 3 % 3, cell / 9};
      const auto along = [&](int axis) { return static_cast<int>(corner[axis]) + offset.at(axis); };
      if (offset[0] < size.x && offset[1] < size.y && offset[2] < size.z)
        cells.insert({along(0), along(1), along(2)});
    }
  }
  return soup;
}

inline void expect_same_uniting(Backend& backend, uint32_t size) {
  Random random(1);
  std::set<std::array<int, 3>> cells;
  const Soup boxes = boxes_on_a_grid(random, cells);
  const Soup ring = torus(size, size / 2);
  for (const Soup& soup : {boxes, turned(boxes, random), joined({ring, shifted(ring, {0.1, 0.05, 0.02})})})
    EXPECT_TRUE(unite_on(backend, soup, {true, 0, 1}) == unite_on(*make_cpu_backend(3), soup, {true, 0, 3}));
}

}  // namespace meshgauge::testing
