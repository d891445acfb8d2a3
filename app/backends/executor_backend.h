// A Backend and its surfaces, written once for every executor. A Host owns the executor, and has:
//
//   Executor                       its type
//   with_executor(timeline, work)  calls work(executor) with the device ready
//   dispose(free)                  calls free(), which drops buffers, even if the device has failed
//   release_scratch()              gives back threads and scratch memory
//   kIsMultiMesh                   only if it runs many meshes at once, which rules out compare and remesh
#pragma once

#include "algorithms/distance/compare.h"
#include "algorithms/measure/measure.h"
#include "algorithms/points/evaluate.h"
#include "algorithms/render/renderer.h"
#include "algorithms/solid/remesh/remesh.h"
#include "algorithms/tables/tabulate.h"
#include "app/backends/load.h"
#include "mesh/caller_buffers.h"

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
    file.needed_folder = surface_->mesh().info.needed_folder;
    file_ = std::move(file);
  }

  const std::string& device() const override { return device_; }
  PackedView arrays() const override { return surface_->view(); }
  const MeshInfo& info() const override { return surface_->mesh().info; }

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
      picture = Renderer<Executor>(*surface_, locator(), of_other, request, timeline).run();
    });
    return picture;
  }

  std::vector<Marks> find_marks(uint64_t max_places, Timeline& timeline) override {
    std::vector<Marks> marks;
    if (triangle_count() > 0)
      host_->with_executor(timeline, [&](Executor&) { marks = find_defects(*surface_, max_places).marks; });
    return marks;
  }

  Comparison compare(SurfaceHandle& other, const ComparisonRequest& request, Timeline& timeline,
                     const AfterComparing& then) override {
    if constexpr (requires { Host::kIsMultiMesh; }) {
      throw Error(ErrorCode::kInternal, "meshes of a group can't be compared");
    } else {
      Comparison result{.b_scale = unit_factor(other.info(), info()),
                        .b_turn = UpAxisTurn::between(defined_up(other.info(), request.up),
                                                      defined_up(info(), request.up))};
      auto* second = dynamic_cast<ExecutorSurface*>(&other);
      std::unique_ptr<ExecutorSurface> copy;
      if (second == nullptr || second->device_ != device_ || result.b_scale != 1 || result.b_turn) {
        copy = converted_copy_of(other, result, timeline);
        second = copy.get();
      }
      result.a = measure({}, timeline);
      result.b = second->measure({}, timeline);
      host_->with_executor(timeline, [&](Executor&) {
        SurfaceComparer<Executor>(request, result).run(*surface_, *second->surface_, timeline);
      });
      if (then) then(*this, *second, result);
      return result;
    }
  }

  Remeshed remesh(const RemeshOptions& options, Timeline& timeline) override {
    if constexpr (requires { Host::kIsMultiMesh; }) {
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

  void release_scratch() override { host_->release_scratch(); }

 private:
  Locator<Executor>& locator() {
    if (!locator_) locator_.emplace(searched_.emplace(*surface_).without_repeated_points());
    return *locator_;
  }

  std::unique_ptr<ExecutorSurface> converted_copy_of(SurfaceHandle& other, const Comparison& conversion,
                                                     Timeline& timeline) {
    const std::optional<FileReport> file = other.measure({Sections::none()}, timeline).file;
    HostMesh mesh = other.download(timeline);
    if (conversion.b_turn) conversion.b_turn->apply(mesh);
    if (conversion.b_scale != 1) {
      multiply_positions(mesh, conversion.b_scale);
      mesh.info.unit = info().unit;
    }
    auto copy = std::make_unique<ExecutorSurface>(host_, timeline, [&](Executor& executor) {
      return std::make_unique<Surface<Executor>>(executor, adopt_mesh(executor, std::move(mesh)),
                                                 Sections().needs(), Welding<Executor>{file && file->welded});
    });
    if (file) copy->set_file(*file);
    return copy;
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
