// Measures a list of meshes that lie in a caller's arrays: side by side on the cores, or in shared launches.
#include <fmt/ranges.h>

#include "core/workers.h"
#include "integrations/python/native/held_mesh.h"

namespace meshgauge::python {
namespace {

class ArrayBatch {
 public:
  explicit ArrayBatch(const Call& call)
      : call_(call), request_(request_in(call, &threads_)), reports_(call.arrays.size() / 2) {}

  const std::vector<std::string>& run() {
    const int gpu = call_.arrays.at(0).gpu;
    if (gpu < 0) {
      Workers workers(threads_);
      const auto threads_each = static_cast<unsigned>(divide_up(workers.size(), reports_.size()));
      workers.run(reports_.size(),
                  [&](size_t mesh, unsigned) { measure(mesh, *make_cpu_backend(threads_each)); });
      return reports_;
    }
    await_arrays(gpu);
    measure_in_groups(gpu);
    for (size_t mesh = 0; mesh < reports_.size(); ++mesh) {
      if (!reports_[mesh].empty()) continue;
      // A standing back end keeps the memory that it has used.
      measure(mesh,
              size_of(mesh) <= kLargestSmallMesh ? standing_backend(gpu) : *open_backend(gpu, threads_));
    }
    return reports_;
  }

 private:
  static constexpr size_t kLargestSmallMesh = 100'000;

  size_t size_of(size_t mesh) const {
    return call_.arrays[2 * mesh].count + call_.arrays[2 * mesh + 1].count;
  }

  void measure(size_t mesh, Backend& backend) {
    try {
      Timeline timeline;
      const std::unique_ptr<SurfaceHandle> surface = backend.from_arrays(
          call_.arrays_of_mesh(mesh), ArrayUse::kShare, request_.sections.needs(), timeline);
      reports_[mesh] = json_text(surface->measure(request_, timeline));
    } catch (const Error& error) {
      throw Error(error.code(), fmt::format("mesh {}: {}", mesh, error.what()));
    }
  }

  // Whatever fails here is tried again alone, which names the cause.
  void measure_in_groups(int gpu) {
    constexpr size_t kWorthAGroup = 64;
    constexpr size_t kLargestGroup = 256;
    std::vector<size_t> small;
    for (size_t mesh = 0; mesh < reports_.size(); ++mesh) {
      if (size_of(mesh) <= kLargestSmallMesh) small.push_back(mesh);
    }
    if (small.size() < kWorthAGroup) return;
    const std::unique_ptr<MultiMeshRunner> runner = cuda_gpus().open_multi_mesh(gpu, {});
    for (size_t first = 0; first < small.size(); first += kLargestGroup) {
      const auto work = [&](size_t place, Backend& backend) {
        try {
          measure(small[first + place], backend);
        } catch (const std::exception&) {
          return;
        }
      };
      runner->run(lesser(kLargestGroup, small.size() - first), work, [](bool /*is_waiting*/) {});
    }
  }

  const Call& call_;
  unsigned threads_ = 0;
  Request request_;
  std::vector<std::string> reports_;  // Empty until they are measured.
};

}  // namespace

Reply measure_arrays(const Call& call) {
  Reply reply;
  reply.json = fmt::format("[{}]", fmt::join(ArrayBatch(call).run(), ","));
  return reply;
}

}  // namespace meshgauge::python
