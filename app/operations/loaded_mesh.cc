#include "app/operations/loaded_mesh.h"

#include <filesystem>

#include "app/batch/side_file_search.h"
#include "io/dependencies.h"

namespace meshgauge {

std::unique_ptr<Backend> open_backend(int gpu, unsigned threads) {
  return gpu < 0 ? make_cpu_backend(threads) : cuda_gpus().open(gpu, threads, 0);
}

Input Provenance::reopen() const {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) ? open_mesh_or_points(path, load) : Input();
}

bool Provenance::is_unchanged() const {
  return !stamps.empty() && std::ranges::all_of(stamps, [](const auto& file) {
    return stamp_of_file(file.first) == file.second;
  });
}

void Provenance::protect_side_files_from(const std::vector<std::string>& outputs) const {
  std::error_code missing;
  const uint64_t bytes = std::filesystem::file_size(path, missing);
  if (missing) return;
  SideFileGuard guard({{path, bytes}}, load);
  for (const std::string& output : outputs) guard.protect_from(output);
}

LoadedMesh::LoadedMesh(std::unique_ptr<SurfaceHandle> surface, Provenance provenance)
    : surface_(std::move(surface)), provenance_(std::move(provenance)) {
  surface_->release_scratch();
}

int LoadedMesh::gpu() const {
  const std::string& device = surface_->device();
  return device == "cpu" ? -1 : std::stoi(device.substr(device.find(':') + 1));
}

void LoadedMesh::refuse_if_strict(const std::vector<Warning>& warnings) const {
  if (provenance_.load.strict) refuse_warnings(warnings);
}

LoadedMesh load_mesh(const std::string& path, const LoadOptions& load, const DeviceOptions& device) {
  Engine engine(device);
  Dependencies files;
  const Input input = open_mesh_or_points(path, load, {.dependencies = &files});
  std::unique_ptr<SurfaceHandle> surface;
  engine.run(workload_of(input, load, kAnyOperation), 0, [&](Backend& backend) {
    Timeline timeline;
    surface = backend.load(input, load, kAnyOperation, timeline);
  });
  Provenance provenance{std::filesystem::absolute(path), input.format, load, device.threads};
  for (const auto& [name, stamp] : files.files) provenance.stamps[std::filesystem::absolute(name)] = stamp;
  return {std::move(surface), std::move(provenance)};
}

LoadedMesh mesh_from_arrays(const StridedView& arrays, ArrayUse use, int gpu, unsigned threads) {
  Timeline timeline;
  return {open_backend(gpu, threads)->from_arrays(arrays, use, kAnyOperation, timeline),
          {.threads = threads}};
}

LoadedMesh mesh_on_device(HostMesh mesh, int gpu, Provenance provenance) {
  Timeline timeline;
  auto surface = open_backend(gpu, provenance.threads)->adopt(std::move(mesh), kAnyOperation, timeline);
  return {std::move(surface), std::move(provenance)};
}

}  // namespace meshgauge
