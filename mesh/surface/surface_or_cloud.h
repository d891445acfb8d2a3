#pragma once

#include "mesh/duplicates.h"
#include "mesh/surface/surface.h"
#include "mesh/used_vertices.h"

namespace meshgauge {

struct IsFirstOfItsKind {
  static constexpr const char* kName = "select_firsts";
  const uint32_t* firsts;

  MG_HD bool operator()(size_t item) const { return firsts[item] == item; }
};

// A surface itself, or for a cloud one whose collapsed triangles are its points.
template <class Executor>
class SurfaceOrCloud {
 public:
  explicit SurfaceOrCloud(Surface<Executor>& given) : given_(given) {
    if (given.view().triangle_count > 0) return;
    check_limit(given.view().vertex_count, limits::kTriangles, "points");
    all_.emplace(given, nullptr, given.view().vertex_count);
  }

  bool is_cloud() const { return all_.has_value(); }
  Surface<Executor>& operator*() { return all_ ? all_->surface : given_; }
  Surface<Executor>* operator->() { return &**this; }

  // To search in. Scanners put each failed reading at one position, and all those would be equally near.
  Surface<Executor>& without_repeated_points() {
    if (is_cloud() && !distinct_) {
      Executor& executor = given_.executor();
      const PackedView& view = given_.view();
      BufferOf<Executor, uint32_t> firsts;
      count_duplicates(executor, view.vertex_count, SamePosition<PackedView>{view}, &firsts);
      const auto kept = select_items(executor, view.vertex_count, IsFirstOfItsKind{firsts.data()});
      distinct_.emplace(given_, kept.data(), kept.size());
    }
    return distinct_ ? distinct_->surface : given_;
  }

 private:
  struct Points {
    // `vertices` is null for all of them.
    Points(Surface<Executor>& cloud, const uint32_t* vertices, size_t count)
        : triangles(cloud.executor().template allocate<Triangle>(count)),
          surface(cloud.executor(),
                  PackedView{cloud.view().positions, triangles.data(), cloud.view().vertex_count, count}) {
      cloud.executor().for_each(count, PointsAsTriangles{vertices, triangles.data()});
    }

    BufferOf<Executor, Triangle> triangles;
    Surface<Executor> surface;
  };

  Surface<Executor>& given_;
  std::optional<Points> all_;
  std::optional<Points> distinct_;
};

}  // namespace meshgauge
