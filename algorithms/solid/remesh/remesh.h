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
        options_(options) {
    if (offset_ > kLargestOffset * surface.surface_box().diagonal()) {
      throw Error(ErrorCode::kLimit, "--offset is over the limit of the mesh's own diagonal");
    }
  }

  Remeshed run() {
    // First, since it may build the tree anew that the rays then use too.
    const OffsetSurface of_all{offset_ > 0 ? shape_.welded().mesh_bvh(frame_).bvh : Bvh{},
                               offset_ * frame_.scale};
    const SolidRays rays = SolidRays::of(solid_);
    lay_out_lattice();
    Remeshed result{.offset = offset_, .before = solid_.least_counts()};
    const OffsetSurface of_thin = thicken_thin_walls(rays, result);
    auto words = executor_.template filled<uint64_t>(lattice_.words(), 0);
    executor_.for_each(lattice_.columns(), MarkSolid{rays, lattice_, words.data()});
    for (const OffsetSurface& near : {of_all, of_thin}) {
      if (near.offset > 0)
        executor_.for_each(lattice_.columns(), MarkNearSurface{near, lattice_, words.data()});
    }
    result.cell = cell();
    const MeshOf<Executor> mesh = contour({lattice_, words.data()}, rays, of_all, of_thin);
    result.after = count_bodies(view_of(mesh));
    result.mesh = download_triangles(executor_, mesh);
    return result;
  }

 private:
  static constexpr double kLargestOffset = 1;

  void lay_out_lattice() {
    lattice_ = Lattice::around({frame_.local(box_.min), frame_.local(box_.max)}, options_.cells);
    margin_ = margin_for(options_.for_floats ? FLT_EPSILON : DBL_EPSILON);
  }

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

  MeshOf<Executor> contour(const MarkedLattice& marks, const SolidRays& rays, const OffsetSurface& of_all,
                           const OffsetSurface& of_thin) {
    Contour<Executor> contour = find_contour(executor_, marks);
    MeshOf<Executor> mesh{executor_.template allocate<Vec3>(contour.edges.size()),
                          std::move(contour.triangles)};
    executor_.for_each(contour.edges.size(), PlaceContourVertices{rays,
                                                                  solid_.mended().first_cap(),
                                                                  solid_.mended().shell_numbers().size(),
                                                                  {of_all, of_thin},
                                                                  marks,
                                                                  margin_,
                                                                  contour.edges.data(),
                                                                  mesh.positions.data()});
    return mesh;
  }

  BodyCounts count_bodies(const PackedView& mesh) {
    BodyCounts counts;
    if (mesh.triangle_count == 0) return counts;
    Surface<Executor> surface(executor_, mesh);
    for (const SurfaceTotal& shell : list_patches(surface, SumPatches{{mesh, frame_}}).totals)
      ++(shell.volume < 0 ? counts.cavities : counts.bodies);
    return counts;
  }

  // What is thinner than a cell would slip between the points of the lattice. All within half a cell's
  // diagonal of it holds a layer of points without gaps.
  OffsetSurface thicken_thin_walls(const SolidRays& rays, Remeshed& result) {
    constexpr size_t kSamples = 20'000;
    constexpr double kHalfDiagonal = 0.87;
    result.thin_share = 0;
    const double limit = cell() - 2 * offset_;
    if (limit <= 0) return {};
    const PackedView& mesh = shape_.welded().view();
    auto samples = executor_.template allocate<Sample>(kSamples);
    Sampler<Executor>(executor_, mesh, {}, SampleWeight::kArea).draw(0, 0, kSamples, samples.data());
    const FindThinWalls find{rays, mesh, samples.data(), limit * frame_.scale};
    const double share_of_work =
        static_cast<double>(kSamples) / static_cast<double>(kSamples + 4 * mesh.triangle_count);
    if (would_exceed(executor_, kSamples, find, share_of_work * limits::search_steps(mesh.triangle_count))) {
      result.thin_share.reset();
      return {};
    }
    const Flaw thin = reduce_slow(executor_, kSamples, find).samples;
    result.thin_share = static_cast<double>(thin.count) / kSamples;
    result.thinnest_at = thin.at;
    if (thin.count == 0 && solid_.properties().sheet_area == 0) return {};
    auto marks = executor_.template allocate<uint32_t>(mesh.triangle_count);
    executor_.for_each(marks.size(), MarkThinTriangles{find, options_.keeps_sheets, marks.data()});
    const auto chosen = select_items(executor_, marks.size(), IsMarked{marks.data()});
    if (chosen.empty()) return {};
    auto triangles = executor_.template allocate<Triangle>(chosen.size());
    executor_.for_each(chosen.size(), GatherChosenTriangles{mesh.triangles, chosen.data(), triangles.data()});
    thin_bvh_.emplace(executor_,
                      PackedView{mesh.positions, triangles.data(), mesh.vertex_count, chosen.size()},
                      shape_.welded().surface_box(), frame_, BvhDetail::kFull);
    box_ = box_.grown(kHalfDiagonal * max_component(box_.size()) / (options_.cells - 2 * kHalfDiagonal));
    lay_out_lattice();
    result.thickness = 2 * kHalfDiagonal * cell();
    return {thin_bvh_->view(), kHalfDiagonal * lattice_.cell};
  }

  Executor& executor_;
  Shape<Executor>& shape_;
  const Solid<Executor>& solid_;
  UnitFrame frame_;
  double offset_;
  Box box_;
  const RemeshOptions& options_;
  Lattice lattice_{};  // In the frame.
  double margin_ = 0;
  std::optional<BuiltBvh<Executor>> thin_bvh_;
};

template <class Executor>
Remeshed remesh(Surface<Executor>& surface, const RemeshOptions& options) {
  if (surface.view().triangle_count == 0 || surface.areas().range.max == 0) {
    throw Error(ErrorCode::kEmpty, "no triangle of the mesh has any area, so there is no surface to remesh");
  }
  return Remesher<Executor>(surface, options).run();
}

}  // namespace meshgauge
