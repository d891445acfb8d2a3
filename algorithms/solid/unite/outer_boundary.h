// What `sdf` measures to: the boundary of the bodies' union, and what lies outside it of sheets and walls.
#pragma once

#include "algorithms/solid/boundary.h"
#include "algorithms/solid/unite/executor_searches.h"
#include "algorithms/solid/unite/hairline_gaps.h"

namespace meshgauge {

template <class Executor>
class OuterBoundary {
 public:
  OuterBoundary(const SolidBoundary<Executor>& solid, std::span<const NegativeVolume> negative_volumes)
      : executor_(solid.closed->executor()),
        mended_(solid.mended),
        gap_(2 * kRoundingShare * solid.box.diagonal()) {
    const bool has_other_faces =
        solid.is_cut() || mended_.first_cap() > mended_.first_fill() ||
        std::ranges::count(mended_.plan().shells, ShellRole::kSpare, &Shell::role) > 0;
    if (!has_other_faces && !may_have_buried_faces()) return;
    UnionInput input = bodies_and_sheets();
    if (solid.is_cut()) input.add_negative_volumes(negative_volumes, solid.owners());
    try {
      if constexpr (requires { Executor::kIsHost; }) {
        build(std::move(input), has_other_faces, executor_.workers());
      } else {
        Workers workers(1);
        build(std::move(input), has_other_faces, workers);
      }
    } catch (const Error& error) {
      if (error.code() != ErrorCode::kLimit) throw;
      has_reached_work_limit_ = true;
    }
  }

  // Null if the mesh's own triangles will do, or must.
  Surface<Executor>* surface() const { return surface_.get(); }
  bool has_reached_work_limit() const { return has_reached_work_limit_; }

 private:
  bool may_have_buried_faces() const {
    const std::vector<Shell>& shells = mended_.plan().shells;
    const auto is_plain = [](const Shell& shell) {
      return shell.box.empty() || shell.role == ShellRole::kBody;
    };
    // Several bodies may be flush without touching.
    const auto is_body = [](const Shell& shell) {
      return shell.role == ShellRole::kBody && !shell.box.empty();
    };
    if (const auto bodies = std::ranges::count_if(shells, is_body); bodies != 1) return bodies > 1;
    return !std::ranges::all_of(shells, is_plain) || mended_.flaws().two_sided.count > 0 ||
           !mended_.cleaned_intersections().are_ruled_out();
  }

  UnionInput bodies_and_sheets() const {
    const PackedView filled = triangles_between(mended_.filled().view(), 0, mended_.first_cap());
    UnionInput input{executor_.download(filled.positions, filled.vertex_count),
                     executor_.download(filled.triangles, filled.triangle_count)};
    const auto shells = executor_.download(mended_.shell_numbers().data(), filled.triangle_count);
    for (size_t triangle = 0; triangle < shells.size(); ++triangle) {
      const Shell* shell = shells[triangle] == kNone ? nullptr : &mended_.plan().shells[shells[triangle]];
      Triangle& own = input.triangles[triangle];
      if (shell == nullptr || shell->sign() == 0) own = collapsed(own);
      if (shell != nullptr && shell->sign() < 0) own = own.reversed();
      input.operands.push_back(shell != nullptr && shell->role == ShellRole::kBody ? 0 : kSheetOperand);
    }
    for (const Triangle own : download_vector(executor_, mended_.cleaned().two_sided.cancelled)) {
      if (!own.collapsed()) input.triangles.push_back(own);
    }
    input.operands.resize(input.triangles.size(), kSheetOperand);
    return input;
  }

  void build(UnionInput input, bool has_other_faces, Workers& workers) {
    if (input.weld(true, workers).empty()) return;
    ExecutorSearches<Executor> searches(executor_);
    UnionBoundary boundary = boundary_without_gaps(input, gap_, searches, workers);
    for (const Fin& fin : boundary.fins) boundary.triangles.push_back(fin.corners);
    if (boundary.triangles.empty() || (boundary.is_whole && !has_other_faces)) return;
    input.positions.append(boundary.new_positions);
    positions_ = executor_.adopt(std::move(input.positions));
    triangles_ = executor_.adopt(std::move(boundary.triangles));
    surface_ = std::make_unique<Surface<Executor>>(
        executor_, PackedView{positions_.data(), triangles_.data(), positions_.size(), triangles_.size()});
  }

  Executor& executor_;
  const MendedSurface<Executor>& mended_;
  double gap_;
  BufferOf<Executor, Vec3> positions_;
  BufferOf<Executor, Triangle> triangles_;
  std::unique_ptr<Surface<Executor>> surface_;
  bool has_reached_work_limit_ = false;
};

}  // namespace meshgauge
