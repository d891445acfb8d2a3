// The operations that make another surface, a picture or a file.
#include "app/operations/robot.h"
#include "app/operations/simplify.h"
#include "app/operations/views.h"
#include "integrations/c/surface.h"

using namespace meshgauge;
using namespace meshgauge::api;

int meshgauge_surface_repair(meshgauge_surface* surface, const char* const* arguments,
                             meshgauge_surface** repaired, meshgauge_result** result) {
  return make_surface("", repaired, result, [&](std::unique_ptr<meshgauge_surface>& made) {
    require(surface != nullptr, "surface is null");
    RepairPipelineOptions options;
    parse(arguments, [&](CLI::App& parser) { options.bind(parser); });
    const std::scoped_lock turn(surface->own->mutex);
    RepairResult outcome = repair_mesh(surface->own->mesh, options);
    made = std::make_unique<meshgauge_surface>(std::move(outcome.mesh));
    made->original = surface->own;
    made->repair = options;
    return with_warnings(outcome.record, outcome.warnings);
  });
}

int meshgauge_surface_simplify(meshgauge_surface* surface, const char* const* arguments,
                               meshgauge_surface** simplified, meshgauge_result** result) {
  return make_surface("", simplified, result, [&](std::unique_ptr<meshgauge_surface>& made) {
    require(surface != nullptr, "surface is null");
    SimplifyRequest request;
    parse(arguments, [&](CLI::App& parser) { request.bind(parser); });
    const std::scoped_lock turn(surface->own->mutex);
    SimplifyResult outcome = simplify_mesh(surface->own->mesh, request);
    made = std::make_unique<meshgauge_surface>(std::move(outcome.mesh));
    return with_warnings(outcome.record, outcome.warnings);
  });
}

int meshgauge_surface_collision(meshgauge_surface* surface, const char* const* arguments,
                                meshgauge_surface** shapes, meshgauge_result** result) {
  return make_surface("", shapes, result, [&](std::unique_ptr<meshgauge_surface>& made) {
    require(surface != nullptr, "surface is null");
    CollisionRequest request;
    parse(arguments, [&](CLI::App& parser) { request.bind(parser); });
    const std::scoped_lock turn(surface->own->mutex);
    CollisionResult outcome = enclose_mesh(surface->own->mesh, request);
    made = std::make_unique<meshgauge_surface>(std::move(outcome.mesh));
    return with_warnings(outcome.record, outcome.warnings);
  });
}

int meshgauge_surface_save_robot(meshgauge_surface* surface, const char* path, const char* const* arguments,
                                 meshgauge_result** result) {
  return ask_in_turn(surface, result, [&](const LoadedMesh& mesh) {
    require(path != nullptr, "path is null");
    RobotRequest request;
    parse(arguments, [&](CLI::App& parser) { request.bind(parser, nullptr); });
    const RobotResult outcome = save_as_robot(mesh, path, request);
    return with_warnings(outcome.record, outcome.warnings);
  });
}

int meshgauge_surface_save(meshgauge_surface* surface, const char* path, const char* const* arguments,
                           meshgauge_result** result) {
  return guarded("", result, [&] {
    require(surface != nullptr && path != nullptr, "surface or path is null");
    SaveRequest request{path};
    parse(arguments, [&](CLI::App& parser) { request.bind(parser); });
    GuardedMesh& source = surface->original ? *surface->original : *surface->own;
    const std::scoped_lock turn(source.mutex);
    return with_warnings(Json::object(), surface->original
                                             ? save_repaired_mesh(source.mesh, surface->repair, request)
                                             : save_mesh(source.mesh, request));
  });
}

int meshgauge_surface_render(meshgauge_surface* surface, const char* path, const char* const* arguments,
                             meshgauge_result** result) {
  return ask_in_turn(surface, result, [&](const LoadedMesh& mesh) {
    RenderRequest request;
    parse(arguments, [&](CLI::App& parser) { request.bind(parser); });
    const auto output = path == nullptr ? std::nullopt : std::optional<std::string>(path);
    if (request.wants_views()) {
      RenderedViews views = render_views(mesh, request, output);
      meshgauge_result answer(with_warnings(views.transforms, views.warnings.sorted()));
      answer.views = std::move(views);
      return answer;
    }
    const Picture picture = render_mesh(mesh, request.picture, output);
    Json record{{"width", picture.width}, {"height", picture.height}, {"channels", picture.channels()}};
    record.update(facts_json(picture));
    meshgauge_result answer(with_warnings(record, picture.warnings.sorted()));
    answer.pixels = picture.interleaved();
    return answer;
  });
}

const void* meshgauge_result_views(const meshgauge_result* result, const char* layer) {
  if (result == nullptr || layer == nullptr) return nullptr;
  const RenderedViews& views = result->views;
  const std::string_view name = layer;
  if (name == "color") return views.colour.data();
  if (name == "depth") return views.depth.data();
  if (name == "normal") return views.normal.data();
  return name == "mask" ? views.mask.data() : nullptr;
}
