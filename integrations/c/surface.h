// The C interface's handle of a loaded mesh.
#pragma once

#include <mutex>

#include "app/operations/repair.h"
#include "integrations/c/arguments.h"
#include "integrations/c/result.h"

namespace meshgauge::api {

// Calls on one mesh take turns.
struct GuardedMesh {
  explicit GuardedMesh(LoadedMesh loaded) : mesh(std::move(loaded)) {}

  LoadedMesh mesh;
  std::mutex mutex;
};

// `arguments` ends with a null, and may be null itself.
void parse(const char* const* arguments, const std::function<void(CLI::App&)>& declare);

}  // namespace meshgauge::api

struct meshgauge_surface {  // NOLINT(readability-identifier-naming)
  explicit meshgauge_surface(meshgauge::LoadedMesh mesh)
      : own(std::make_shared<meshgauge::api::GuardedMesh>(std::move(mesh))) {}

  std::shared_ptr<meshgauge::api::GuardedMesh> own;

  // For the result of a repair: what save_repaired_mesh() needs. The original's own handle may be gone.
  std::shared_ptr<meshgauge::api::GuardedMesh> original;
  meshgauge::RepairPipelineOptions repair;
};

namespace meshgauge::api {

// Like guarded(), for ask(mesh).
template <class Ask>
int ask_in_turn(meshgauge_surface* surface, meshgauge_result** result, const Ask& ask) {
  return guarded("", result, [&] {
    require(surface != nullptr, "surface is null");
    const std::scoped_lock turn(surface->own->mutex);
    return ask(surface->own->mesh);
  });
}

// Like guarded(), for make(made), which gives the record. The caller gets the surface only if all went well.
template <class Make>
int make_surface(const char* path, meshgauge_surface** surface, meshgauge_result** result, const Make& make) {
  if (surface != nullptr) *surface = nullptr;
  std::unique_ptr<meshgauge_surface> made;
  const int status = guarded(path, result, [&] {
    require(surface != nullptr, "there is no place for the new surface");
    return make(made);
  });
  if (status == 0) *surface = made.release();
  return status;
}

}  // namespace meshgauge::api
