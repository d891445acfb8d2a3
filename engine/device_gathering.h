#pragma once

#include "engine/executor_backend.h"
#include "gather/executor.h"

namespace meshgauge {

// A Gathering, written once for every device.
template <class Device>
class DeviceGathering : public Gathering {
 public:
  DeviceGathering(Device& device, uint64_t memory) : gatherer_(device, memory), backend_(&gatherer_) {}

  uint64_t memory() const override { return gatherer_.memory_limit(); }

  void run(size_t meshes, const Work& work, const std::function<void(bool)>& on_waiting) override {
    gatherer_.run(meshes, [&](size_t mesh) { work(mesh, backend_); }, on_waiting);
  }

  GatherProfile profile() const override { return gatherer_.profile(); }

 private:
  class Host {
   public:
    using Executor = gather::Executor<Device>;
    static constexpr bool kGathers = true;

    explicit Host(gather::Gatherer* gatherer) : executor_(*gatherer) {}

    template <class Job>
    void with_executor(Timeline& /*timeline*/, const Job& job) {
      job(executor_);
    }

    static void dispose(const std::function<void()>& free) { free(); }
    static void rest() {}

   private:
    Executor executor_;
  };

  gather::Gatherer gatherer_;
  ExecutorBackend<Host> backend_;
};

}  // namespace meshgauge
