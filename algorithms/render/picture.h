// What `render` asks for, and gets.
#pragma once

#include <string>
#include <vector>

#include "core/geometry/triangle.h"
#include "core/host_buffer.h"
#include "core/warnings.h"
#include "mesh/shape_options.h"

namespace meshgauge {

enum class ViewName : uint8_t { kIso, kFront, kBack, kLeft, kRight, kTop, kBottom, kSheet, kUnderside };
inline constexpr auto kViewNames = std::to_array<std::string_view>(
    {"iso", "front", "back", "left", "right", "top", "bottom", "sheet", "underside"});

enum class RenderMode : uint8_t { kShaded, kDefects, kThickness, kOverhang, kParts, kNormals, kDistance };
inline constexpr auto kRenderModeNames =
    std::to_array<std::string_view>({"shaded", "defects", "thickness", "overhang", "parts", "normals"});

struct Rgb {
  uint8_t red, green, blue;

  // Each share is from 0 to 1.
  static MG_HD uint8_t level(double share) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it isn't negative, and lround() would be a call.
    return static_cast<uint8_t>(clamped(share, 0.0, 1.0) * 255 + 0.5);
  }
  static MG_HD Rgb of(Vec3 shares) { return {level(shares.x), level(shares.y), level(shares.z)}; }
  MG_HD Vec3 shares() const { return Vec3{1.0 * red, 1.0 * green, 1.0 * blue} * (1.0 / 255); }

  bool operator==(const Rgb&) const = default;
};

struct Background {
  Rgb colour{255, 255, 255};
  bool is_transparent = false;
};

// For RenderMode::kDistance, which has another surface to measure from.
struct Deviation {
  std::string title;
  Box frame;       // Of both surfaces.
  double largest;  // The end of the scale.
  Vec3 seen_from;  // The view is from this point's side of the frame.
  std::optional<Vec3> farthest;
  double greatest = 0;       // Of the distances of both. It may lie beyond the scale.
  bool has_partner = false;  // The other surface's picture stands beside it, and has the same scale.
};

struct PictureRequest {
  static constexpr uint32_t kMinSide = 16;
  static constexpr uint32_t kLongestSide = 8192;

  uint32_t width = 800;
  uint32_t height = 600;
  std::optional<ViewName> view;  // By default iso, and for overhangs the underside.
  std::optional<UpAxis> up;      // By default as the file has it, and for overhangs z.
  RenderMode show = RenderMode::kShaded;
  bool wireframe = false;
  ShapeOptions shape;
  std::optional<Deviation> deviation;
  std::optional<Background> background;  // By default white.

  uint64_t pixels() const { return uint64_t{width} * height; }

  // Roughly, for the choice of a back end: how many of `sample`'s points take as much memory, and the time.
  uint64_t size_in_points() const { return pixels() / 4; }
  double seconds_of_one_core() const {
    return static_cast<double>(pixels()) * (show == RenderMode::kThickness ? 1e-6 : 1.5e-7);
  }
};

struct ScaleEnds {
  double palest = 0;
  double darkest = 1;
  double first_share = 0;  // Of the palette's scale, where it starts.

  // Of the palette's scale.
  MG_HD double share_of(double value) const {
    return first_share + (1 - first_share) * (value - palest) / (darkest - palest);
  }
};

struct Legend {
  struct Entry {
    std::string label;
    Rgb colour;
    bool is_hatched = false;
  };

  struct Scale {
    ScaleEnds ends;
    std::string unit;
    bool is_open = false;  // Greater values have the colour of its upper end.
  };

  std::string title;
  std::optional<Scale> scale;
  std::vector<Entry> entries;
  std::string note;
};

// It is orthographic.
struct Camera {
  Axes axes;     // To the right, up, and towards the viewer.
  Vec3 center;   // What lies in the middle of the view.
  double pixel;  // The width of one.
  uint32_t width, height;

  // To the right and down from the view's top left corner, and towards the viewer. All in pixels.
  MG_HD Vec3 project(Vec3 point) const {
    const Vec3 place = axes(point - center) * (1 / pixel);
    return {place.x + width / 2.0, height / 2.0 - place.y, place.z};
  }

  MG_HD Facet project(const Facet& facet) const {
    return {project(facet.a), project(facet.b), project(facet.c)};
  }

  MG_HD Vec3 unproject(Vec3 place) const {
    return center + axes.combined({place.x - width / 2.0, height / 2.0 - place.y, place.z}) * pixel;
  }
};

struct Picture {
  uint32_t width = 0;
  uint32_t height = 0;
  HostBuffer<Rgb> pixels;  // Row by row, from the top.
  UpAxis up = UpAxis::kZ;
  std::optional<Camera> camera;  // Of a single view. It starts at the picture's top left corner.
  Legend legend;
  Warnings warnings;

  // By pixel. It is kept while the picture is drawn on white for another background, and then only for a
  // transparent one.
  HostBuffer<uint8_t> opacities;

  // Red, green and blue, and the opacity if it has any.
  uint32_t channels() const { return opacities.empty() ? 3 : 4; }
  HostBuffer<uint8_t> interleaved() const;
};

// For a picture that has been drawn on white, with its opacities.
void replace_background(Picture& picture, const Background& background);

Picture side_by_side(const Picture& left, const Picture& right);

// The gravest comes first.
enum class MarkKind : uint8_t {
  kNonmanifoldEdge,
  kMisorientedEdge,
  kNonmanifoldVertex,
  kSpareTriangle,
  kBoundaryEdge,
  kIntersecting
};
inline constexpr size_t kMarkKinds = 6;

// The defects of one kind. An edge or a vertex is a facet whose last corner repeats.
struct Marks {
  MarkKind kind;
  uint64_t count;
  std::vector<Facet> places;  // Of very many, only an even share.

  std::string_view name() const;
  Legend::Entry entry() const;  // With the count.
};

}  // namespace meshgauge
