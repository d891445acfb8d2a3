#include "algorithms/render/layout.h"

#include "algorithms/render/palette.h"

namespace meshgauge {
namespace {

// A little off the true isometric view, where the edges of a cube would hide each other. `sides` has the
// signs.
Axes corner_view(const Axes& front, Vec3 sides) {
  const Vec3 toward =
      normalized(front.combined({copysign(0.52, sides.x), copysign(0.48, sides.y), copysign(0.72, sides.z)}));
  const Vec3 right = normalized(cross(front.y, toward));
  return {right, cross(toward, right), toward};
}

Axes axes_of(ViewName view, const Axes& front) {
  const auto [right, up, toward] = front;
  switch (view) {
    case ViewName::kFront:
      return front;
    case ViewName::kBack:
      return {right * -1, up, toward * -1};
    case ViewName::kLeft:
      return {toward, up, right * -1};
    case ViewName::kRight:
      return {toward * -1, up, right};
    case ViewName::kTop:
      return {right, toward * -1, up};
    case ViewName::kBottom:
      return {right, toward, up * -1};
    case ViewName::kUnderside:
      return corner_view(front, {-1, -1, -1});
    default:
      return corner_view(front, {1, 1, 1});
  }
}

}  // namespace

Axes front_view(UpAxis up) {
  const Vec3 upward = direction_of(up);
  const Vec3 right = upward.x == 0 ? Vec3{1, 0, 0} : Vec3{0, 1, 0};
  return {right, upward, cross(right, upward)};
}

PictureLayout::PictureLayout(const PictureRequest& request, UpAxis up)
    : text_size(greater(6.0, round(lesser(request.width / 88.0, request.height / 60.0)))),
      ink(palette::ink_on(request.background.value_or(Background()).colour)) {
  if (request.deviation) text_size = greater(6.0, round(request.height / 60.0));
  const bool has_key = request.show != RenderMode::kShaded;
  const bool has_room = lesser(request.width, request.height) >= (has_key ? 200 : 300);
  const auto strip = static_cast<uint32_t>(has_room ? text_size * (has_key ? 6.4 : 2.6) : 0);
  const Rectangle whole{0, 0, request.width, request.height - strip};
  legend = {0, whole.height, request.width, strip};

  using enum ViewName;
  const Axes front = front_view(up);
  const ViewName view = request.view.value_or(request.show == RenderMode::kOverhang ? kUnderside : kIso);
  if (const std::optional<Deviation>& deviation = request.deviation; deviation && !request.view) {
    // What lies in the middle is seen from the usual corner.
    const Vec3 lean = Vec3{1, 1, 1} * (0.02 * deviation->frame.diagonal());
    panels = {{whole, corner_view(front, front(deviation->seen_from - deviation->frame.center()) + lean)}};
  } else if (view != kSheet) {
    panels = {{whole, axes_of(view, front)}};
  } else {
    const uint32_t columns = whole.width >= whole.height ? 3 : 2;
    const uint32_t width = whole.width / columns;
    const uint32_t height = whole.height / (6 / columns);
    for (const ViewName each : {kIso, kFront, kRight, kUnderside, kTop, kBack}) {
      const auto number = static_cast<uint32_t>(panels.size());
      panels.push_back({{number % columns * width, number / columns * height, width, height},
                        axes_of(each, front),
                        has_room ? kViewNames.at(static_cast<size_t>(each)) : ""});
    }
  }
}

}  // namespace meshgauge
