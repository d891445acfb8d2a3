#include "cli/diff_picture.h"

#include <fmt/format.h>

#include "algorithms/measure/sections/bounds.h"
#include "app/backends/tasks/render.h"

namespace meshgauge::cli {
namespace {

Box box_of(const Report& report) {
  const BoundsSection& bounds = *report.find<BoundsSection>();
  return bounds.surface_box.empty() ? bounds.box : bounds.surface_box;
}

}  // namespace

Picture draw_comparison(SurfaceHandle& a, SurfaceHandle& b, const Comparison& result, PictureRequest request,
                        Timeline& timeline) {
  if (result.b_turn) request.up = result.b_turn->to;
  Box frame = box_of(result.a);
  frame.merge(box_of(result.b));
  // Differences within the accuracy stay pale.
  const double largest = std::max(result.lower(), result.accuracy);
  const Vec3 worst = result.lower() == 0 ? frame.center() : result.farther().at;
  const auto draw = [&](SurfaceHandle& from, SurfaceHandle& to, std::string_view title,
                        const OneWayDistance& way) {
    request.show = RenderMode::kDistance;
    request.deviation = {fmt::format("{}: up to {:.3g}", title, way.lower), frame, largest, worst,
                         only_if(way.lower > 0, way.at)};
    return from.run(RenderTask{request, &to}, timeline);
  };
  if (result.is_one_way) return draw(a, b, "A, by distance from B", result.a_to_b);
  const uint32_t width = request.width;
  request.width = width / 2;
  const Picture left = draw(a, b, "A, by distance from B", result.a_to_b);
  request.width = width - left.width;
  request.up = left.up;
  return side_by_side(left, draw(b, a, "B, by distance from A", result.b_to_a));
}

}  // namespace meshgauge::cli
