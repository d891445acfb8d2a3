#pragma once

#include "integrations/python/native/call.h"
#include "io/write/outgoing.h"

namespace meshgauge::python {

inline constexpr Needs kAnyQuestion = needs::kReuse | needs::kAdjacency | needs::kAllThatIsWritten;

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
};

// Python lets one call at a time use it.
class HeldMesh final : public Held {
 public:
  HeldMesh(std::unique_ptr<SurfaceHandle> surface, Provenance origin)
      : provenance(std::move(origin)), surface_(std::move(surface)) {
    surface_->release_scratch();
  }

  ScratchGuard guarded_surface() const { return ScratchGuard(surface_.get()); }

  // -1 for the CPU.
  int gpu() const { return surface_->device() == "cpu" ? -1 : std::stoi(surface_->device().substr(4)); }

  const Provenance provenance;

 private:
  std::unique_ptr<SurfaceHandle> surface_;
};

std::unique_ptr<Backend> open_backend(int gpu, unsigned threads);

// Adds their "warnings", and as "notices" the messages that become Python's warnings.
void add_warnings(const std::vector<Warning>& warnings, Json& facts);

// It holds the surface, and says where its arrays are.
Reply reply_with(std::unique_ptr<SurfaceHandle> surface, const Provenance& provenance,
                 Json facts = Json::object());

// Returns once the arrays that Python has handed over for this GPU are ready to be read and written.
void await_arrays(int gpu);

}  // namespace meshgauge::python
