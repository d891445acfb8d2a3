#include "algorithms/solid/remesh/cube_cases.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <vector>

namespace meshgauge {
namespace {

uint8_t edge_between(unsigned one, unsigned other) {
  return static_cast<uint8_t>(8 * std::countr_zero(one ^ other) + (one & other));
}

// Counter-clockwise, as seen from outside.
std::array<unsigned, 4> corners_of_face(unsigned face) {
  const unsigned axis = face / 2;
  const unsigned base = (face % 2) << axis;
  const unsigned u = 1U << (axis + 1) % 3;
  const unsigned v = 1U << (axis + 2) % 3;
  if (face % 2 == 1) return {base, base | u, base | u | v, base | v};
  return {base, base | v, base | u | v, base | u};
}

// A stretch of a loop, from one edge across a face.
struct Step {
  uint8_t from, to;
  unsigned face;
};

// Each cuts off a run of solid corners.
std::map<uint8_t, Step> steps_around(unsigned solid) {
  std::map<uint8_t, Step> steps;
  for (unsigned face = 0; face < 6; ++face) {
    const std::array<unsigned, 4> corners = corners_of_face(face);
    const auto is_solid = [&](unsigned place) { return (solid >> corners[place % 4] & 1) != 0; };
    const auto edge_after = [&](unsigned place) {
      return edge_between(corners[place % 4], corners[(place + 1) % 4]);
    };
    for (unsigned before = 0; before < 4; ++before) {
      if (is_solid(before) || !is_solid(before + 1)) continue;
      unsigned last = before + 1;
      while (is_solid(last + 1)) ++last;
      steps[edge_after(before)] = {edge_after(before), edge_after(last), face};
    }
  }
  return steps;
}

void add_fan(std::vector<Step> loop, CubeCase& result) {
  const auto is_passed_once = [&](const Step& step) {
    return std::ranges::count(loop, step.face, &Step::face) == 1;
  };
  while (!is_passed_once(loop.front()) || !is_passed_once(loop.back()))
    std::ranges::rotate(loop, loop.begin() + 1);
  for (size_t step = 1; step + 1 < loop.size(); ++step) {
    std::ranges::copy(std::array{loop[0].from, loop[step].from, loop[step].to},
                      result.edges + size_t{3} * result.triangles++);
  }
}

CubeCase case_of(unsigned solid) {
  CubeCase result{};
  for (std::map<uint8_t, Step> steps = steps_around(solid); !steps.empty();) {
    std::vector<Step> loop;
    for (auto next = steps.begin(); next != steps.end(); next = steps.find(loop.back().to)) {
      loop.push_back(steps.extract(next).mapped());
    }
    add_fan(std::move(loop), result);
  }
  return result;
}

}  // namespace

std::span<const CubeCase> cube_cases() {
  static const auto cases = [] {
    std::array<CubeCase, 256> all{};
    for (unsigned solid = 0; solid < all.size(); ++solid) all[solid] = case_of(solid);
    return all;
  }();
  return cases;
}

}  // namespace meshgauge
