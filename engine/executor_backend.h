// A Backend and its surfaces, written once for every executor. A Host owns the executor, and has:
//
//   Executor                       its type
//   with_executor(timeline, work)  calls work(executor) with the device ready
//   dispose(free)                  calls free(), which drops buffers, even if the device has failed
//   rest()                         gives back threads and scratch memory
//   kGathers                       only if it runs many meshes at once, which leaves out compare and remesh
#pragma once

#include "distance/compare.h"
#include "engine/load.h"
#include "measure/measure.h"
#include "mesh/caller_buffers.h"
#include "picture/painter.h"
#include "points/evaluate.h"
#include "solid/remesh/remesh.h"
#include "tables/tabulate.h"

namespace meshgauge {

template <class Host>
class ExecutorSurface final : public SurfaceHandle {
 public:
  using Executor = Host::Executor;

  // make(executor) gives the Surface.
  template <class Make>
  ExecutorSurface(std::shared_ptr<Host> host, Timeline& timeline, const Make& make) : host_(std::move(host)) {
    host_->with_executor(timeline, [&](Executor& executor) {
      std::unique_ptr<Surface<Executor>> surface = make(executor);
      surface->box();  // So that a mesh that is too small is refused here, whatever is asked of it.
      surface_ = std::move(surface);
    });
    timeline.lap("bounds");
    device_ = timeline.device;
  }

  ExecutorSurface(const ExecutorSurface&) = delete;
  ExecutorSurface& operator=(const ExecutorSurface&) = delete;
  ~ExecutorSurface() override {
    host_->dispose([this] {
      locator_.reset();
      searched_.reset();
      surface_.reset();
    });
  }

  void set_file(FileReport file) {
    file.welded = surface_->welding().was_done;
    file.unit = surface_->mesh().info.unit;
    file.scale = surface_->mesh().info.scale;
    file_ = std::move(file);
  }

  const std::string& device() const override { return device_; }
  PackedView arrays() const override { return surface_->view(); }

  Report measure(const Request& request, Timeline& timeline) override {
    Report report;
    host_->with_executor(timeline,
                         [&](Executor&) { report = meshgauge::measure(*surface_, request, timeline); });
    report.file = file_;
    return report;
  }

  Warnings tabulate(const TableRequest& request, TableSink& sink, Timeline& timeline) override {
    Warnings warnings;
    host_->with_executor(
        timeline, [&](Executor&) { warnings = meshgauge::tabulate(*surface_, request, sink, timeline); });
    return warnings;
  }

  PointResult evaluate(const PointRequest& request, PointSink& sink, Timeline& timeline) override {
    if (triangle_count() == 0)
      throw Error(ErrorCode::kEmpty, "the mesh has no triangles, so it has no surface");
    PointResult result;
    host_->with_executor(timeline, [&](Executor& executor) {
      result = PointEvaluation<Executor>(locator(), request).run(sink, timeline);
      if constexpr (requires { executor.wait(); }) executor.wait();  // For the request's destinations.
    });
    return result;
  }

  Picture draw(const PictureRequest& request, SurfaceHandle* other, Timeline& timeline) override {
    Picture picture;
    host_->with_executor(timeline, [&](Executor&) {
      Locator<Executor>* of_other =
          other == nullptr ? nullptr : &dynamic_cast<ExecutorSurface&>(*other).locator();
      picture = Painter<Executor>(*surface_, locator(), of_other, request, timeline).run();
    });
    return picture;
  }

  std::vector<Marks> find_marks(uint64_t most_places, Timeline& timeline) override {
    std::vector<Marks> marks;
    if (triangle_count() > 0)
      host_->with_executor(timeline, [&](Executor&) { marks = find_defects(*surface_, most_places).marks; });
    return marks;
  }

  Comparison compare(SurfaceHandle& other, const ComparisonRequest& request, Timeline& timeline) override {
    if constexpr (requires { Host::kGathers; }) {
      throw Error(ErrorCode::kInternal, "meshes of a group can't be compared");
    } else {
      return compare_with(other, request, timeline);
    }
  }

  Remeshed remesh(const RemeshOptions& options, Timeline& timeline) override {
    if constexpr (requires { Host::kGathers; }) {
      throw Error(ErrorCode::kInternal, "meshes of a group can't be remeshed");
    } else {
      Remeshed result;
      host_->with_executor(timeline, [&](Executor&) { result = meshgauge::remesh(*surface_, options); });
      return result;
    }
  }

  HostMesh download(Timeline& timeline) override {
    HostMesh mesh;
    host_->with_executor(timeline,
                         [&](Executor& executor) { mesh = download_mesh(executor, surface_->mesh()); });
    return mesh;
  }

  void rest() override { host_->rest(); }

 private:
  Locator<Executor>& locator() {
    if (!locator_) locator_.emplace(searched_.emplace(*surface_).without_repeated_points());
    return *locator_;
  }

  Comparison compare_with(SurfaceHandle& other, const ComparisonRequest& request, Timeline& timeline) {
    Comparison result{measure({}, timeline), other.measure({}, timeline)};
    auto* same_kind = dynamic_cast<ExecutorSurface*>(&other);
    const bool is_here = same_kind != nullptr && same_kind->device_ == device_;
    HostMesh elsewhere = is_here ? HostMesh() : other.download(timeline);
    host_->with_executor(timeline, [&](Executor& executor) {
      std::optional<Surface<Executor>> copy;
      if (!is_here) copy.emplace(executor, adopt_mesh(executor, std::move(elsewhere)), 0);
      SurfaceComparer<Executor>(request, result)
          .run(*surface_, is_here ? *same_kind->surface_ : *copy, timeline);
    });
    return result;
  }

  std::shared_ptr<Host> host_;
  std::unique_ptr<Surface<Executor>> surface_;
  std::optional<SurfaceOrCloud<Executor>> searched_;
  std::optional<Locator<Executor>> locator_;
  std::string device_;
  std::optional<FileReport> file_;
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
