// Points that are uniform in the solid. Candidates come in a fixed sequence, and point i is the i-th that
// lies inside. Where few would, as in a thin shell, they are drawn only from cells that may hold some of the
// solid.
#pragma once

#include "algorithms/points/locator.h"
#include "algorithms/points/output_space.h"

namespace meshgauge {

// Uniform in boxes of one size.
struct DrawInCells {
  static constexpr const char* kName = "draw_in_cells";
  const Vec3* centres;
  size_t cell_count;
  Vec3 size;
  uint64_t seed;
  uint64_t first;
  Vec3* points;

  MG_HD void operator()(size_t index) const {
    const uint64_t draw = 4 * (first + index);
    const auto offset = [&](int axis) { return (random_fraction(seed, draw + axis) - 0.5) * size[axis]; };
    points[index] = centres[multiply_high(random_bits(seed, draw + 3), cell_count)] +
                    Vec3{offset(0), offset(1), offset(2)};
  }
};

// An item is one of the eight parts of a cell, which have the size `size`.
struct SplitCells {
  static constexpr const char* kName = "split_cells";
  const Vec3* centres;
  Vec3 size;
  Vec3* parts;

  MG_HD void operator()(size_t part) const {
    const auto offset = [&](int axis) { return (part >> axis & 1) != 0 ? size[axis] / 2 : -size[axis] / 2; };
    parts[part] = centres[part / 8] + Vec3{offset(0), offset(1), offset(2)};
  }
};

struct MayHoldSolid {
  static constexpr const char* kName = "find_solid_cells";
  const NearestHit* nearness;
  const Containment* sides;
  double reach;  // In the trees' coordinates.

  // Away from the triangles the winding number is smooth, also across a hole.
  MG_HD bool operator()(size_t cell) const {
    return nearness[cell].distance <= reach || fabs(sides[cell].winding) > 0.125;
  }
};

struct IsInside {
  static constexpr const char* kName = "find_inside";
  const Containment* sides;

  MG_HD bool operator()(size_t row) const { return sides[row].is_inside != 0; }
};

template <class T>
struct GatherRows {
  static constexpr const char* kName = "gather_rows";
  const T* rows;
  const uint32_t* chosen;
  T* gathered;

  MG_HD void operator()(size_t index) const { gathered[index] = rows[chosen[index]]; }
};

template <class Executor>
class InsideSampler {
 public:
  InsideSampler(Locator<Executor>& locator, const OutputSpace& space, bool is_closed, uint64_t seed)
      : locator_(locator),
        executor_(locator.surface().executor()),
        space_(space),
        seed_(seed),
        size_(space.box.size()) {
    constexpr double kGoodShare = 0.1;
    constexpr double kMinShare = 1e-3;
    constexpr size_t kMaxCells = size_t{1} << 18;
    centres_ = executor_.template upload<Vec3>(std::array{space.box.center()});
    for (int level = 0;
         (share_ = share_inside(1024)) < kGoodShare && centres_.size() < kMaxCells && level < 24; ++level) {
      keep_solid_parts(is_closed);
    }
    if (share_ < kGoodShare) share_ = share_inside(1 << 16);
    if (share_ < kMinShare) {
      throw Error(ErrorCode::kLimit,
                  "the solid is too thin to draw points in: under 0.1% of those right beside it are inside");
    }
  }

  // The next ones of the seed's sequence.
  void draw(size_t count, Vec3* points) {
    constexpr double kMaxAtOnce = 1 << 20;
    while (count > 0) {
      const auto tried =
          static_cast<size_t>(lesser(1.1 * static_cast<double>(count) / share_ + 64, kMaxAtOnce));
      const auto candidates = draw_candidates(seed_, next_, tried);
      const auto inside = select_inside(candidates);
      const size_t taken = lesser(count, inside.size());
      executor_.for_each(taken, GatherRows<Vec3>{candidates.data(), inside.data(), points});
      next_ += taken < inside.size() ? download_one(executor_, inside.data() + taken) : tried;
      points += taken;
      count -= taken;
    }
  }

 private:
  using Points = BufferOf<Executor, Vec3>;

  Points draw_candidates(uint64_t seed, uint64_t first, size_t count) {
    auto points = executor_.template allocate<Vec3>(count);
    executor_.for_each(count,
                       DrawInCells{centres_.data(), centres_.size(), size_, seed, first, points.data()});
    return points;
  }

  BufferOf<Executor, uint32_t> select_inside(const Points& points) {
    const auto located = locator_.locate({points.data(), points.size(), space_.to_trees}, {.sides = true});
    return select_items(executor_, points.size(), IsInside{located.sides.data()});
  }

  double share_inside(size_t tries) {
    if (centres_.empty()) return 0;
    return static_cast<double>(select_inside(draw_candidates(0, 0, tries)).size()) /
           static_cast<double>(tries);
  }

  void keep_solid_parts(bool is_closed) {
    size_ = size_ / 2;
    auto parts = executor_.template allocate<Vec3>(8 * centres_.size());
    executor_.for_each(parts.size(), SplitCells{centres_.data(), size_, parts.data()});
    const auto located =
        locator_.locate({parts.data(), parts.size(), space_.to_trees}, {.distances = true, .windings = true});
    const double reach = length(size_) * space_.to_trees.scale * (is_closed ? 0.51 : 1);
    const auto kept = select_items(executor_, parts.size(),
                                   MayHoldSolid{located.nearness.data(), located.sides.data(), reach});
    centres_ = executor_.template allocate<Vec3>(kept.size());
    executor_.for_each(kept.size(), GatherRows<Vec3>{parts.data(), kept.data(), centres_.data()});
  }

  Locator<Executor>& locator_;
  Executor& executor_;
  OutputSpace space_;
  uint64_t seed_;
  Points centres_;
  Vec3 size_;
  double share_ = 0;
  uint64_t next_ = 0;  // Of the candidates.
};

}  // namespace meshgauge
