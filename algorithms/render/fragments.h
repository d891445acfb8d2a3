// What each ray of a view meets. Cameras and places are in the coordinates of the surface's tree.
#pragma once

#include "algorithms/render/picture.h"
#include "core/exec/atomics.h"
#include "mesh/spatial/framed_mesh.h"
#include "mesh/spatial/obb_bvh4.h"
#include "mesh/surface_colours.h"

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
  MG_HD bool has_edge_between(const Fragment& other, float x, float y) const {
    constexpr float kCosineOfCrease = 0.84F;
    if (triangle == other.triangle) return false;
    if (!is_hit() || !other.is_hit()) return true;
    if (rise_along(other.normal[0], other.normal[1], other.normal[2]) < kCosineOfCrease) return true;
    const float z = other.height - height;
    return lesser(fabsf(rise_along(x, y, z)), fabsf(other.rise_along(x, y, z))) > 0.9F;
  }
};

// The normal that the file stores for a point, on the side of `flat`, unless it is far from that.
MG_HD Vec3 smooth_normal(const CornerValues<Vec3>& normals, size_t triangle, Vec3 weights, Vec3 flat) {
  if (!normals.has(triangle)) return flat;
  const Vec3 stored =
      Axes{normals.at(triangle, 0), normals.at(triangle, 1), normals.at(triangle, 2)}.combined(weights);
  if (!(squared_length(stored) < 1e30)) return flat;
  const double agreement = dot(normalized(stored), flat);
  return fabs(agreement) < 0.3 ? flat : normalized(stored) * copysign(1.0, agreement);
}

// Rays that are cast together: a square of the centres of pixels.
template <int kSide>
struct PixelSquare {
  static constexpr int kCount = kSide * kSide;
  static constexpr double kRadius = 0.7072 * (kSide - 1);
  int left, top;

  MG_HD Vec2 middle() const { return {left + kSide / 2.0, top + kSide / 2.0}; }
  MG_HD Vec2 place_of(int ray) const {
    const int row = ray / kSide;
    return {left + ray % kSide + 0.5, top + row + 0.5};
  }

  // At least those that are in the box.
  template <class Visit>
  MG_HD void for_each_in(const Box& box, const Visit& visit) const {
    const auto before = [](double offset) { return static_cast<int>(clamped(offset, 0.0, 1.0 * kSide)); };
    for (int row = before(box.min.y - top + 0.49); row < before(box.max.y - top + 0.51); ++row) {
      for (int column = before(box.min.x - left + 0.49); column < before(box.max.x - left + 0.51); ++column)
        visit(row * kSide + column);
    }
  }
};

// Or four within one pixel, on a turned grid.
struct Subpixels {
  static constexpr int kCount = 4;
  static constexpr double kRadius = 0.4;
  int left, top;

  MG_HD Vec2 middle() const { return {left + 0.5, top + 0.5}; }
  MG_HD Vec2 place_of(int ray) const {
    return {left + 0.125 + 0.25 * ray, top + 0.125 + 0.25 * (0b10'00'11'01 >> (2 * ray) & 3)};
  }

  template <class Visit>
  MG_HD void for_each_in(const Box& /*box*/, const Visit& visit) const {
    for (int ray = 0; ray < kCount; ++ray) visit(ray);
  }
};

struct MeshScene {
  static constexpr bool kHasOutlines = true;
  ObbBvh4 tree;
  Camera camera;
  ColourView colours;  // For cut-outs and sidedness.

  // Calls take(ray, fragment) for each. They are parallel, so they go through the tree as one thick ray.
  template <class Rays, class Take>
  MG_HD void cast(const Rays& rays, const Take& take) const {
    Seen seen[Rays::kCount];
    const Vec3 toward = camera.axes.z;
    const Vec2 middle = rays.middle();
    const Vec3 through = camera.unproject(Vec3{middle.x, middle.y, 0});
    const Vec3 nearest = through - toward * dot(through, toward);
    const double depth_of_center = kStart - dot(camera.center, toward);
    const double radius = Rays::kRadius * camera.pixel;
    double deepest = kInfinity;
    const auto try_entry = [&](const ObbBvh4::Entry& entry) {
      const Facet facet = camera.project(entry.facet);
      bool is_seen = false;
      rays.for_each_in(facet.bounds(), [&](int ray) {
        const double rank = rank_of(facet, rays.place_of(ray));
        Seen& best = seen[ray];
        if (rank == -kInfinity || rank < best.rank ||
            (rank == best.rank && entry.triangle > best.entry->triangle))
          return;
        if (colours.has_cutouts && colours.is_cut_out(entry.triangle, weights_at(facet, rays.place_of(ray))))
          return;
        best = {rank, &entry};
        is_seen = true;
      });
      if (!is_seen) return;
      double lowest = kInfinity;
      for (int ray = 0; ray < Rays::kCount && lowest > -kInfinity; ++ray)
        lowest = lesser(lowest, seen[ray].rank);
      deepest = depth_of_center - lowest * camera.pixel;
    };
    if (length(nearest) <= 1 + radius)
      tree.traverse_ray(nearest + toward * kStart, toward * -1, radius, deepest, try_entry);

    Fragment fragment;
    for (int ray = 0; ray < Rays::kCount; ++ray) {
      const ObbBvh4::Entry* entry = seen[ray].entry;
      if (ray == 0 || entry != seen[ray - 1].entry)
        fragment = entry == nullptr ? Fragment() : fragment_of(*entry);
      if (entry != nullptr) fragment.height = static_cast<float>(seen[ray].rank);
      take(ray, fragment);
    }
  }

 private:
  struct Seen {
    double rank = -kInfinity;  // Its height, and a little less for a back.
    const ObbBvh4::Entry* entry = nullptr;
  };

  static constexpr double kStart = 1.001;  // Just outside the unit ball.

  // Where a front and a back lie in one place, as on a two-sided sheet, the front is seen.
  static MG_HD double rank_of(const Facet& projected, Vec2 place) {
    constexpr double kPreference = 0x1p-12;
    const Vec3 ray{place.x, place.y, 0};
    const RayCrossing crossing =
        crossing_of_z_axis({projected.a - ray, projected.b - ray, projected.c - ray});
    if (crossing.sign == 0) return -kInfinity;
    return crossing.depth - (crossing.sign > 0 ? kPreference : 0);  // Rows run down, which mirrors the facet.
  }

  static MG_HD Vec3 weights_at(const Facet& projected, Vec2 place) {
    const Vec2 a{projected.a.x, projected.a.y};
    const Vec2 b{projected.b.x, projected.b.y};
    const Vec2 c{projected.c.x, projected.c.y};
    const Vec3 areas{orient2d_inexact(place, b, c), orient2d_inexact(a, place, c),
                     orient2d_inexact(a, b, place)};
    return areas / (areas.x + areas.y + areas.z);
  }

  MG_HD Fragment fragment_of(const ObbBvh4::Entry& entry) const {
    const Vec3 front = camera.axes(normalized(entry.facet.scaled_normal()));
    return Fragment::of(entry.triangle, 0, Vec3{front.x, -front.y, front.z} * (front.z < 0 ? -1 : 1),
                        front.z < 0 && !colours.is_double_sided(entry.triangle));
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

  template <class Rays, class Take>
  MG_HD void cast(const Rays& rays, const Take& take) const {
    for (int ray = 0; ray < Rays::kCount; ++ray) take(ray, at(rays.place_of(ray).x, rays.place_of(ray).y));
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
      return static_cast<uint32_t>(clamped(pixel, 0.0, 1.0 * end));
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
        if (!is_second_pass) atomic_min(depths + pixel, depth);
        if (is_second_pass && depths[pixel] == depth) atomic_min(scene.fronts + pixel, point);
      }
    }
  }
};

// The fragments at the centres of a view's pixels.
struct GBuffer {
  Fragment* fragments;
  uint32_t width, height;

  MG_HD bool has(int x, int y) const {
    return static_cast<uint32_t>(x) < width && static_cast<uint32_t>(y) < height;
  }

  // Beyond the view there is only background.
  MG_HD Fragment at(int x, int y) const { return has(x, y) ? fragments[index_of(x, y)] : Fragment(); }
  MG_HD size_t index_of(int x, int y) const { return static_cast<size_t>(y) * width + x; }
  MG_HD int column_of(size_t pixel) const { return static_cast<int>(static_cast<uint32_t>(pixel) % width); }
  MG_HD int row_of(size_t pixel) const { return static_cast<int>(static_cast<uint32_t>(pixel) / width); }
  MG_HD Vec3 place_of(size_t pixel) const {
    return {column_of(pixel) + 0.5, row_of(pixel) + 0.5, fragments[pixel].height};
  }
};

// An item is a square of pixels. Their number changes only the speed.
template <class Scene, int kSide>
struct CastRays {
  static constexpr const char* kName = "cast_rays";
  static constexpr bool kIsSlow = true;
  Scene scene;
  GBuffer grid;

  MG_HD size_t columns() const { return divide_up(grid.width, kSide); }
  size_t count() const { return columns() * divide_up(grid.height, kSide); }

  MG_HD void operator()(size_t item) const {
    const PixelSquare<kSide> square{static_cast<int>(item % columns()) * kSide,
                                    static_cast<int>(item / columns()) * kSide};
    scene.cast(square, [&](int ray, const Fragment& fragment) {
      const int x = square.left + ray % kSide;
      const int y = square.top + ray / kSide;
      if (grid.has(x, y)) grid.fragments[grid.index_of(x, y)] = fragment;
    });
  }
};

}  // namespace meshgauge
