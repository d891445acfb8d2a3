// Works out what a picture's colours stand for.
#pragma once

#include "algorithms/measure/sections/thickness.h"
#include "algorithms/points/locator.h"
#include "algorithms/render/captions.h"
#include "algorithms/render/find_marks.h"
#include "algorithms/render/pixel_values.h"
#include "algorithms/render/shader.h"
#include "algorithms/tables/fields.h"

namespace meshgauge {

template <class Executor>
class Colouring {
 public:
  // `drawn` has the triangles or points of `given`. Distances are from `other`.
  Colouring(Surface<Executor>& given, Locator<Executor>& drawn, Locator<Executor>* other,
            const PictureRequest& request, Picture& picture)
      : surface_(given),
        executor_(given.executor()),
        other_(other),
        request_(request),
        picture_(picture),
        shader_{request.show, request.wireframe, {drawn.surface().view(), drawn.frame()}} {
    const bool needs_area = request.show == RenderMode::kThickness || request.show == RenderMode::kOverhang ||
                            request.show == RenderMode::kNormals;
    if (needs_area && drawn.surface().areas().range.max == 0) {
      throw Error(ErrorCode::kEmpty, "no triangle of the mesh has any area, so it has no " +
                                         std::string(kRenderModeNames.at(static_cast<size_t>(request.show))));
    }
    if (given.view().triangle_count == 0 && request.show != RenderMode::kDistance)
      shader_.show = RenderMode::kShaded;
    picture.legend = prepare();
    if (picture.legend.scale) shader_.scale = picture.legend.scale->ends;
  }

  const std::vector<Marks>& marks() const { return defects_.marks; }

  const ColourView& colours() const { return shader_.colours; }

  // It holds until the next call.
  const Shader& shader_for(const Camera& camera, const GBuffer& grid) {
    shader_.camera = camera;
    if (shader_.show == RenderMode::kThickness || shader_.show == RenderMode::kDistance) measure_pixels(grid);
    return shader_;
  }

 private:
  const MeshInfo& info() const { return surface_.mesh().info; }

  Legend prepare() {
    switch (shader_.show) {
      case RenderMode::kShaded:
        colours_.emplace(executor_, surface_.mesh(), shader_.surface.mesh.triangles, TextureUse::kPictures);
        shader_.colours = colours_->view();
        // Those of an STL only repeat its triangles' own, or are wrong.
        if (info().asset) shader_.normals = CornerValues<Vec3>::of(surface_.mesh().normals);
        picture_.warnings.merge(colours_->warnings());
        return {};
      case RenderMode::kDefects:
        return prepare_defects();
      case RenderMode::kThickness:
        return prepare_thickness();
      case RenderMode::kOverhang:
        take_field(surface_, ArrayField::kTriangleOverhang);
        return legend_of_overhang(request_.shape.overhang_degrees, picture_.up);
      case RenderMode::kParts:
        return prepare_parts();
      case RenderMode::kNormals:
        return legend_of_normals();
      default:
        const Deviation& deviation = request_.deviation.value();
        const double end = round_end_for(deviation.largest);
        return {deviation.title,
                Legend::Scale{{0, end}, unit_caption(info().unit), deviation.greatest > 1.001 * end}};
    }
  }

  Legend prepare_defects() {
    constexpr uint64_t kMaxPlaces = 100'000;
    defects_ = find_defects(surface_, kMaxPlaces);
    shader_.defects = defects_.by_triangle.data();
    Legend legend = legend_of_defects(defects_.marks);
    if (defects_.has_intersections_unchecked) {
      picture_.warnings.add(too_crowded("the mark for intersections"));
      legend.title = "defects, without intersections";
    }
    return legend;
  }

  // Thin walls are dark, and the usual one lies in the paler half.
  Legend prepare_thickness() {
    const std::optional<double> wall = request_.shape.min_wall;
    const double usual =
        wall ? 2 * *wall : 1.5 * ThicknessSection::measure(surface_, {.shape = request_.shape}).p50;
    return {"wall thickness",
            Legend::Scale{{wall ? usual : round_end_for(usual), 0}, unit_caption(info().unit), true},
            {{"not a wall", palette::unknown()}}};
  }

  Legend prepare_parts() {
    for (const Labels* labels : {&info().objects, &info().groups}) {
      if (labels->names().size() < 2) continue;
      runs_ = executor_.upload(std::span(labels->runs()));
      shader_.named_parts = {runs_.data(), runs_.size()};
      return legend_of_parts(labels->names().size(), labels->names());
    }
    Surface<Executor>& welded = Shape<Executor>::of(surface_).welded();
    const uint64_t count = welded.shell_counts().shells;
    take_field(welded, ArrayField::kTriangleComponent);
    return legend_of_parts(count, {});
  }

  void take_field(Surface<Executor>& surface, ArrayField field) {
    TableRequest table{.fields = {field}, .shape = request_.shape};
    table.shape.up = picture_.up;
    FieldWriter<Executor> writer(surface, table, surface.view().triangle_count, nullptr);
    by_triangle_ = writer.write();
    shader_.by_triangle = by_triangle_.data();
    picture_.warnings.merge(writer.warnings());
  }

  void measure_pixels(const GBuffer& grid) {
    by_pixel_ =
        executor_.template filled<double>(size_t{grid.width} * grid.height, 0xFF);  // Those bytes make a NaN.
    shader_.by_pixel = by_pixel_.data();
    const auto pixels = select_items(executor_, by_pixel_.size(), ShowsSurface{grid.fragments});
    auto samples = executor_.template allocate<Sample>(other_ == nullptr ? pixels.size() : 0);
    auto points = executor_.template allocate<Vec3>(other_ == nullptr ? 0 : pixels.size());
    executor_.for_each(pixels.size(), SamplePixels{grid, shader_.camera, shader_.surface, pixels.data(),
                                                   samples.data(), points.data()});
    SpreadPixelValues spread{.pixels = pixels.data(), .by_pixel = by_pixel_.data()};
    if (other_ != nullptr) {
      const auto located =
          other_->locate({points.data(), points.size(), other_->frame()}, {.distances = true});
      spread.nearness = located.nearness.data();
      spread.scale = other_->frame().scale;
      return executor_.for_each(pixels.size(), spread);
    }
    const Solid<Executor>& solid = Shape<Executor>::of(surface_).solid(request_.shape.solid);
    const auto thicknesses = measure_thickness(solid, surface_.view(), samples.data(), samples.size());
    if (!thicknesses) return picture_.warnings.add(too_crowded("thickness"));
    spread.thicknesses = thicknesses->data();
    executor_.for_each(pixels.size(), spread);
  }

  Surface<Executor>& surface_;
  Executor& executor_;
  Locator<Executor>* other_;
  const PictureRequest& request_;
  Picture& picture_;
  Shader shader_;

  std::optional<SurfaceColours<Executor>> colours_;
  FoundDefects<Executor> defects_;
  BufferOf<Executor, Labels::Run> runs_;
  BufferOf<Executor, double> by_triangle_;
  BufferOf<Executor, double> by_pixel_;
};

}  // namespace meshgauge
