// Computes the arrays of a PointRequest piece by piece.
#pragma once

#include <future>

#include "algorithms/points/point_fields.h"
#include "algorithms/points/sources.h"
#include "algorithms/points/surface_voxels.h"
#include "core/timeline.h"

namespace meshgauge {

template <class Executor>
class PointEvaluation {
 public:
  PointEvaluation(Locator<Executor>& locator, const PointRequest& request)
      : locator_(locator),
        surface_(locator.surface()),
        executor_(surface_.executor()),
        request_(request),
        arrays_(request.arrays()),
        space_(OutputSpace::of(surface_, request.normalizing)) {}

  PointResult run(PointSink& sink, Timeline& timeline) {
    prepare();
    stage_barrier(executor_);
    timeline.lap("prepare");
    PointGenerator<Executor> supply(locator_, request_, space_, result_.is_closed.value_or(false));
    sink.begin();
    std::future<void> writing;  // Of the piece before.
    for (uint64_t first = 0; first < request_.rows(); first += kRowsAtOnce) {
      const size_t count = lesser<uint64_t>(kRowsAtOnce, request_.rows() - first);
      HostBuffer<char> bytes = evaluate(supply.piece(first, count), first);
      timeline.lap("compute");
      if (!request_.destinations.empty()) continue;
      if (writing.valid()) writing.get();
      const bool is_last = first + count == request_.rows();
      writing = std::async(
          is_last ? std::launch::deferred : std::launch::async | std::launch::deferred,
          [this, &sink, count, own = std::move(bytes)] { sink.add(pieces_of(own.data(), count)); });
      if (is_last) writing.get();
      timeline.lap("write");
    }
    return std::move(result_);
  }

 private:
  using enum PointField;
  static constexpr size_t kRowsAtOnce = size_t{1} << (requires { Executor::kIsHost; } ? 20 : 21);

  bool has_floats() const { return request_.reals == NumberType::kFloat32; }
  double largest_coordinate() const { return has_floats() ? 1e37 : limits::kCoordinate; }

  void prepare() {
    if (has_floats()) check_floats();
    if (request_.normalizing) result_.transform = {space_.from_mesh.origin, space_.from_mesh.scale};
    if (request_.source == PointSource::kGrid) result_.grid = grid_for(request_, space_.box);
    if (request_.has(kColor)) prepare_colours();
    if (!request_.needs_solid()) return;
    std::optional<Length> gap = request_.gap;
    if (gap && !gap->is_percentage) gap->value /= space_.from_mesh.scale;
    result_.is_closed = locator_.use_solid(gap);
    stage_barrier(executor_);
    if (request_.has(kSdf) || request_.has(kInside) || request_.source == PointSource::kInside)
      locator_.require_inside();
    const bool has_sdf = request_.has(kSdf) && !request_.is_on_surface();
    if ((has_sdf || request_.starts_on_boundary()) && locator_.outer_boundary().has_reached_work_limit()) {
      result_.warnings.add(
          {"work_limit",
           "its triangles intersect in too many places to find the solid's boundary, so buried "
           "ones count too; repair --remesh removes them"});
    }
  }

  void check_floats() {
    const double farthest =
        greater(max_component(abs_components(space_.box.min)), max_component(abs_components(space_.box.max)));
    const double diagonal = space_.box.diagonal();
    if (farthest > largest_coordinate() || (diagonal > 0 && diagonal < 1e-18)) {
      throw Error(ErrorCode::kLimit,
                  "float32 can't hold numbers of this mesh's size; normalise it, or take float64");
    }
    if (request_.is_one_matrix && (request_.is_on_surface() || request_.has(kTriangle)) &&
        surface_.view().triangle_count > 1U << 24) {
      throw Error(ErrorCode::kLimit,
                  "float32 can't number over 16,777,216 triangles; write .npz, or take float64");
    }
    const bool writes_places = request_.source < PointSource::kGrid || request_.has(kClosest);
    if (writes_places && farthest > 1000 * diagonal) {
      result_.warnings.add(
          {"precision_lost",
           "the mesh lies so far from the origin that float32 moves points by over 0.003% of its "
           "size; normalise it, or take float64"});
    }
  }

  void prepare_colours() {
    colours_.emplace(executor_, surface_.mesh(), surface_.view().triangles, TextureUse::kPoints);
    result_.warnings.merge(colours_->warnings());
    if (!colours_->view().has_colours) {
      result_.warnings.add(
          {"no_colors", "no vertex, face or material has a colour, so all points are white"});
    }
  }

  // The arrays of a piece follow each other, each from a multiple of eight bytes on.
  static size_t room_for(const PointArray& array, size_t rows) {
    return divide_up(rows * array.row_bytes(), 8) * 8;
  }

  std::vector<std::string_view> pieces_of(const char* bytes, size_t rows) const {
    std::vector<std::string_view> pieces;
    for (const PointArray& array : arrays_) {
      pieces.emplace_back(bytes, rows * array.row_bytes());
      bytes += room_for(array, rows);
    }
    return pieces;
  }

  void check(const PointList& list, uint64_t first) {
    const FirstFault fault =
        executor_.reduce(list.count, FindInvalidPoint{list.points, largest_coordinate()});
    if (!fault.found()) return;
    throw Error(ErrorCode::kBadNumber, "point " + std::to_string(first + fault.record) +
                                           " is NaN, infinite or over the limit of " +
                                           (has_floats() ? "1e37" : "1e50"));
  }

  Located<Executor> locate(const PointList& list) {
    const auto has_any = [&](std::initializer_list<PointField> fields) {
      return !request_.is_on_surface() &&
             std::ranges::any_of(fields, [&](PointField field) { return request_.has(field); });
    };
    const LocatingNeeds needs{has_any({kDistance, kClosest, kTriangle, kColor}), has_any({kSdf, kInside}),
                              false, request_.has(kWinding), has_any({kSdf})};
    return needs.distances || needs.sides || needs.generalised_windings ? locator_.locate(list, needs)
                                                                        : Located<Executor>();
  }

  BufferOf<Executor, uint8_t> find_touched_cells(uint64_t first, size_t count) {
    if (!request_.has(kSurface)) return {};
    auto marks = executor_.template filled<uint8_t>(count, 0);
    const MarkTouchedCells mark{surface_.view(), locator_.tree(), space_,        result_.grid.value(),
                                request_.count,  first,           first + count, marks.data()};
    executor_.for_each(mark.count(), mark);
    return marks;
  }

  // Returns the piece's arrays, unless they have destinations.
  HostBuffer<char> evaluate(const PointPiece<Executor>& piece, uint64_t first) {
    const PointList list{piece.points.data(), piece.points.size(), space_.to_trees};
    if (!request_.is_on_surface()) check(list, first);
    const Located<Executor> located = locate(list);
    const auto touched = find_touched_cells(first, list.count);
    const double scale = space_.from_mesh.scale;
    WritePointFields write{list,
                           {surface_.view(), locator_.frame()},
                           request_.source == PointSource::kEdges ? scale : scale * scale,
                           colours_ ? colours_->view() : ColourView(),
                           piece.samples.data(),
                           located.nearness.data(),
                           located.to_boundary(),
                           located.sides.data(),
                           touched.data()};
    size_t bytes = 0;
    for (const PointArray& array : arrays_)
      bytes += request_.destinations.empty() ? room_for(array, list.count) : 0;
    auto staged = executor_.template allocate<char>(bytes);
    size_t offset = 0;
    for (size_t number = 0; number < arrays_.size(); ++number) {
      const PointArray& array = arrays_[number];
      aim_at(
          array,
          staged.empty() ? request_.destinations[number] + first * array.row_bytes() : staged.data() + offset,
          write);
      offset += room_for(array, list.count);
    }
    executor_.for_each(list.count, write);
    if constexpr (requires { Executor::kIsHost; }) {
      return staged;
    } else {
      return executor_.download(staged.data(), staged.size());
    }
  }

  static void aim_at(const PointArray& array, char* cells, WritePointFields& write) {
    for (const PointField field : array.fields) {
      write.cells[static_cast<size_t>(field)] = {cells, static_cast<uint32_t>(array.row_bytes()), array.type};
      cells += PointArray{{field}, array.type}.row_bytes();
    }
  }

  Locator<Executor>& locator_;
  Surface<Executor>& surface_;
  Executor& executor_;
  const PointRequest& request_;
  std::vector<PointArray> arrays_;
  OutputSpace space_;
  std::optional<SurfaceColours<Executor>> colours_;
  PointResult result_;
};

}  // namespace meshgauge
