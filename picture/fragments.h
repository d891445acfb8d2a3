// What each ray of a view meets. Cameras and places are in the coordinates of the surface's tree.
#pragma once

#include "exec/atomics.h"
#include "picture/picture.h"
#include "spatial/fitted/tree.h"
#include "spatial/framed_mesh.h"

namespace meshgauge {

struct Fragment {
  uint32_t triangle = kNone;  // Or a cloud's point. kNone for the background.
  float height = -FLT_MAX;    // Towards the viewer, in pixels.
  float normal[3]{};          // Right, down and towards the viewer, whose side it is on.
  uint32_t is_back = 0;

  static MG_HD Fragment of(uint32_t triangle, double height, Vec3 normal, bool is_back) {
    return {triangle,
            static_cast<float>(height),
            {static_cast<float>(normal.x), static_cast<float>(normal.y), static_cast<float>(normal.z)},
            is_back ? 1U : 0U};
  }

  MG_HD bool is_hit() const { return triangle != kNone; }

  // How far a step from it ends in front of its plane.
  MG_HD float rise_along(float x, float y, float z) const {
    return normal[0] * x + normal[1] * y + normal[2] * z;
  }

  // Whether a drawing would have a line between it and one that is (x, y) away: an outline, a step or a
  // crease.
  MG_HD bool is_parted_from(const Fragment& other, float x, float y) const {
    constexpr float kCosineOfCrease = 0.84F;
    if (triangle == other.triangle) return false;
    if (!is_hit() || !other.is_hit()) return true;
    if (rise_along(other.normal[0], other.normal[1], other.normal[2]) < kCosineOfCrease) return true;
    const float z = other.height - height;
    return lesser(fabsf(rise_along(x, y, z)), fabsf(other.rise_along(x, y, z))) > 0.9F;
  }
};

struct MeshScene {
  static constexpr bool kHasOutlines = true;
  FittedTree tree;
  Camera camera;

  MG_HD Fragment at(double x, double y) const {
    // Where a front and a back lie in one place, as on a two-sided sheet, the front is seen.
    constexpr double kPreference = 0x1p-22;
    const Vec3 toward = camera.axes.z;
    const Vec3 through = camera.unproject({x, y, 0});
    const Vec3 nearest = through - toward * dot(through, toward);
    if (squared_length(nearest) > 1) return {};
    const Ray ray{nearest + toward * 1.001, {camera.axes.x, camera.axes.y * -1, toward * -1}};
    const FittedTree::Entry* seen = nullptr;
    RayCrossing best;
    double least = kInfinity;
    double deepest = kInfinity;
    tree.for_each_crossing(ray, deepest, [&](const FittedTree::Entry& entry, RayCrossing crossing) {
      const double rank = crossing.depth + (crossing.sign > 0 ? kPreference : 0);
      if (rank > least || (rank == least && entry.triangle > seen->triangle)) return;
      seen = &entry;
      best = crossing;
      deepest = least = rank;
    });
    if (seen == nullptr) return {};
    const Vec3 normal = camera.axes(normalized(seen->facet.scaled_normal())) * (best.sign > 0 ? -1 : 1);
    return Fragment::of(seen->triangle, dot(ray.at(best.depth) - camera.center, toward) / camera.pixel,
                        {normal.x, -normal.y, normal.z}, best.sign > 0);
  }
};

// Each point is a small ball. They are the first corners of the surface's triangles.
struct CloudScene {
  static constexpr bool kHasOutlines = false;
  FramedMesh cloud;
  Camera camera;
  double radius;     // In pixels.
  uint32_t* fronts;  // By pixel: the point that is seen at its centre.

  MG_HD Vec3 place_of(size_t point) const {
    return camera.project(cloud.position(cloud.mesh.triangle(point).a));
  }

  MG_HD Fragment on_ball(uint32_t point, Vec3 place, double x, double y) const {
    const Vec2 offset{(x - place.x) / radius, (y - place.y) / radius};
    const double squared_bulge = 1 - offset.x * offset.x - offset.y * offset.y;
    if (squared_bulge < 0) return {};
    // Flatter than a ball, since a dense cloud would otherwise glitter.
    return Fragment::of(point, place.z + radius * sqrt(squared_bulge),
                        normalized({offset.x, offset.y, 1 + 4 / radius}), false);
  }

  MG_HD Fragment at(double x, double y) const {
    Fragment best;
    for (int around = 0; around < 9; ++around) {
      const auto column = static_cast<uint32_t>(static_cast<int>(x) + around % 3 - 1);
      const auto row = static_cast<uint32_t>(static_cast<int>(y) + around / 3 - 1);
      const uint32_t point =
          column < camera.width && row < camera.height ? fronts[size_t{row} * camera.width + column] : kNone;
      if (point == kNone) continue;
      const Fragment own = on_ball(point, place_of(point), x, y);
      if (own.height > best.height) best = own;
    }
    return best;
  }
};

// An item is a point. The first pass finds each pixel's least depth, and the second the first point with it.
struct SplatPoints {
  static constexpr const char* kName = "splat_points";
  CloudScene scene;
  uint32_t* depths;
  bool is_second_pass;

  MG_HD void operator()(size_t item) const {
    const auto point = static_cast<uint32_t>(item);
    const Vec3 place = scene.place_of(point);
    const auto within = [](double pixel, uint32_t end) {
      return static_cast<uint32_t>(lesser(greater(pixel, 0.0), 1.0 * end));
    };
    const Camera& camera = scene.camera;
    for (uint32_t y = within(place.y - scene.radius, camera.height);
         y < within(place.y + scene.radius + 1, camera.height); ++y) {
      for (uint32_t x = within(place.x - scene.radius, camera.width);
           x < within(place.x + scene.radius + 1, camera.width); ++x) {
        const Fragment own = scene.on_ball(point, place, x + 0.5, y + 0.5);
        if (!own.is_hit()) continue;
        const size_t pixel = size_t{y} * camera.width + x;
        // In an order that falls as the height rises.
        const auto bits = bits_as<uint32_t>(own.height);
        const uint32_t depth = bits >> 31 != 0 ? bits : bits ^ 0x7FFFFFFF;
        if (!is_second_pass) atomic_lower(depths + pixel, depth);
        if (is_second_pass && depths[pixel] == depth) atomic_lower(scene.fronts + pixel, point);
      }
    }
  }
};

// The fragments at the centres of a view's pixels.
struct FragmentGrid {
  Fragment* fragments;
  uint32_t width, height;

  // Beyond the view there is only background.
  MG_HD Fragment at(int x, int y) const {
    return static_cast<uint32_t>(x) < width && static_cast<uint32_t>(y) < height ? fragments[index_of(x, y)]
                                                                                 : Fragment();
  }
  MG_HD size_t index_of(int x, int y) const { return static_cast<size_t>(y) * width + x; }
  MG_HD int column_of(size_t pixel) const { return static_cast<int>(static_cast<uint32_t>(pixel) % width); }
  MG_HD int row_of(size_t pixel) const { return static_cast<int>(static_cast<uint32_t>(pixel) / width); }
  MG_HD Vec3 place_of(size_t pixel) const {
    return {column_of(pixel) + 0.5, row_of(pixel) + 0.5, fragments[pixel].height};
  }
};

template <class Scene>
struct CastRays {
  static constexpr const char* kName = "cast_rays";
  static constexpr bool kIsSlow = true;
  Scene scene;
  FragmentGrid grid;

  MG_HD void operator()(size_t pixel) const {
    grid.fragments[pixel] = scene.at(grid.column_of(pixel) + 0.5, grid.row_of(pixel) + 0.5);
  }
};

}  // namespace meshgauge
