// What `render` draws of meshes in memory.
#pragma once

#include "app/backends/tasks/render.h"
#include "app/backends/tasks/views.h"
#include "tests/support/remeshing.h"

namespace meshgauge::testing {

inline Picture draw_on(Backend& backend, const std::string& bytes, const PictureRequest& request,
                       const std::string& other = "") {
  Timeline timeline;
  const auto from = other.empty() ? nullptr : backend.load(input_of(other), {}, 0, timeline);
  return backend.load(input_of(bytes), {}, needs_of(request), timeline)
      ->run(RenderTask{request, from.get()}, timeline);
}

// Between them, they run every kernel.
inline std::vector<std::pair<std::string, PictureRequest>> picture_cases(uint32_t width) {
  Random random(6);
  const std::string flawed = joined({random_soup(random), inside_out(sphere(1)), box({1, 1, 1})}).obj();
  const std::string solid = joined({torus(20, 9), shifted(box({1, 1, 1}), {0, 0, 1})}).stl();
  const std::string cloud = Soup{torus(30, 20).positions}.obj();
  using enum RenderMode;
  const auto request = [&](RenderMode show, ViewName view = ViewName::kIso) {
    return PictureRequest{
        .width = width, .height = width * 3 / 4, .view = view, .show = show, .wireframe = show == kParts};
  };
  PictureRequest distances = request(kDistance);
  distances.deviation = {"distance", {{-2, -2, -2}, {2, 2, 2}}, 1, {}, Vec3{1, 0, 0}};
  PictureRequest transparent = request(kShaded);
  transparent.background = {.is_transparent = true};
  return {{solid, transparent},
          {flawed, request(kDefects, ViewName::kSheet)},
          {flawed, request(kNormals)},
          {flawed, request(kParts)},
          {solid, request(kThickness)},
          {solid, request(kOverhang, ViewName::kUnderside)},
          {cloud, request(kShaded)},
          {sample_files().at("vertex-colours.obj"), request(kShaded, ViewName::kFront)},
          {sample_files().at("cut-out.glb"), request(kShaded)},
          {solid, distances}};
}

inline Picture draw_case(Backend& backend, const std::pair<std::string, PictureRequest>& own) {
  return draw_on(backend, own.first, own.second, own.second.deviation ? sphere(2).obj() : "");
}

inline bool is_as_on_cpu(const Picture& picture, const std::pair<std::string, PictureRequest>& own) {
  return std::ranges::equal(picture.interleaved(), draw_case(*make_cpu_backend(3), own).interleaved());
}

// The bytes of each view, with its maps.
inline std::vector<std::string> views_on(Backend& backend, const std::string& bytes, uint32_t width) {
  const ViewsRequest request{.width = width,
                             .height = width / 2 + 1,
                             .count = 5,
                             .maps = {ViewMap::kDepth, ViewMap::kNormal, ViewMap::kMask}};
  std::vector<std::string> views(request.count);
  const ViewSink sink = [&](size_t number, const View& view) {
    for (const auto layer : {std::as_bytes(view.colour), std::as_bytes(view.depth),
                             std::as_bytes(view.normal), std::as_bytes(view.mask)})
      views[number].append(reinterpret_cast<const char*>(layer.data()), layer.size());
  };
  Timeline timeline;
  backend.load(input_of(bytes), {}, needs::kColours, timeline)->run(ViewsTask{request, sink}, timeline);
  return views;
}

inline void expect_same_pictures(Backend& backend, uint32_t width) {
  const auto cases = picture_cases(width);
  for (size_t mesh = 0; mesh < cases.size(); ++mesh)
    EXPECT_TRUE(is_as_on_cpu(draw_case(backend, cases[mesh]), cases[mesh])) << mesh;
  for (const std::string& bytes :
       {sample_files().at("cut-out.glb"), joined({torus(20, 9), box({1, 1, 1})}).stl()})
    EXPECT_TRUE(views_on(backend, bytes, width) == views_on(*make_cpu_backend(3), bytes, width));
}

inline void expect_same_pictures_in_a_group(MultiMeshRunner& multi_mesh_runner, uint32_t width) {
  const auto cases = picture_cases(width);
  std::vector<Picture> pictures(cases.size());
  const auto work = [&](size_t mesh, Backend& backend) {
    EXPECT_NO_THROW(pictures[mesh] = draw_case(backend, cases[mesh]));
  };
  multi_mesh_runner.run(cases.size(), work, [](bool) {});
  for (size_t mesh = 0; mesh < cases.size(); ++mesh)
    EXPECT_TRUE(is_as_on_cpu(pictures[mesh], cases[mesh])) << mesh;
}

}  // namespace meshgauge::testing
