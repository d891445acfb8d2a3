// A Backend and its surfaces, written once for every executor. A Host owns the executor, and has:
//
//   Executor                       its type
//   with_executor(timeline, work)  calls work(executor) with the device ready
//   dispose(free)                  calls free(), which drops buffers, even if the device has failed
//   release_scratch()              gives back threads and scratch memory
//   kIsMultiMesh                   only if it runs many meshes at once, which rules out tasks with kRunsAlone
#pragma once

#include "app/backends/load.h"
#include "app/backends/task_list.h"
#include "mesh/caller_buffers.h"

namespace meshgauge {

template <class Host>
class ExecutorSurface final : public ResidentSurface<typename Host::Executor> {
 public:
  using Executor = Host::Executor;

  // make(executor) gives the Surface.
  template <class Make>
  ExecutorSurface(std::shared_ptr<Host> host, Timeline& timeline, const Make& make) : host_(std::move(host)) {
    host_->with_executor(timeline, [&](Executor& executor) {
      std::unique_ptr<Surface<Executor>> surface = make(executor);
      surface->box();  // So that a mesh that is too small is refused here, whatever is asked of it.
      this->hold(std::move(surface));
    });
    timeline.lap("bounds");
    device_ = timeline.device;
  }

  ExecutorSurface(const ExecutorSurface&) = delete;
  ExecutorSurface& operator=(const ExecutorSurface&) = delete;
  ~ExecutorSurface() override {
    host_->dispose([this] { this->hold(nullptr); });
  }

  const std::string& device() const override { return device_; }

  std::unique_ptr<SurfaceHandle> adopt_beside(HostMesh mesh, const std::optional<FileReport>& file,
                                              Timeline& timeline) override {
    auto other = std::make_unique<ExecutorSurface>(host_, timeline, [&](Executor& executor) {
      return std::make_unique<Surface<Executor>>(executor, adopt_mesh(executor, std::move(mesh)),
                                                 Sections().needs(), Welding<Executor>{file && file->welded});
    });
    if (file) other->set_file(*file);
    return other;
  }

  HostMesh download(Timeline& timeline) override {
    HostMesh mesh;
    host_->with_executor(timeline,
                         [&](Executor& executor) { mesh = download_mesh(executor, this->surface().mesh()); });
    return mesh;
  }

  void release_scratch() override { host_->release_scratch(); }

 private:
  void run_task(const std::type_info& type, const void* task, void* result, Timeline& timeline) override {
    const auto run_one_of = [&]<class... Task>(TaskList<Task...> /*list*/) {
      return ((type == typeid(Task) && try_to_run(*static_cast<const Task*>(task), result, timeline)) || ...);
    };
    if (!run_one_of(AllTasks())) throw Error(ErrorCode::kInternal, "this back end can't run that task");
  }

  template <class Task>
  bool try_to_run(const Task& task, void* result, Timeline& timeline) {
    constexpr bool kCanRun = !requires { Host::kIsMultiMesh && Task::kRunsAlone; };
    if constexpr (kCanRun) {
      host_->with_executor(
          timeline, [&](Executor&) { *static_cast<Task::Result*>(result) = run_on(*this, task, timeline); });
    }
    return kCanRun;
  }

  std::shared_ptr<Host> host_;
  std::string device_;
};

template <class Host>
class ExecutorBackend final : public Backend {
 public:
  using Executor = Host::Executor;

  template <class... Arguments>
  explicit ExecutorBackend(Arguments... arguments) : host_(std::make_shared<Host>(arguments...)) {}

  std::unique_ptr<SurfaceHandle> load(const Input& input, const LoadOptions& options, Needs needs,
                                      Timeline& timeline) override {
    timeline.times_kernels = options.timing;
    auto surface = std::make_unique<ExecutorSurface<Host>>(host_, timeline, [&](Executor& executor) {
      return load_surface(executor, input, options, needs, timeline);
    });
    surface->set_file(
        {input.path, input.format->name, input.stored_bytes, false, timeline.reader == "tinyobjloader"});
    return surface;
  }

  std::unique_ptr<SurfaceHandle> from_arrays(const StridedView& arrays, ArrayUse use, Needs needs,
                                             Timeline& timeline) override {
    return std::make_unique<ExecutorSurface<Host>>(host_, timeline, [&](Executor& executor) {
      validate(executor, arrays);
      return std::make_unique<Surface<Executor>>(executor, packed_mesh(executor, arrays, use), needs);
    });
  }

  std::unique_ptr<SurfaceHandle> adopt(HostMesh mesh, Needs needs, Timeline& timeline) override {
    return std::make_unique<ExecutorSurface<Host>>(host_, timeline, [&](Executor& executor) {
      return std::make_unique<Surface<Executor>>(executor, adopt_mesh(executor, std::move(mesh)), needs);
    });
  }

 private:
  std::shared_ptr<Host> host_;
};

}  // namespace meshgauge
