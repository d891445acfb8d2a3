// Renders the views of a ViewsRequest, some at a time.
#pragma once

#include "algorithms/points/locator.h"
#include "algorithms/points/output_space.h"
#include "algorithms/render/layout.h"
#include "algorithms/render/perspective.h"
#include "core/timeline.h"

namespace meshgauge {

template <class Executor>
class ViewRenderer {
 public:
  // The surface must have an area.
  ViewRenderer(Locator<Executor>& locator, const ViewsRequest& request)
      : surface_(locator.surface()),
        executor_(surface_.executor()),
        request_(request),
        space_(OutputSpace::of(surface_, request.normalizing)),
        up_(request.up.value_or(surface_.mesh().info.up.value_or(UpAxis::kZ))),
        colours_(executor_, surface_.mesh(), surface_.view().triangles, TextureUse::kPictures),
        scene_{locator.tree(), colours_.view(), {}, front_view(up_)} {
    // Those of an STL only repeat its triangles' own, or are wrong.
    if (surface_.mesh().info.asset) scene_.normals = CornerValues<Vec3>::of(surface_.mesh().normals);
    const double size = space_.box.diagonal();
    if (request.has(ViewMap::kDepth) && (size > 1e30 || size < 1e-30))
      throw Error(ErrorCode::kLimit, "float32 can't hold depths of this mesh's size; give --normalize");
  }

  ViewsResult run(const ViewSink& sink, Timeline& timeline) {
    ViewsResult result{request_.cameras, up_, {}, colours_.warnings()};
    if (request_.normalizing) result.transform = {space_.from_mesh.origin, space_.from_mesh.scale};
    if (result.cameras.empty()) {
      const double radius = OutputSpace::radius_of(surface_) * space_.from_mesh.scale;
      result.cameras = cameras_around(space_.box.center(), radius, up_, request_);
    }
    std::vector<PinholeCamera> in_tree = result.cameras;
    for (PinholeCamera& camera : in_tree) camera.eye = space_.to_trees.local(camera.eye);
    const auto cameras = executor_.template upload<PinholeCamera>(in_tree);
    timeline.lap("prepare");

    // Enough for each thread to write a few, if memory allows.
    constexpr size_t kMaxPixels = size_t{1} << 24;
    const size_t at_once = clamped<size_t>(kMaxPixels / request_.pixels(), 1, 4 * executor_.workers().size());
    for (size_t first = 0; first < cameras.size(); first += at_once) {
      const size_t count = lesser(at_once, cameras.size() - first);
      const Layers layers = render(cameras.data() + first, count);
      timeline.lap("cast");
      executor_.workers().run(count, [&](size_t view, unsigned /*worker*/) {
        const auto part_of = [&](const auto& layer) {
          return layer.empty() ? std::span(layer)
                               : std::span(layer).subspan(view * request_.pixels(), request_.pixels());
        };
        sink(first + view,
             {part_of(layers.colour), part_of(layers.depth), part_of(layers.normal), part_of(layers.mask)});
      });
      timeline.lap("write");
    }
    return result;
  }

 private:
  static constexpr bool kIsHost = requires { Executor::kIsHost; };

  struct Layers {
    HostBuffer<Texel> colour;
    HostBuffer<float> depth;
    HostBuffer<Rgb> normal;
    HostBuffer<uint8_t> mask;
  };

  template <class Buffer>
  auto on_host(Buffer buffer) {
    if constexpr (kIsHost) {
      return buffer;
    } else {
      return executor_.download(buffer.data(), buffer.size());
    }
  }

  Layers render(const PinholeCamera* cameras, size_t views) {
    const size_t count = views * request_.pixels();
    const auto size_of_map = [&](ViewMap map) { return request_.has(map) ? count : 0; };
    auto centres = executor_.template allocate<Texel>(count);
    auto colour = executor_.template allocate<Texel>(count);
    auto depth = executor_.template allocate<float>(size_of_map(ViewMap::kDepth));
    auto normal = executor_.template allocate<Rgb>(size_of_map(ViewMap::kNormal));
    auto mask = executor_.template allocate<uint8_t>(size_of_map(ViewMap::kMask));
    const ViewBatch batch{cameras, request_.width, request_.height, centres.data()};
    const CastViewRays<kIsHost ? 4 : 1> cast{scene_,       batch,         space_.to_trees.scale,
                                             depth.data(), normal.data(), mask.data()};
    executor_.for_each(views * cast.items_per_view(), cast);
    executor_.for_each(count, AntialiasViews{scene_, batch, request_.background, colour.data()});
    return {on_host(std::move(colour)), on_host(std::move(depth)), on_host(std::move(normal)),
            on_host(std::move(mask))};
  }

  Surface<Executor>& surface_;
  Executor& executor_;
  const ViewsRequest& request_;
  OutputSpace space_;
  UpAxis up_;
  SurfaceColours<Executor> colours_;
  PerspectiveScene scene_;
};

}  // namespace meshgauge
