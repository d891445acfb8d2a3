// A mesh that a library's caller keeps between operations.
#pragma once

#include "app/backends/engine.h"
#include "io/write/content.h"

namespace meshgauge {

// What a surface is loaded with if any operation may follow.
inline constexpr Needs kAnyOperation = needs::kReuse | needs::kAdjacency | needs::kAllThatIsWritten;

// Where a mesh came from.
struct Provenance {
  std::string path;  // Absolute. Empty for arrays.
  const Format* format = nullptr;
  LoadOptions load;
  unsigned threads = 0;

  // What it has lost since: all that a `dropped` warning names, and what forbids replacing its file.
  Contents gone = 0;
  std::vector<std::string> losses;
  bool was_repaired = false;

  // Of the file and its side files when they were read, by path.
  std::map<std::string, uint64_t> stamps;
  bool is_unchanged() const;
  bool is_as_read() const { return !was_repaired && losses.empty() && is_unchanged(); }

  // The file, which holds more than the mesh does, such as its author's comments. Empty if it is gone.
  Input reopen() const;

  // Throws if an output is one of that file's side files.
  void protect_side_files_from(const std::vector<std::string>& outputs) const;
};

// One caller at a time.
class LoadedMesh {
 public:
  // The surface must have been loaded with kAnyOperation.
  LoadedMesh(std::unique_ptr<SurfaceHandle> surface, Provenance provenance);

  ScratchGuard surface() const { return ScratchGuard(surface_.get()); }
  PackedView arrays() const { return surface_->arrays(); }
  const Provenance& provenance() const { return provenance_; }

  // -1 for the CPU.
  int gpu() const;

  // Throws the first warning if the mesh was loaded with --strict.
  void refuse_if_strict(const std::vector<Warning>& warnings) const;

 private:
  std::unique_ptr<SurfaceHandle> surface_;
  Provenance provenance_;
};

LoadedMesh load_mesh(const std::string& path, const LoadOptions& load, const DeviceOptions& device);

// In these three, `gpu` is -1 for the CPU.
std::unique_ptr<Backend> open_backend(int gpu, unsigned threads);

// The arrays must be sound, and in that device's memory.
LoadedMesh mesh_from_arrays(const StridedView& arrays, ArrayUse use, int gpu, unsigned threads);
LoadedMesh mesh_on_device(HostMesh mesh, int gpu, Provenance provenance);

}  // namespace meshgauge
