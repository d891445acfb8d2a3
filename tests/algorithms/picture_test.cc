// What pictures show, pixel by pixel.
#include "algorithms/render/palette.h"
#include "app/backends/tasks/render.h"
#include "tests/support/multi_mesh.h"
#include "tests/support/pictures.h"

namespace meshgauge::testing {
namespace {

using enum RenderMode;
using enum ViewName;

Picture draw(const Soup& soup, PictureRequest request, const std::string& other = "") {
  request.up = request.up.value_or(UpAxis::kZ);
  return draw_on(*make_cpu_backend(2), soup.obj(), request, other);
}

Rgb pixel_at(const Picture& picture, Vec3 point) {
  const Vec3 place = picture.camera.value().project(point);
  return picture.pixels[static_cast<size_t>(place.y) * picture.width + static_cast<size_t>(place.x)];
}

// Light changes a colour's brightness, and not its direction.
bool has_hue(Rgb pixel, Vec3 colour) {
  return length(normalized(pixel.shares()) - normalized(colour)) < 0.015;
}

// Those of the view, without the legend.
template <class Test>
size_t count_pixels(const Picture& picture, const Test& test) {
  return std::ranges::count_if(
      std::span(picture.pixels).first(size_t{picture.width} * picture.camera.value().height), test);
}

bool is_drawn(Rgb pixel) { return pixel != palette::background(); }

TEST(Pictures, AnOutlineHasTheAreaOfTheShadowAndIsFramed) {
  const Vec3 size{2, 3, 5};
  for (const ViewName view : {kIso, kFront, kLeft, kTop, kUnderside}) {
    const Picture picture =
        draw(shifted(box(size), {4e6, -1e5, 0}), {.width = 400, .height = 320, .view = view});
    const Camera& camera = picture.camera.value();
    const double shadow = dot(abs_components(camera.axes.z), {15, 10, 6}) / (camera.pixel * camera.pixel);
    EXPECT_NEAR(static_cast<double>(count_pixels(picture, is_drawn)) / shadow, 1.015, 0.02);
    const Vec2 extent{dot(abs_components(camera.axes.x), size) / camera.width,
                      dot(abs_components(camera.axes.y), size) / camera.height};
    EXPECT_NEAR(greater(extent.x, extent.y) / camera.pixel, 0.9, 1e-9);
    EXPECT_LT(length(camera.axes(camera.center - Vec3{4e6 + 1, -1e5 + 1.5, 2.5})), 1e-8);
  }
}

TEST(Pictures, EachViewLooksFromItsSideWithTheAxisUp) {
  const auto axes_of = [](ViewName view, UpAxis up) {
    return draw(box({1, 1, 1}), {.width = 16, .height = 16, .view = view, .up = up}).camera.value().axes;
  };
  const std::map<ViewName, Vec3> sides{{kFront, {0, -1, 0}}, {kBack, {0, 1, 0}}, {kLeft, {-1, 0, 0}},
                                       {kRight, {1, 0, 0}},  {kTop, {0, 0, 1}},  {kBottom, {0, 0, -1}}};
  for (const auto& [view, side] : sides) {
    const Axes axes = axes_of(view, UpAxis::kZ);
    EXPECT_TRUE(axes.z == side && cross(axes.x, axes.y) == side);
  }
  for (size_t up = 0; up < kUpAxisNames.size(); ++up)
    EXPECT_EQ(axes_of(kFront, static_cast<UpAxis>(up)).y, direction_of(static_cast<UpAxis>(up)));
}

TEST(Pictures, FacesDifferInLightAndEdgesAreSmoothLines) {
  const Picture picture = draw(box({2, 2, 2}), {});
  std::vector<int> levels{pixel_at(picture, {1, 1, 2}).green, pixel_at(picture, {1, 0, 1}).green,
                          pixel_at(picture, {2, 1, 1}).green};
  EXPECT_LT(pixel_at(picture, {1, 0, 2}).green,
            lesser(levels[0], levels[1]) - 10);  // The edge between those two.
  std::ranges::sort(levels);
  EXPECT_GT(lesser(levels[1] - levels[0], levels[2] - levels[1]), 8);
  EXPECT_GT(count_pixels(picture, [](Rgb pixel) { return is_drawn(pixel) && pixel.red > 215; }), 300);
}

TEST(Pictures, ThePocketsFloorIsDarkerBesideItsWall) {
  const Picture picture =
      draw(joined({box({10, 10, 1}), shifted(box({1, 10, 1}), {0, 0, 1})}), {.view = kTop});
  EXPECT_LT(pixel_at(picture, {1.08, 5, 1}).green + 15, pixel_at(picture, {6, 5, 1}).green);
}

TEST(Pictures, BackFacesAreToldFromFrontsButNotOnATwoSidedSheet) {
  const auto backs_in = [](const Soup& soup) {
    const Picture picture = draw(soup, {.width = 200, .height = 200});
    const size_t count =
        count_pixels(picture, [](Rgb pixel) { return has_hue(pixel, palette::back_face().shares()); });
    EXPECT_EQ(picture.legend.entries.size(), count > 0 ? 1 : 0);
    return count;
  };
  EXPECT_EQ(backs_in(sphere(2)), 0);
  EXPECT_GT(backs_in(inside_out(sphere(2))), 15'000);
  EXPECT_EQ(backs_in(joined({inside_out(tilted(disc(30, 0))), tilted(disc(30, 7))})), 0);
}

TEST(Pictures, AHoleFarBelowAPixelIsMarkedAlsoWhereItIsHidden) {
  const Soup speck{{{0, 0, 0}, {1e-5, 0, 0}, {0, 1e-5, 0}}, {{0, 1, 2}}};
  const auto is_mark = [](Rgb pixel) { return pixel == palette::of_mark(MarkKind::kBoundaryEdge); };
  for (const Vec3 place : {Vec3{0.1, 0.2, 0}, Vec3{0.1, 0.2, 1.5}}) {
    const Picture picture = draw(joined({sphere(3), shifted(speck, place)}), {.show = kDefects});
    EXPECT_GT(count_pixels(picture, is_mark), 60);
    EXPECT_GT(pixel_at(picture, place).blue, pixel_at(picture, place).red + 60);
    EXPECT_EQ(picture.legend.entries.at(0).label, "3 open edges");
  }
  const Picture sound = draw(sphere(3), {.show = kDefects});
  EXPECT_EQ(count_pixels(sound, is_mark), 0);
  EXPECT_EQ(sound.legend.title, "no faulty edges or triangles");
}

TEST(Pictures, MarksAreWhatTheReportCounts) {
  Random random(1);
  for (int round = 0; round < 12; ++round) {
    const std::string bytes = random_soup(random).stl();
    const Json report = cpu_record(bytes, with_only({"topology", "intersections"}));
    if (report.contains("error")) continue;
    Timeline timeline;
    std::map<MarkKind, uint64_t> counts;
    for (const Marks& marks : make_cpu_backend(1)
                                  ->load(input_of(bytes), {}, needs::kShape, timeline)
                                  ->run(FindMarksTask{5}, timeline)) {
      counts[marks.kind] = marks.count;
      EXPECT_TRUE(!marks.places.empty() && marks.places.size() <= 5);
    }
    using enum MarkKind;
    const Json& topology = report["topology"];
    EXPECT_EQ(counts[kBoundaryEdge], topology["boundary_edges"]);
    EXPECT_EQ(counts[kNonmanifoldEdge], topology["nonmanifold_edges"]);
    EXPECT_EQ(counts[kMisorientedEdge], topology["misoriented_edges"]);
    EXPECT_EQ(counts[kNonmanifoldVertex], topology["nonmanifold_vertices"]);
    EXPECT_EQ(counts[kIntersecting], report["intersections"]["triangles"]);
  }
}

TEST(Pictures, ThicknessAndDistanceAreThoseOfEachPixel) {
  // One triangle spans the top of this wedge, whose underside slopes.
  const Soup wedge = box({10, 4, 1}).moved([](Vec3 point) {
    return Vec3{point.x, point.y, point.z == 1 ? 0 : -0.5 - point.x / 4};
  });
  const Picture walls = draw(wedge, {.view = kTop, .show = kThickness, .shape = {.min_wall = 2}});
  PictureRequest request{.view = kTop, .show = kDistance};
  request.deviation = {"", {{0, 0, -3}, {10, 4, 0}}, 8, {}};
  const Picture distances = draw(wedge, request, "v 0 2 0\n");
  for (const double x : {1.5, 4.0, 7.0}) {
    EXPECT_TRUE(has_hue(pixel_at(walls, {x, 2, 0}), palette::of_scale(1 - (0.5 + x / 4) / 4))) << x;
    EXPECT_TRUE(has_hue(pixel_at(distances, {x, 2, 0}), palette::of_scale(x / 8))) << x;
  }
}

TEST(Pictures, OverhangsButNotTheBedAndPartsHaveTheirColours) {
  const Soup pair = joined({box({1, 1, 1}), shifted(box({1, 1, 1}), {2, 0, 0.5})});
  const Picture overhang = draw(pair, {.view = kBottom, .show = kOverhang});
  EXPECT_TRUE(has_hue(pixel_at(overhang, {0.5, 0.3, 0}), palette::neutral().shares()));
  EXPECT_TRUE(has_hue(pixel_at(overhang, {2.5, 0.3, 0.5}), palette::of_scale(1)));
  const Picture parts = draw(pair, {.view = kTop, .show = kParts});
  for (const uint32_t part : {0, 1})
    EXPECT_TRUE(has_hue(pixel_at(parts, {0.5 + 2 * part, 0.3, 1}), palette::of_category(part).shares()));
  EXPECT_EQ(pixel_at(draw(pair, {.show = kNormals}), {0.5, 0, 0.5}), (Rgb{128, 0, 128}));
}

TEST(Pictures, ACloudShowsEachPointInItsColourAndTheNearerInFront) {
  const Picture picture =
      draw_on(*make_cpu_backend(2), "v 0 0 0 1 0 0\nv 0 0 1 0 0 1\nv 3 2 0 0 1 0\n", {.view = kFront});
  const auto brightest = [&](Vec3 point) {
    const Vec3 colour = pixel_at(picture, point).shares();
    return colour / max_component(colour);
  };
  EXPECT_TRUE(brightest({0, 0, 0}).z == 1 && brightest({0, 0, 0}).x < 0.2);
  EXPECT_TRUE(brightest({3, 2, 0}).y == 1 && brightest({3, 2, 0}).x < 0.2);
  EXPECT_FALSE(is_drawn(pixel_at(picture, {1.5, 1, 0})));
}

TEST(Pictures, TheScaleGetsSteadilyDarker) {
  for (int step = 0; step < 50; ++step)
    EXPECT_GT(exitance(palette::of_scale(step / 50.0)), exitance(palette::of_scale((step + 1) / 50.0)));
}

TEST(Pictures, AwkwardMeshesAndSizesAreDrawnWithinTheirBounds) {
  for (const auto& [name, soup] : awkward_meshes(60)) {
    for (const auto& [width, height] : {std::pair{16U, 16U}, {16U, 400U}, {200U, 200U}, {900U, 200U}}) {
      const Picture picture =
          draw(soup, {.width = width, .height = height, .view = kSheet, .show = kDefects});
      EXPECT_EQ(picture.pixels.size(), width * height);
    }
    EXPECT_GT(count_pixels(draw(soup, {.width = 200, .height = 200, .show = kDefects}), is_drawn), 0) << name;
  }
}

TEST(Pictures, TheBytesDoNotDependOnTheOrderOfItemsOrOnAGroup) {
  expect_same_pictures(shuffled_backend(), 96);
  expect_same_pictures_in_a_group(*shuffled_multi_mesh_runner(), 48);
}

}  // namespace
}  // namespace meshgauge::testing
