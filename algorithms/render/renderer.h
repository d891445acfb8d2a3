// Draws a surface by casting rays, so it needs no display, and every back end gives the same pixels.
#pragma once

#include "algorithms/render/colouring.h"
#include "algorithms/render/draw_marks.h"
#include "algorithms/render/layout.h"
#include "algorithms/render/postprocess.h"
#include "algorithms/solid/volume/ray_grid.h"

namespace meshgauge {

template <class Executor>
class Renderer {
 public:
  // `drawn` has the triangles of `given`, or a cloud's points as collapsed ones. Distances are from `other`.
  Renderer(Surface<Executor>& given, Locator<Executor>& drawn, Locator<Executor>* other,
           const PictureRequest& request, Timeline& timeline)
      : given_(given),
        drawn_(drawn),
        other_(other),
        executor_(given.executor()),
        request_(request),
        timeline_(timeline),
        surface_{drawn.surface().view(), drawn.frame()},
        picture_{.width = request.width, .height = request.height, .up = up_for(request, given.mesh().info)},
        layout_(request, picture_.up),
        colouring_(given, drawn, other, request, picture_) {}

  Picture run() {
    stage_barrier(executor_);
    const bool is_cloud = !drawn_.surface().has_area();
    const ObbBvh4 tree = is_cloud ? ObbBvh4() : drawn_.tree();
    picture_.pixels.resize(request_.pixels(), palette::background());
    if (request_.background) picture_.opacities.resize(request_.pixels(), 0);
    const std::vector<Camera> cameras = aim_cameras();
    stage_barrier(executor_);
    timeline_.lap("prepare");
    for (size_t panel = 0; panel < cameras.size(); ++panel) {
      const Rectangle& area = layout_.panels[panel].area;
      is_cloud ? draw_cloud(cameras[panel], area)
               : draw(MeshScene{tree, cameras[panel], colouring_.colours()}, area);
    }
    if (cameras.size() == 1) picture_.camera = in_mesh_coordinates(cameras[0]);
    if (download_one(executor_, shows_back_.data()) != 0) {
      picture_.legend.entries.push_back(
          {"back faces", request_.show <= RenderMode::kDefects ? palette::back_face() : palette::neutral(),
           true});
    }
    picture_.legend.note = size_caption(drawn_.surface().surface_box().size(), given_.mesh().info.unit);
    draw_legend(layout_, picture_);
    if (request_.background) replace_background(picture_, *request_.background);
    timeline_.lap("legend");
    return std::move(picture_);
  }

 private:
  static UpAxis up_for(const PictureRequest& request, const MeshInfo& info) {
    return request.up.value_or(request.show == RenderMode::kOverhang ? UpAxis::kZ
                                                                     : info.up.value_or(UpAxis::kZ));
  }

  Box extent_along(const Axes& axes) {
    const Box own = surface_box_along(executor_, surface_, axes);
    if (!request_.deviation || !request_.deviation->has_partner) return own;
    Surface<Executor>& partner = other_->surface();
    const Box other = surface_box_along(partner.executor(), {partner.view(), surface_.frame}, axes);
    Box both = own;
    both.merge(other);
    const Vec3 half =
        Vec3{greater(own.size().x, other.size().x), greater(own.size().y, other.size().y), own.size().z} / 2;
    // Surfaces that lie apart would be small in one frame.
    const bool lie_together = both.size().x + both.size().y <= 2.4 * (half.x + half.y);
    return lie_together ? both : Box{own.center() - half, own.center() + half};
  }

  // All have one scale, at which each has the whole surface in view.
  std::vector<Camera> aim_cameras() {
    const double share = layout_.panels.size() == 1 ? 0.9 : 0.82;
    std::vector<Camera> cameras;
    double pixel = 0;
    for (const auto& [area, axes, label] : layout_.panels) {
      const Box extent = extent_along(axes);
      // A rod that is seen from its end stays small.
      const double least = extent.diagonal() > 0 ? extent.diagonal() / 100 : 1;
      pixel = greater(pixel, greater(greater(extent.size().x, least) / area.width,
                                     greater(extent.size().y, least) / area.height) /
                                 share);
      cameras.push_back({axes, axes.combined(extent.center()), 0, area.width, area.height});
    }
    for (Camera& camera : cameras) camera.pixel = pixel;
    return cameras;
  }

  Camera in_mesh_coordinates(Camera camera) const {
    camera.center = surface_.frame.original(camera.center);
    camera.pixel /= surface_.frame.scale;
    return camera;
  }

  void draw_cloud(const Camera& camera, const Rectangle& area) {
    const size_t pixels = size_t{area.width} * area.height;
    const size_t points = surface_.mesh.triangle_count;
    const double spacing = sqrt(static_cast<double>(pixels) / static_cast<double>(points));
    auto depths = executor_.template filled<uint32_t>(pixels, 0xFF);
    auto fronts = executor_.template filled<uint32_t>(pixels, 0xFF);
    const CloudScene scene{surface_, camera, greater(1.0, lesser(0.45 * spacing, 0.45 * layout_.text_size)),
                           fronts.data()};
    for (const bool is_second_pass : {false, true})
      executor_.for_each(points, SplatPoints{scene, depths.data(), is_second_pass});
    draw(scene, area);
  }

  template <class Scene>
  void draw(const Scene& scene, const Rectangle& area) {
    const size_t count = size_t{area.width} * area.height;
    auto fragments = executor_.template allocate<Fragment>(count);
    const GBuffer grid{fragments.data(), area.width, area.height};
    const CastRays<Scene, requires { Executor::kIsHost; } ? 4 : 2> cast{scene, grid};
    executor_.for_each(cast.count(), cast);
    timeline_.lap("cast");

    const Shader& shader = colouring_.shader_for(scene.camera, grid);
    auto rough = executor_.template allocate<ShadedPixel>(count);
    auto pixels = executor_.template allocate<Rgb>(count);
    auto opacities = executor_.template allocate<uint8_t>(request_.background ? count : 0);
    const float reach = 2 + 0.05F * static_cast<float>(lesser(area.width, area.height));
    executor_.for_each(count, ShadePixels{shader, grid, reach, rough.data(), shows_back_.data()});
    executor_.for_each(
        count, FinishPixels<Scene>{scene, shader, grid, rough.data(), pixels.data(), opacities.data()});
    paste(executor_.download(pixels.data(), count), area, picture_.pixels);
    if (request_.background) paste(executor_.download(opacities.data(), count), area, picture_.opacities);
    draw_overlay(in_mesh_coordinates(scene.camera), grid, area);
    timeline_.lap("shade");
  }

  template <class T>
  void paste(const HostBuffer<T>& view, const Rectangle& area, HostBuffer<T>& whole) const {
    for (size_t row = 0; row < area.height; ++row)
      std::copy_n(&view[row * area.width], area.width, &whole[(area.top + row) * picture_.width + area.left]);
  }

  void draw_overlay(const Camera& camera, const GBuffer& grid, const Rectangle& area) {
    const bool has_ring = request_.deviation && request_.deviation->farthest;
    if (colouring_.marks().empty() && !has_ring) return;
    CoverageMask mask(picture_, area);
    const double size = layout_.text_size * (layout_.panels.size() == 1 ? 1 : 0.75);
    HostBuffer<Fragment> fragments = executor_.download(grid.fragments, size_t{area.width} * area.height);
    const GBuffer on_host{fragments.data(), area.width, area.height};
    if (!has_ring) return draw_marks(colouring_.marks(), camera, on_host, size, mask);
    const Vec3 farthest = camera.project(request_.deviation.value().farthest.value());
    const bool hidden = is_hidden(farthest, on_host);
    draw_ring(farthest, size, palette::ink(), hidden, mask);
    if (hidden && layout_.panels.size() == 1) picture_.legend.title += ", hidden";
  }

  Surface<Executor>& given_;
  Locator<Executor>& drawn_;
  Locator<Executor>* other_;
  Executor& executor_;
  const PictureRequest& request_;
  Timeline& timeline_;
  FramedMesh surface_;
  Picture picture_;
  PictureLayout layout_;
  Colouring<Executor> colouring_;
  BufferOf<Executor, uint32_t> shows_back_ = executor_.template filled<uint32_t>(1, 0);
};

}  // namespace meshgauge
