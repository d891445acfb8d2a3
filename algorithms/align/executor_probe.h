// A ProbedSurface that lies in an executor's memory.
#pragma once

#include "algorithms/align/probed_surface.h"
#include "algorithms/distance/surface_distance.h"
#include "mesh/download_facets.h"
#include "mesh/surface/sampling.h"
#include "mesh/surface/surface_or_cloud.h"

namespace meshgauge {

// One from each of `count` equal runs of triangles.
struct PickTriangles {
  static constexpr const char* kName = "pick_triangles";
  PackedView mesh;
  size_t count;
  SurfacePoint* points;

  MG_HD void operator()(size_t index) const {
    const size_t first = index * mesh.triangle_count / count;
    const size_t end = (index + 1) * mesh.triangle_count / count;
    const Facet facet = facet_of(mesh, first + multiply_high(random_bits(0, index), end - first));
    points[index] = {facet.center(), facet.normal()};
  }
};

struct FindNearestPoints {
  static constexpr const char* kName = "nearest_points";
  static constexpr bool kIsSlow = true;
  MeshBvh tree;
  const Vec3* points;
  SurfacePoint* nearest;

  MG_HD void operator()(size_t index) const {
    constexpr uint64_t kMaxSteps = 512;  // Where it takes more, many facets are about as near.
    const Vec3 point = tree.frame.local(points[index]);
    uint64_t steps = 0;
    const Facet& facet = tree.bvh.facets[tree.bvh.nearest({point, 0, kInfinity, kMaxSteps}, steps).facet];
    nearest[index] = {tree.frame.original(PreparedTriangle(facet).nearest_to(point)), facet.normal()};
  }
};

struct MovePositions {
  static constexpr const char* kName = "move_positions";
  const Vec3* positions;
  Transform move;
  Vec3* moved;

  MG_HD void operator()(size_t vertex) const { moved[vertex] = move.point(positions[vertex]); }
};

template <class Executor>
class ExecutorProbe final : public ProbedSurface {
 public:
  // It must have a vertex.
  explicit ExecutorProbe(Surface<Executor>& given)
      : given_(given), surface_(given_.without_repeated_points()), executor_(given.executor()) {}

  SurfaceMoments moments() override { return SurfaceMoments::of(surface_); }
  double diagonal() override { return surface_.surface_box().diagonal(); }
  size_t triangle_count() override { return surface_.view().triangle_count; }

  std::vector<SurfacePoint> sample_area(size_t count) override {
    if (!surface_.has_area()) return sample_triangles(count);
    auto samples = executor_.template allocate<Sample>(count);
    Sampler<Executor>(executor_, surface_.view(), surface_.mesh().info, SampleWeight::kArea)
        .draw(0, 0, count, samples.data());
    std::vector<SurfacePoint> points;
    for (const Sample& sample : executor_.download(samples.data(), count))
      points.push_back({sample.position, sample.normal});
    return points;
  }

  std::vector<SurfacePoint> sample_triangles(size_t count) override {
    auto points = executor_.template allocate<SurfacePoint>(lesser(count, triangle_count()));
    executor_.for_each(points.size(), PickTriangles{surface_.view(), points.size(), points.data()});
    return download_vector(executor_, points);
  }

  std::vector<Facet> facets() override { return download_facets(executor_, surface_.view()); }

  std::vector<SurfacePoint> nearest_to(std::span<const Vec3> points) override {
    const auto queries = executor_.template upload<Vec3>(points);
    auto nearest = executor_.template allocate<SurfacePoint>(points.size());
    executor_.for_each(points.size(), FindNearestPoints{surface_.mesh_bvh(), queries.data(), nearest.data()});
    return download_vector(executor_, nearest);
  }

  DistanceAnswer distance_from(ProbedSurface& other, const Transform& move,
                               const DistanceQuestion& question) override {
    PackedView mesh = dynamic_cast<ExecutorProbe&>(other).surface_.view();
    auto moved = executor_.template allocate<Vec3>(mesh.vertex_count);
    executor_.for_each(moved.size(), MovePositions{mesh.positions, move, moved.data()});
    mesh.positions = moved.data();

    const auto [bvh, frame] = surface_.mesh_bvh();
    DistanceGoal goal = DistanceGoal::for_triangles(mesh.triangle_count + triangle_count());
    goal.accuracy = question.accuracy * frame.scale;
    if (question.limit) goal.limit = *question.limit * frame.scale;
    goal.stops_past_limit = true;
    // Moving rounds too, by as much as the surfaces are far from the origin.
    goal.rounding *= 4 + (manhattan_length(move.origin) + manhattan_length(frame.origin)) * frame.scale / 16;
    DistanceSearch<Executor> search(executor_, mesh, frame, bvh);
    const double given = question.known * frame.scale;
    double known = given;
    const double upper = search.bound(goal, known) / frame.scale;
    return {upper,
            only_if(known > given, move.inverse_similarity().point(frame.original(search.farthest_point())))};
  }

 private:
  SurfaceOrCloud<Executor> given_;
  Surface<Executor>& surface_;
  Executor& executor_;
};

}  // namespace meshgauge
