// What `render` draws of meshes in memory.
#pragma once

#include "app/backends/tasks/render.h"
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
  return {{flawed, request(kDefects, ViewName::kSheet)},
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
  return std::ranges::equal(picture.pixels, draw_case(*make_cpu_backend(3), own).pixels);
}

inline void expect_same_pictures(Backend& backend, uint32_t width) {
  const auto cases = picture_cases(width);
  for (size_t mesh = 0; mesh < cases.size(); ++mesh)
    EXPECT_TRUE(is_as_on_cpu(draw_case(backend, cases[mesh]), cases[mesh])) << mesh;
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
