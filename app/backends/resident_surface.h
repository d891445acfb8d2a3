#pragma once

#include "algorithms/points/locator.h"
#include "app/backends/backend.h"
#include "mesh/surface/surface_or_cloud.h"

namespace meshgauge {

// A SurfaceHandle as a task sees it: with its executor's type.
template <class Executor>
class ResidentSurface : public SurfaceHandle {
 public:
  Surface<Executor>& surface() const { return *surface_; }
  const std::optional<FileReport>& file() const { return file_; }

  Locator<Executor>& locator() {
    if (!locator_) locator_.emplace(searched_.emplace(*surface_).without_repeated_points());
    return *locator_;
  }

  // Another surface of the same back end.
  static ResidentSurface& beside(SurfaceHandle& other) { return dynamic_cast<ResidentSurface&>(other); }

  PackedView arrays() const override { return surface_->view(); }
  const MeshInfo& info() const override { return surface_->mesh().info; }

  void set_file(FileReport file) {
    file.welded = surface_->welding().was_done;
    file.unit = info().unit;
    file.scale = info().scale;
    file.needed_folder = info().needed_folder;
    file_ = std::move(file);
  }

 protected:
  // Drops all that it held before.
  void hold(std::unique_ptr<Surface<Executor>> surface) {
    locator_.reset();
    searched_.reset();
    surface_ = std::move(surface);
  }

 private:
  std::unique_ptr<Surface<Executor>> surface_;
  std::optional<SurfaceOrCloud<Executor>> searched_;
  std::optional<Locator<Executor>> locator_;
  std::optional<FileReport> file_;
};

}  // namespace meshgauge
