// What `render --views` asks for, and gets: perspective pictures with known cameras, and maps of what they
// show.
#pragma once

#include <algorithm>
#include <functional>

#include "algorithms/points/request.h"
#include "algorithms/render/picture.h"

namespace meshgauge {

// In the output's coordinates, so after any normalising.
struct PinholeCamera {
  Axes axes;  // To the right, up, and against the direction of view.
  Vec3 eye;
  Vec2 focal;   // In pixels.
  Vec2 center;  // Where its axis meets the picture, in pixels from the top left corner.

  // In its own axes, for a place in pixels. It reaches a depth of 1.
  MG_HD Vec3 ray_through(Vec2 place) const {
    return {(place.x - center.x) / focal.x, (center.y - place.y) / focal.y, -1};
  }
};

enum class ViewMap : uint8_t { kDepth, kNormal, kMask };
inline constexpr auto kViewMapNames = std::to_array<std::string_view>({"depth", "normal", "mask"});

struct ViewsRequest {
  static constexpr uint32_t kMaxViews = 100'000;

  uint32_t width = 512;
  uint32_t height = 512;
  uint32_t count = 0;
  double fov_degrees = 40;             // From left to right.
  std::vector<PinholeCamera> cameras;  // `count` of them, or none for views from all round.
  std::vector<ViewMap> maps;
  Background background{.is_transparent = true};
  std::optional<UpAxis> up;
  std::optional<Normalizing> normalizing;

  bool has(ViewMap map) const { return std::ranges::count(maps, map) > 0; }
  size_t pixels() const { return size_t{width} * height; }

  // Roughly, for the choice of a back end. See PictureRequest.
  uint64_t size_in_points() const { return count * pixels() / 8; }
  double seconds_of_one_core() const { return 1e-7 * static_cast<double>(count * pixels()); }
};

// Each goes row by row from the top. A map that wasn't asked for is empty.
struct View {
  std::span<const Texel> colour;
  std::span<const float> depth;  // 0 for the background.
  std::span<const Rgb> normal;   // Black for the background.
  std::span<const uint8_t> mask;
};

// Takes the views as they are finished, in any order and on several threads at once. It gets them again if
// another back end takes over.
using ViewSink = std::function<void(size_t number, const View& view)>;

struct ViewsResult {
  std::vector<PinholeCamera> cameras;
  UpAxis up = UpAxis::kZ;
  std::optional<PointResult::Transform> transform;
  Warnings warnings;
};

// Upright cameras that are spread evenly over a sphere, and each see all of the ball.
std::vector<PinholeCamera> cameras_around(Vec3 center, double radius, UpAxis up, const ViewsRequest& request);

}  // namespace meshgauge
