// The operations that make a mesh from a file, from arrays, or from one on another device.
#include <list>

#include "app/options/mesh_options.h"
#include "core/cpu/executor.h"
#include "gpu/devices.h"
#include "gpu/executor.h"
#include "integrations/python/native/held_mesh.h"

namespace meshgauge::python {
namespace {

struct Receiver {
  explicit Receiver(int device) : executor(workers, {.device = device}) {}
  Workers workers{1};
  gpu::Executor executor;
  std::unique_ptr<Backend> backend;  // Opened on first use.
};

// One thread's, by GPU. They are never freed, since a thread may end after CUDA has, or in a forked process.
// A later thread takes them over instead.
class Receivers {
 public:
  Receivers() {
    const std::scoped_lock lock(spare().mutex);
    if (spare().sets.empty()) spare().sets.emplace_back();
    own_.splice(own_.end(), spare().sets, spare().sets.begin());
  }
  Receivers(const Receivers&) = delete;
  Receivers& operator=(const Receivers&) = delete;
  ~Receivers() {
    const std::scoped_lock lock(spare().mutex);
    spare().sets.splice(spare().sets.end(), own_);
  }

  Receiver& of(int gpu) { return own_.front().try_emplace(gpu, gpu).first->second; }

 private:
  using Sets = std::list<std::map<int, Receiver>>;
  struct Spare {
    std::mutex mutex;
    Sets sets;
  };

  static Spare& spare() {
    static auto* const all = new Spare();
    return *all;
  }

  Sets own_;
};

Receiver& own_receiver(int gpu) {
  thread_local Receivers receivers;
  return receivers.of(gpu);
}

// DLPack makes a stream of ours wait for an array's own. This is that stream. The GPU must be current.
gpu::Executor& receiver_for(int gpu) { return own_receiver(gpu).executor; }

// Calls work(executor) with one that can read the arrays.
template <class Work>
auto beside_arrays(int gpu, const Work& work) {
  if (gpu >= 0) {
    const gpu::DeviceScope scope(gpu);
    return work(receiver_for(gpu));
  }
  Workers workers(1);
  cpu::Executor executor(workers);
  return work(executor);
}

int gpu_named_in(const Call& call) {
  int gpu = -1;
  call.parse([&](CLI::App& parser) { parser.add_option("--gpu", gpu); });
  return gpu;
}

}  // namespace

StridedView Call::arrays_of_mesh(size_t mesh) const {
  const Array& vertices = arrays.at(2 * mesh);
  const Array& triangles = arrays.at(2 * mesh + 1);
  check_limit(vertices.count, limits::kVertices, "vertices");
  check_limit(triangles.count, limits::kTriangles, "triangles");
  if (vertices.count == 0) throw Error(ErrorCode::kEmpty, "the mesh has no vertices");
  return {vertices.rows, triangles.rows, vertices.count, triangles.count};
}

Reply reply_with(LoadedMesh mesh, Json facts) {
  const PackedView arrays = mesh.arrays();
  facts["gpu"] = mesh.gpu();
  facts["vertices"] = {reinterpret_cast<uintptr_t>(arrays.positions), arrays.vertex_count};
  facts["triangles"] = {reinterpret_cast<uintptr_t>(arrays.triangles), arrays.triangle_count};
  return {facts, std::make_unique<HeldMesh>(std::move(mesh))};
}

void await_arrays(int gpu) {
  if (gpu < 0) return;
  const gpu::DeviceScope scope(gpu);
  receiver_for(gpu).wait();
}

Backend& standing_backend(int gpu) {
  const gpu::DeviceScope scope(gpu);
  std::unique_ptr<Backend>& backend = own_receiver(gpu).backend;
  if (!backend) backend = open_backend(gpu, 0);
  return *backend;
}

Reply stream_of_gpu(const Call& call) {
  const int gpu = gpu_named_in(call);
  const gpu::DeviceScope scope(gpu);
  return Json(reinterpret_cast<uintptr_t>(receiver_for(gpu).stream()));
}

Reply load(const Call& call) {
  std::string path;
  MeshOptions options;
  call.parse([&](CLI::App& parser) {
    parser.add_option("PATH", path);
    options.bind(parser);
  });
  return reply_with(load_mesh(path, options.load, options.device));
}

Reply from_arrays(const Call& call) {
  unsigned threads = 0;
  bool copies = false;
  call.parse([&](CLI::App& parser) {
    with_value(parser.add_option("--threads", threads), whole_number(1, 4096));
    parser.add_flag("--copy", copies);
  });
  const StridedView arrays = call.arrays_of_mesh(0);
  const int gpu = call.arrays[0].gpu;
  await_arrays(gpu);
  return reply_with(mesh_from_arrays(arrays, copies ? ArrayUse::kCopy : ArrayUse::kShare, gpu, threads));
}

Reply hash_arrays(const Call& call) {
  const StridedView arrays = call.arrays_of_mesh(0);
  return Json(beside_arrays(call.arrays[0].gpu, [&](auto& executor) {
    return executor.reduce(std::max(arrays.vertex_count, arrays.triangle_count), HashArrays{arrays}).value;
  }));
}

Reply copy_to(const Call& call) {
  const LoadedMesh& mesh = mesh_in(call);
  Timeline timeline;
  return reply_with(
      mesh_on_device(mesh.surface()->download(timeline), gpu_named_in(call), mesh.provenance()));
}

}  // namespace meshgauge::python
