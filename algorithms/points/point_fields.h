// Writes what is known about each point into the arrays of the result.
#pragma once

#include "algorithms/points/locate.h"
#include "algorithms/points/output_space.h"
#include "mesh/surface/sampling.h"
#include "mesh/surface_colours.h"

namespace meshgauge {

// Where a field goes in each row. Null for one that isn't wanted.
struct FieldCells {
  char* first = nullptr;
  uint32_t row_bytes = 0;
  NumberType type = NumberType::kFloat64;

  MG_HD bool is_wanted() const { return first != nullptr; }

  MG_HD void put(size_t row, double value, int column = 0) const {
    char* cells = first + row * row_bytes;
    switch (type) {
      case NumberType::kFloat64:
        reinterpret_cast<double*>(cells)[column] = value;
        return;
      case NumberType::kFloat32:
        reinterpret_cast<float*>(cells)[column] = static_cast<float>(value);
        return;
      case NumberType::kInt32:
        reinterpret_cast<int32_t*>(cells)[column] = static_cast<int32_t>(value);
        return;
      case NumberType::kBool:
        cells[column] = value != 0 ? 1 : 0;
    }
  }

  MG_HD void put(size_t row, Vec3 value) const {
    for (int axis = 0; axis < 3; ++axis) put(row, value[axis], axis);
  }
};

struct WritePointFields {
  using enum PointField;
  static constexpr const char* kName = "write_point_fields";
  static constexpr size_t kFields = kPointFieldNames.size();
  PointList list;
  FramedMesh surface;
  double stretch;  // Of the sampled area or length, by normalising.
  ColourView colours;
  const Sample* samples;  // For points on the surface, in place of `nearness`.
  const NearestHit* nearness;
  const NearestHit* to_boundary;
  const Containment* sides;
  const uint8_t* touched_cells;
  FieldCells cells[kFields];

  MG_HD bool wants(PointField field) const { return cells[static_cast<size_t>(field)].is_wanted(); }

  template <class Value>
  MG_HD void put(PointField field, size_t row, Value value) const {
    if (wants(field)) cells[static_cast<size_t>(field)].put(row, value);
  }

  MG_HD NearestHit nearness_of(size_t row) const {
    if (samples != nullptr) return {0, static_cast<uint32_t>(samples[row].triangle)};
    return nearness != nullptr ? nearness[row] : NearestHit{0, kNone};
  }

  MG_HD void operator()(size_t row) const {
    put(kPoints, row, list.points[row]);
    if (samples != nullptr) {
      put(kNormals, row, samples[row].normal);
      put(kPdf, row, samples[row].pdf / stretch);
    }
    const NearestHit near = nearness_of(row);
    const double distance = near.distance / list.to_trees.scale;
    const bool is_inside = samples != nullptr || (sides != nullptr && sides[row].is_inside != 0);
    put(kDistance, row, distance);
    if (wants(kSdf)) {
      const double magnitude = samples != nullptr ? 0 : to_boundary[row].distance / list.to_trees.scale;
      put(kSdf, row, is_inside ? without_negative_zero(-magnitude) : magnitude);
    }
    put(kInside, row, is_inside ? 1.0 : 0.0);
    put(kTriangle, row, 1.0 * near.triangle);
    if (wants(kSurface)) put(kSurface, row, 1.0 * touched_cells[row]);
    if (wants(kWinding)) put(kWinding, row, without_negative_zero(sides[row].winding));
    if (!wants(kClosest) && !wants(kColor)) return;
    const Facet facet = surface.facet(near.triangle);
    const Vec3 closest = samples != nullptr ? list[row] : PreparedTriangle(facet).nearest_to(list[row]);
    put(kClosest, row, near.distance == 0 ? list.points[row] : list.to_trees.original(closest));
    if (wants(kColor)) put(kColor, row, colours.at(near.triangle, barycentrics_of(facet, closest)));
  }
};

struct FindInvalidPoint {
  using Total = FirstFault;
  static constexpr const char* kName = "check_points";
  const Vec3* points;
  double largest;

  MG_HD void operator()(size_t row, FirstFault& fault) const {
    const Vec3 size = abs_components(points[row]);
    const bool is_in_range = size.x <= largest && size.y <= largest && size.z <= largest;  // NaN isn't.
    if (!is_in_range) fault.merge({row});
  }
};

}  // namespace meshgauge
