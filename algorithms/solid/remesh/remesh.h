// The solid's surface, drawn anew on a lattice. docs/repair.md explains the method.
#pragma once

#include <cfloat>

#include "algorithms/solid/remesh/placement.h"
#include "algorithms/solid/remesh/thin_walls.h"
#include "algorithms/solid/shape.h"
#include "mesh/remeshing.h"

namespace meshgauge {

template <class Executor>
class Remesher {
 public:
  // The surface must have some area.
  Remesher(Surface<Executor>& surface, const RemeshOptions& options)
      : executor_(surface.executor()),
        shape_(Shape<Executor>::of(surface)),
        solid_(shape_.solid(options.solid)),
        frame_(solid_.frame()),
        offset_(options.offset.given(surface.surface_box().diagonal())),
        box_(surface.surface_box().grown(offset_)),
        lattice_(Lattice::around({frame_.local(box_.min), frame_.local(box_.max)}, options.cells)),
        margin_(margin_for(options.for_floats ? FLT_EPSILON : DBL_EPSILON)) {
    if (offset_ > kLargestOffset * surface.surface_box().diagonal()) {
      throw Error(ErrorCode::kLimit, "--offset is over the limit of the mesh's own diagonal");
    }
  }

  Remeshed run() {
    // First, since it may build the tree anew that the rays then use too.
    const Bvh offset_from = offset_ > 0 ? shape_.welded().mesh_bvh(frame_).bvh : Bvh{};
    const SolidRays rays = SolidRays::of(solid_);
    auto words = executor_.template filled<uint64_t>(lattice_.words(), 0);
    executor_.for_each(lattice_.columns(), MarkSolid{rays, lattice_, words.data()});
    if (offset_ > 0) {
      executor_.for_each(lattice_.columns(),
                         MarkNearSurface{offset_from, lattice_, offset_ * frame_.scale, words.data()});
    }
    Remeshed result{contour({lattice_, words.data()}, rays, offset_from), cell(), offset_};
    find_thin_walls(rays, result);
    return result;
  }

 private:
  static constexpr double kLargestOffset = 1;

  double cell() const { return lattice_.cell / frame_.scale; }

  // Rounding keeps the order of coordinates. So the contour stays sound if no vertex reaches its edge's end.
  double margin_for(double epsilon) const {
    const double farthest =
        greater(max_component(abs_components(box_.min)), max_component(abs_components(box_.max)));
    const double needed = 2 * epsilon * (farthest + cell()) / cell();
    if (needed > 0.25) {
      throw Error(
          ErrorCode::kLimit,
          "the mesh lies so far from the origin that the output's numbers can't tell its cells apart; "
          "write OBJ, PLY, OFF or 3MF, or take fewer cells");
    }
    return greater(needed, 1.0 / 64);
  }

  HostMesh contour(const MarkedLattice& marks, const SolidRays& rays, const Bvh& offset_from) {
    const auto vertex_scan = executor_.scan(lattice_.words(), ListCrossedEdges{marks});
    const uint64_t vertices = vertex_scan.total.value;
    if (vertices == 0) return {};
    check_limit(2 * vertices, limits::kTriangles, "triangles after remeshing");
    auto first_vertices = executor_.template allocate<uint32_t>(lattice_.words());
    auto edges = executor_.template allocate<LatticeEdge>(vertices);
    executor_.emit(vertex_scan, ListCrossedEdges{marks, first_vertices.data(), edges.data()});

    MeshOf<Executor> mesh{executor_.template allocate<Vec3>(vertices)};
    executor_.for_each(vertices, PlaceContourVertices{rays, solid_.mended().without_caps().triangle_count,
                                                      offset_from, offset_ * frame_.scale, marks, margin_,
                                                      edges.data(), mesh.positions.data()});

    const auto cases = executor_.template upload<CubeCase>(cube_cases());
    ListContourTriangles list{marks, cases.data(), first_vertices.data()};
    const auto triangle_scan = executor_.scan(lattice_.words(), list);
    check_limit(triangle_scan.total.value, limits::kTriangles, "triangles after remeshing");
    mesh.triangles = executor_.template allocate<Triangle>(triangle_scan.total.value);
    list.triangles = mesh.triangles.data();
    executor_.emit(triangle_scan, list);
    return download_triangles(executor_, mesh);
  }

  void find_thin_walls(const SolidRays& rays, Remeshed& result) {
    constexpr size_t kSamples = 20'000;
    result.thin_share = 0;
    const double limit = cell() - 2 * offset_;
    if (limit <= 0) return;
    const PackedView& mesh = shape_.welded().view();
    auto samples = executor_.template allocate<Sample>(kSamples);
    Sampler<Executor>(executor_, mesh, {}, SampleWeight::kArea).draw(0, 0, kSamples, samples.data());
    const FindThinWalls find{rays, mesh, samples.data(), limit * frame_.scale};
    if (would_exceed(executor_, kSamples, find, limits::search_steps(kSamples)))
      return result.thin_share.reset();
    const Flaw thin = reduce_slow(executor_, kSamples, find).samples;
    result.thin_share = static_cast<double>(thin.count) / kSamples;
    result.thinnest_at = thin.at;
  }

  Executor& executor_;
  Shape<Executor>& shape_;
  const Solid<Executor>& solid_;
  UnitFrame frame_;
  double offset_;
  Box box_;
  Lattice lattice_;  // In the frame.
  double margin_;
};

template <class Executor>
Remeshed remesh(Surface<Executor>& surface, const RemeshOptions& options) {
  if (surface.view().triangle_count == 0 || surface.areas().range.max == 0) {
    throw Error(ErrorCode::kEmpty, "no triangle of the mesh has any area, so there is no surface to remesh");
  }
  return Remesher<Executor>(surface, options).run();
}

}  // namespace meshgauge
