// The words and the scales of legends.
#pragma once

#include "algorithms/render/picture.h"
#include "mesh/mesh.h"

namespace meshgauge {

// Such as "60 x 40 x 32 mm".
std::string size_caption(Vec3 size, std::optional<double> metres_in_unit);

// Empty if it isn't known.
std::string unit_caption(std::optional<double> metres_in_unit);

// The least number from `value` on that has a round half.
double round_end_for(double value);

Legend legend_of_defects(const std::vector<Marks>& marks);
Legend legend_of_overhang(double limit_degrees, UpAxis up);
Legend legend_of_normals();

// Without `names`, the parts are the connected pieces.
Legend legend_of_parts(uint64_t count, const std::vector<std::string>& names);

}  // namespace meshgauge
