#pragma once

#include "app/operations/loaded_mesh.h"
#include "integrations/python/native/call.h"

namespace meshgauge::python {

// Python lets one call at a time use it.
struct HeldMesh final : Held {
  explicit HeldMesh(LoadedMesh loaded) : mesh(std::move(loaded)) {}
  LoadedMesh mesh;
};

inline const LoadedMesh& mesh_in(const Call& call, size_t index = 0) {
  return call.held_at<HeldMesh>(index).mesh;
}

// `facts` with their "warnings", and as "notices" the messages that become Python's warnings.
Json with_notices(const Json& facts, const std::vector<Warning>& warnings);

// It holds the mesh, and says where its arrays are.
Reply reply_with(LoadedMesh mesh, Json facts = Json::object());

// Returns once the arrays that Python has handed over for this GPU are ready to be read and written.
void await_arrays(int gpu);

// The calling thread's, which it keeps: opening one takes longer than measuring a small mesh.
Backend& standing_backend(int gpu);

// The options of a report, for a mesh that the caller has chosen.
Request request_in(const Call& call, unsigned* threads = nullptr);

}  // namespace meshgauge::python
