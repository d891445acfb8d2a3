// Where the rays of a grid cross a closed surface. Each triangle finds its own rays, as a rasteriser would,
// so this needs no tree, and rays that meet nothing cost nothing.
#pragma once

#include "algorithms/solid/volume/ray_grid.h"
#include "core/exec/select.h"

namespace meshgauge {

// In one word, which sorts by depth. What lies outside the box moves to its side.
class PackedCrossing {
 public:
  static MG_HD uint32_t of(RayCrossing crossing, int outward) {
    const double steps = clamped(crossing.depth, 0.0, 1.0) * (0x1p29 - 1) + 0.5;
    return static_cast<uint32_t>(steps) << 3 | (crossing.sign < 0 ? 4U : 0U) |
           static_cast<uint32_t>(outward + 1);
  }

  MG_HD explicit PackedCrossing(uint32_t bits) : bits_(bits) {}

  MG_HD double depth() const { return (bits_ >> 3) / (0x1p29 - 1); }
  MG_HD int winding_step() const { return (bits_ & 4) != 0 ? 1 : -1; }
  MG_HD int outward() const { return static_cast<int>(bits_ & 3) - 1; }

 private:
  uint32_t bits_;
};

// What casting costs: the triangles' areas and their heights in rows, on a grid of one cell to the side.
struct CastingCost {
  double area = 0;
  double outline = 0;

  MG_HD void merge(const CastingCost& other) {
    area += other.area;
    outline += other.outline;
  }
};

struct SumCastingCost {
  using Total = CastingCost;
  static constexpr const char* kName = "casting_cost";
  FramedMesh surface;
  RayGrid grid;

  MG_HD void operator()(size_t triangle, CastingCost& cost) const {
    const Facet facet = grid.grid_place(surface.facet(triangle));
    const Vec3 size = facet.bounds().size() / grid.cells();
    cost.merge({fabs(facet.scaled_normal().z) / (2 * grid.cells() * grid.cells()), size.x + size.y});
  }
};

// The crossings come in no order. Several items share the rows of one triangle.
struct ListCrossings {
  static constexpr const char* kName = "list_crossings";
  FramedMesh surface;
  const int8_t* outward;
  RayGrid grid;
  uint32_t items_per_triangle;
  uint32_t capacity;
  uint32_t* count;  // It may go a little beyond the capacity.
  uint64_t* rays;
  uint32_t* crossings;

  // The cells from the first on and below the second that a range touches.
  static MG_HD Range cells_of(Range range, uint64_t cells) {
    constexpr double kRounding = 1e-6;
    const auto within = [&](double place) {
      return static_cast<double>(static_cast<int64_t>(clamped(place, 0.0, static_cast<double>(cells))));
    };
    return {within(range.min - kRounding), within(range.max + kRounding + 1)};
  }

  static MG_HD void add_stretch_in_row(Vec3 from, Vec3 to, double row, Range& columns) {
    if (greater(from.y, to.y) < row || lesser(from.y, to.y) > row + 1) return;
    const double slope = fabs(to.y - from.y) > 1e-9 ? (to.x - from.x) / (to.y - from.y) : 0;
    columns.add(from.x + (clamped(from.y, row, row + 1) - from.y) * slope);
    columns.add(to.x + (clamped(to.y, row, row + 1) - to.y) * slope);
  }

  MG_HD void operator()(size_t item) const {
    const size_t triangle = items_per_triangle == 1 ? item : item / items_per_triangle;
    const Facet facet = grid.grid_place(surface.facet(triangle));
    const Box box = facet.bounds();
    const Range rows = cells_of({box.min.y, box.max.y}, grid.rows());
    const Range all_columns = cells_of({box.min.x, box.max.x}, grid.columns());
    if (all_columns.min == all_columns.max) return;
    for (auto row = static_cast<uint64_t>(rows.min) + (item - triangle * items_per_triangle);
         row < static_cast<uint64_t>(rows.max); row += items_per_triangle) {
      Range columns = all_columns;
      if (columns.max - columns.min > 2) {
        Range touched;
        add_stretch_in_row(facet.a, facet.b, static_cast<double>(row), touched);
        add_stretch_in_row(facet.b, facet.c, static_cast<double>(row), touched);
        add_stretch_in_row(facet.c, facet.a, static_cast<double>(row), touched);
        columns = cells_of(touched, grid.columns());
      }
      for (auto column = static_cast<uint64_t>(columns.min); column < static_cast<uint64_t>(columns.max);
           ++column) {
        const Vec3 start = grid.start_in(column, row);
        const RayCrossing crossing = crossing_of_z_axis({facet.a - start, facet.b - start, facet.c - start});
        if (crossing.sign == 0) continue;
        const uint32_t slot = atomic_add(count, 1);
        if (slot >= capacity) return;
        rays[slot] = grid.ray_in(column, row);
        crossings[slot] = PackedCrossing::of(crossing, outward[triangle]);
      }
    }
  }
};

struct CopyCrossings {
  static constexpr const char* kName = "copy_crossings";
  const uint64_t* rays;
  const uint32_t* crossings;
  uint64_t* kept_rays;
  uint32_t* kept_crossings;

  MG_HD void operator()(size_t index) const {
    kept_rays[index] = rays[index];
    kept_crossings[index] = crossings[index];
  }
};

// Shell's sort, since most rays have a few crossings and some have thousands.
struct SortAlongRays {
  static constexpr const char* kName = "sort_along_rays";
  const uint64_t* rays;
  size_t count;
  uint32_t* crossings;

  MG_HD void operator()(size_t first) const {
    if (first > 0 && rays[first] == rays[first - 1]) return;
    const size_t size = end_of_run(rays, first, count, rays[first]) - first;
    uint32_t* own = crossings + first;
    for (size_t stride = size; stride > 1;) {
      stride = stride < 12 ? 1 : stride * 5 / 11;
      for (size_t next = stride; next < size; ++next) {
        const uint32_t moving = own[next];
        size_t place = next;
        for (; place >= stride && own[place - stride] > moving; place -= stride)
          own[place] = own[place - stride];
        own[place] = moving;
      }
    }
  }
};

// By ray, and then by depth.
struct CrossingList {
  const uint64_t* rays;
  const uint32_t* crossings;
  size_t size;

  MG_HD bool is_on(size_t index, uint64_t ray) const { return index < size && rays[index] == ray; }
};

template <class Executor>
class Crossings {
 public:
  Crossings(Executor& executor, const FramedMesh& surface, const int8_t* outward, const RayGrid& grid,
            double expected) {
    // A GPU needs this many items to be busy.
    constexpr size_t kEnoughItems = 4096;
    const size_t triangles = surface.mesh.triangle_count;
    const auto shares =
        static_cast<uint32_t>(lesser<uint64_t>(divide_up(kEnoughItems, triangles), grid.rows()));
    for (auto capacity = static_cast<uint64_t>(1.25 * expected) + 4096;; capacity *= 4) {
      check_limit(capacity, limits::kTriangles, "crossings of the rays that measure its volume");
      auto count = executor.template filled<uint32_t>(1, 0);
      auto rays = executor.template allocate<uint64_t>(capacity);
      auto crossings = executor.template allocate<uint32_t>(capacity);
      executor.for_each(triangles * shares,
                        ListCrossings{surface, outward, grid, shares, static_cast<uint32_t>(capacity),
                                      count.data(), rays.data(), crossings.data()});
      const size_t size = download_one(executor, count.data());
      if (size > capacity) continue;
      rays_ = executor.template allocate<uint64_t>(size);
      crossings_ = executor.template allocate<uint32_t>(size);
      executor.for_each(size, CopyCrossings{rays.data(), crossings.data(), rays_.data(), crossings_.data()});
      break;
    }
    executor.sort(rays_, crossings_, bits_for(4 * grid.block_count()));
    executor.for_each(rays_.size(), SortAlongRays{rays_.data(), rays_.size(), crossings_.data()});
  }

  CrossingList list() const { return {rays_.data(), crossings_.data(), rays_.size()}; }

 private:
  BufferOf<Executor, uint64_t> rays_;
  BufferOf<Executor, uint32_t> crossings_;
};

}  // namespace meshgauge
