// The colour of a fragment.
#pragma once

#include "algorithms/points/point_fields.h"
#include "algorithms/render/fragments.h"
#include "algorithms/render/palette.h"
#include "algorithms/solid/overhang.h"
#include "mesh/table.h"

namespace meshgauge {

struct Shader {
  RenderMode show;
  bool wireframe;
  FramedMesh surface;
  Camera camera;
  ColourView colours;
  CornerValues<Vec3> normals;
  const uint32_t* defects;    // Each of these may be null.
  const double* by_triangle;  // An overhang, or a part's number.
  LabelRuns named_parts;
  const double* by_pixel;  // A thickness or a distance.
  ScaleEnds scale;

  MG_HD Vec3 on_scale(double value) const {
    return is_finite(value) ? palette::of_scale(scale.share_of(value)) : palette::unknown().shares();
  }

  MG_HD Vec3 of_defects(uint32_t bits) const {
    const Vec3 sound = palette::neutral().shares();
    if ((bits & (kDuplicate | kInIntersectingPair)) == 0) return sound;
    if ((bits & kDuplicate) != 0)
      return palette::of_mark(MarkKind::kSpareTriangle).shares() * 0.7 + sound * 0.3;
    return Rgb{214, 170, 130}.shares();
  }

  MG_HD Vec3 of_part(size_t triangle) const {
    const uint32_t part = by_triangle != nullptr
                              ? static_cast<uint32_t>(static_cast<int64_t>(by_triangle[triangle]))
                              : named_parts.name_of(triangle);
    return (part == kNone ? palette::neutral() : palette::of_category(part)).shares();
  }

  MG_HD Vec3 own_colour(const Fragment& fragment, Vec3 place) const {
    const Facet facet = surface.facet(fragment.triangle);
    const double area = facet.area() * greater(fragment.normal[2], 0.25F);
    const double share = area > 0 ? camera.pixel * camera.pixel / area : 0;
    // Black would show no shape, and white no outline.
    return colours.at(fragment.triangle, barycentrics_of(facet, camera.unproject(place)), share) * 0.84 +
           Vec3{0.1, 0.1, 0.1};
  }

  MG_HD Fragment smoothed(const Fragment& fragment, Vec3 place) const {
    const uint32_t triangle = fragment.triangle;
    if (!normals.has(triangle)) return fragment;
    const Vec3 flat = camera.axes.combined({fragment.normal[0], -fragment.normal[1], fragment.normal[2]});
    const Vec3 weights = barycentrics_of(surface.facet(triangle), camera.unproject(place));
    const Vec3 seen = camera.axes(smooth_normal(normals, triangle, weights, flat));
    return Fragment::of(triangle, fragment.height, {seen.x, -seen.y, seen.z}, false);
  }

  // `place` is in pixels. `pixel` is one whose centre is on the surface nearby.
  MG_HD Vec3 unlit(const Fragment& fragment, Vec3 place, size_t pixel) const {
    const uint32_t triangle = fragment.triangle;
    switch (show) {
      case RenderMode::kShaded:
        return colours.has_colours ? own_colour(fragment, place) : palette::plain_surface().shares();
      case RenderMode::kDefects:
        return of_defects(defects == nullptr ? 0 : defects[triangle]);
      case RenderMode::kOverhang:
        return by_triangle[triangle] <= scale.palest + MeasureOverhang::kSlackDegrees
                   ? palette::neutral().shares()
                   : on_scale(by_triangle[triangle]);
      case RenderMode::kParts:
        return of_part(triangle);
      case RenderMode::kNormals: {
        const Vec3 seen = camera.axes.combined({fragment.normal[0], -fragment.normal[1], fragment.normal[2]});
        return seen * (fragment.is_back != 0 ? -0.5 : 0.5) + Vec3{0.5, 0.5, 0.5};
      }
      default:
        return on_scale(by_pixel[pixel]);
    }
  }

  // From the upper left, with a weaker one from the right. Colours that have a meaning get less of both.
  MG_HD double light_on(const Fragment& fragment) const {
    const double key = greater(fragment.rise_along(-0.38F, -0.66F, 0.65F), 0.0F);
    const double fill = greater(fragment.rise_along(0.75F, 0.2F, 0.63F), 0.0F);
    const double full = 0.34 + 0.62 * key + 0.14 * fill + 0.1 * fragment.normal[2];
    if (show == RenderMode::kNormals) return 1;
    if (by_pixel != nullptr) return 0.68 + 0.32 * full;  // On this scale, darker means something.
    return show == RenderMode::kShaded ? full : 0.42 + 0.58 * full;
  }

  // From 0 to 1. Edges fade where triangles are only a few pixels wide, and would be all that shows.
  MG_HD double cover_of_edges(const Fragment& fragment, Vec3 place) const {
    const Facet facet = surface.facet(fragment.triangle);
    const auto flat = [&](Vec3 corner) {
      return Vec3{camera.project(corner).x, camera.project(corner).y, 0};
    };
    const Facet seen{flat(facet.a), flat(facet.b), flat(facet.c)};
    const Vec3 point{place.x, place.y, 0};
    const double distance = sqrt(min_component({squared_distance_to_segment(point, seen.a, seen.b),
                                                squared_distance_to_segment(point, seen.b, seen.c),
                                                squared_distance_to_segment(point, seen.c, seen.a)}));
    return greater(1 - distance, 0.0) * lesser(0.25 + sqrt(seen.area()) / 8, 0.8);
  }

  MG_HD Vec3 colour_of(const Fragment& fragment, double x, double y, size_t pixel) const {
    if (!fragment.is_hit()) return palette::background().shares();
    const Vec3 place{x, y, fragment.height};
    Vec3 colour = unlit(fragment, place, pixel);
    if (fragment.is_back != 0) {
      const double tint = colours.has_colours ? 0.4 : 1;
      if (show <= RenderMode::kDefects) colour = colour * (1 - tint) + palette::back_face().shares() * tint;
      colour = colour * palette::hatching_at(x, y);
    }
    colour = colour * light_on(smoothed(fragment, place));
    const double edges = wireframe ? cover_of_edges(fragment, place) : 0;
    const Rgb line = max_component(colour) < 0.3 ? palette::neutral() : palette::ink();
    return colour * (1 - edges) + line.shares() * edges;
  }
};

}  // namespace meshgauge
