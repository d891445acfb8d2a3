#pragma once

#include "app/backends/executor_backend.h"
#include "gpu/multi_mesh/executor.h"

namespace meshgauge {

// A MultiMeshRunner, written once for every device.
template <class Device>
class DeviceMultiMeshRunner : public MultiMeshRunner {
 public:
  DeviceMultiMeshRunner(Device& device, uint64_t memory)
      : fibre_scheduler_(device, memory), backend_(&fibre_scheduler_) {}

  uint64_t memory() const override { return fibre_scheduler_.memory_limit(); }

  void run(size_t meshes, const Work& work, const std::function<void(bool)>& on_waiting) override {
    fibre_scheduler_.run(meshes, [&](size_t mesh) { work(mesh, backend_); }, on_waiting);
  }

  MultiMeshProfile profile() const override { return fibre_scheduler_.profile(); }

 private:
  class Host {
   public:
    using Executor = multi_mesh::Executor<Device>;
    static constexpr bool kIsMultiMesh = true;

    explicit Host(multi_mesh::FibreScheduler* fibre_scheduler) : executor_(*fibre_scheduler) {}

    template <class Job>
    void with_executor(Timeline& /*timeline*/, const Job& job) {
      job(executor_);
    }

    static void dispose(const std::function<void()>& free) { free(); }
    static void release_scratch() {}

   private:
    Executor executor_;
  };

  multi_mesh::FibreScheduler fibre_scheduler_;
  ExecutorBackend<Host> backend_;
};

}  // namespace meshgauge
