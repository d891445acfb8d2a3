// Makes surfaces, and answers with their records.
#include "integrations/c/surface.h"

#include "app/operations/compare.h"
#include "app/operations/inspect.h"
#include "app/operations/measure.h"
#include "app/options/parse.h"
#include "integrations/c/buffers.h"
#include "report/comparison.h"

using namespace meshgauge;
using namespace meshgauge::api;

void api::parse(const char* const* arguments, const std::function<void(CLI::App&)>& declare) {
  std::vector<std::string> words;
  for (; arguments != nullptr && *arguments != nullptr; ++arguments) words.emplace_back(*arguments);
  parse_arguments(std::move(words), declare);
}

int meshgauge_surface_open(const char* path, const meshgauge_options* options, meshgauge_surface** surface,
                           meshgauge_result** result) {
  return make_surface(path, surface, result, [&](std::unique_ptr<meshgauge_surface>& made) {
    require(path != nullptr, "path is null");
    const meshgauge_options asked = options_or_defaults(options);
    made = std::make_unique<meshgauge_surface>(
        load_mesh(path, load_options_of(asked), device_options_of(asked)));
    return Json::object();
  });
}

int meshgauge_surface_copy(const meshgauge_mesh* mesh, meshgauge_surface** surface,
                           meshgauge_result** result) {
  return make_surface("", surface, result, [&](std::unique_ptr<meshgauge_surface>& made) {
    const meshgauge_mesh whole = complete(mesh, "mesh");
    const StridedView arrays = arrays_of(whole);
    // This also waits for their stream.
    run_in_place({.kind = BufferJob::Kind::kValidate, .mesh = arrays}, whole);
    made = std::make_unique<meshgauge_surface>(
        mesh_from_arrays(arrays, ArrayUse::kCopy, whole.on_gpu != 0 ? whole.device : -1, whole.threads));
    return Json::object();
  });
}

void meshgauge_surface_free(meshgauge_surface* surface) { delete surface; }

int meshgauge_surface_arrays(meshgauge_surface* surface, meshgauge_mesh* out, meshgauge_result** result) {
  return ask_in_turn(surface, result, [&](const LoadedMesh& mesh) {
    const size_t size = complete(out, "out").struct_size;
    const PackedView arrays = mesh.arrays();
    const meshgauge_mesh whole{.struct_size = size,
                               .positions = {arrays.positions, arrays.vertex_count, 0, MESHGAUGE_FLOAT64},
                               .triangles = {arrays.triangles, arrays.triangle_count, 0, MESHGAUGE_INT32},
                               .on_gpu = mesh.gpu() >= 0 ? 1 : 0,
                               .device = std::max(mesh.gpu(), 0)};
    std::memcpy(out, &whole, std::min(size, sizeof whole));
    return Json::object();
  });
}

int meshgauge_surface_measure(meshgauge_surface* surface, const meshgauge_options* options,
                              meshgauge_result** result) {
  return ask_in_turn(surface, result, [&](const LoadedMesh& mesh) {
    return measure_mesh(mesh, request_of(options_or_defaults(options)));
  });
}

int meshgauge_surface_inspect(meshgauge_surface* surface, const char* const* arguments,
                              meshgauge_result** result) {
  return ask_in_turn(surface, result, [&](const LoadedMesh& mesh) {
    InspectRequest request;
    parse(arguments, [&](CLI::App& parser) { request.bind(parser, {}); });
    return inspect_mesh(mesh, request);
  });
}

int meshgauge_surface_diff(meshgauge_surface* a, meshgauge_surface* b, const meshgauge_diff_options* options,
                           meshgauge_result** result) {
  return guarded("", result, [&] {
    require(a != nullptr && b != nullptr, "a surface is null");
    const ComparisonRequest request = request_of(options_or_defaults(options));
    std::mutex none;
    const std::scoped_lock turn(a->own->mutex, a == b ? none : b->own->mutex);
    return comparison_json(compare_meshes(a->own->mesh, b->own->mesh, request), nullptr);
  });
}
