// The points at which remeshing asks what is solid. They have a bit each, in words that run along z.
#pragma once

#include "core/error.h"
#include "core/geometry/box.h"

namespace meshgauge {

struct LatticePoint {
  uint32_t x, y, z;

  MG_HD LatticePoint next_along(int axis) const {
    return {x + (axis == 0 ? 1 : 0), y + (axis == 1 ? 1 : 0), z + (axis == 2 ? 1 : 0)};
  }
};

struct Lattice {
  static constexpr uint32_t kWordBits = 64;

  Vec3 origin;
  double cell;
  LatticePoint size;

  // Its outermost points lie outside the box. The box's sides fall about midway between two layers, but not
  // quite, so that no face of a symmetric part lies in one.
  static Lattice around(const Box& box, uint32_t cells) {
    const double cell = max_component(box.size()) / cells;
    const auto points = [&](double side) { return static_cast<uint32_t>(ceil(side / cell - 1e-6)) + 2; };
    const LatticePoint size{points(box.size().x), points(box.size().y), points(box.size().z)};
    const Vec3 half = Vec3{size.x - 1.0, size.y - 1.0, size.z - 1.0} / 2;
    return {box.center() - (half + Vec3{0.0137, 0.0219, 0.0171}) * cell, cell, size};
  }

  MG_HD Vec3 position(LatticePoint point) const {
    return origin + Vec3{1.0 * point.x, 1.0 * point.y, 1.0 * point.z} * cell;
  }

  MG_HD size_t columns() const { return size_t{size.x} * size.y; }
  MG_HD uint32_t words_in_column() const { return (size.z + kWordBits - 1) / kWordBits; }
  MG_HD size_t words() const { return columns() * words_in_column(); }

  MG_HD size_t word_of(LatticePoint point) const {
    return (size_t{point.x} * size.y + point.y) * words_in_column() + point.z / kWordBits;
  }
  MG_HD LatticePoint foot_of(size_t column) const {
    return {static_cast<uint32_t>(column / size.y), static_cast<uint32_t>(column % size.y), 0};
  }
  MG_HD LatticePoint first_of(size_t word) const {
    const LatticePoint foot = foot_of(word / words_in_column());
    return {foot.x, foot.y, static_cast<uint32_t>(word % words_in_column()) * kWordBits};
  }

  MG_HD bool is_outermost_column(LatticePoint point) const {
    return point.x == 0 || point.y == 0 || point.x + 1 == size.x || point.y + 1 == size.y;
  }
};

MG_HD uint64_t bit_of(uint32_t z) { return uint64_t{1} << z % Lattice::kWordBits; }

MG_HD Vec3 unit_along(int axis) {
  return {axis == 0 ? 1.0 : 0.0, axis == 1 ? 1.0 : 0.0, axis == 2 ? 1.0 : 0.0};
}

}  // namespace meshgauge
