// How a CPU gets from triangles to their vertices. Each thread owns a range of vertices, and goes through the
// triangles that may touch it, in order. That takes no atomics and no lists, but only suits a few threads.
#pragma once

#include <vector>

#include "core/exec/executor.h"
#include "core/spill.h"
#include "core/workers.h"
#include "mesh/view.h"

namespace meshgauge {

template <class Executor>
concept OnHost = Executor::kIsHost;

// Vertices from `first` on.
struct VertexRange {
  uint32_t first;
  uint32_t size;

  MG_HD bool holds(uint32_t vertex) const { return vertex - first < size; }
};

template <class View>
class VertexRanges {
 public:
  VertexRanges(Workers& workers, const View& mesh)
      : workers_(workers), mesh_(mesh), reaches_(divide_up(mesh.triangle_count, kTileItems)) {
    constexpr size_t kTilesPerTask = 8;
    workers.run_ranges(reaches_.size(), kTilesPerTask, [&](size_t begin, size_t end) {
      for (size_t tile = begin; tile < end; ++tile) reaches_[tile] = reach_of(tile);
    });
    // Small ranges stay in the cache and even out the load, unless most triangles would be visited for
    // several.
    constexpr size_t kSmallestRange = 2048;
    constexpr size_t kMaxRangesPerThread = 64;
    const size_t largest = greater(kSmallestRange, divide_up(mesh.vertex_count, workers.size()));
    range_size_ = greater(kSmallestRange, largest / kMaxRangesPerThread);
    while (range_size_ < largest && 4 * visits() > 5 * reaches_.size()) {
      range_size_ = lesser(2 * range_size_, largest);
    }
  }

  // Calls work(range, worker) for each range, on all threads.
  template <class Work>
  void run(const Work& work) const {
    // Threads start far apart, since those that first write to one huge page wait for each other.
    const size_t ranges = divide_up(mesh_.vertex_count, range_size_);
    const size_t threads = greater<size_t>(1, lesser<size_t>(ranges, workers_.size()));
    const size_t turns = divide_up(ranges, threads);
    workers_.run(turns * threads, [&](size_t task, unsigned worker) {
      const size_t first = (task % threads * turns + task / threads) * range_size_;
      if (first >= mesh_.vertex_count) return;
      work(VertexRange{static_cast<uint32_t>(first),
                       static_cast<uint32_t>(lesser(range_size_, mesh_.vertex_count - first))},
           worker);
    });
  }

  // Calls visit(index, triangle), in order, for the triangles at the range's vertices that aren't collapsed.
  template <class Visit>
  __attribute__((always_inline)) void for_each_triangle(VertexRange range, const Visit& visit) const {
    const View mesh = mesh_;
    for (size_t tile = 0; tile < reaches_.size(); ++tile) {
      if (reaches_[tile].high < range.first || reaches_[tile].low >= range.first + range.size) continue;
      keep_within_memory();
      for (size_t index = tile * kTileItems, end = end_of(tile); index < end; ++index) {
        const Triangle triangle = mesh.triangle(index);
        const bool touches = range.holds(triangle.a) || range.holds(triangle.b) || range.holds(triangle.c);
        if (touches && !triangle.collapsed()) {
          visit(index, triangle);
        }
      }
    }
  }

 private:
  // The least and the greatest vertex of a tile of triangles.
  struct VertexSpan {
    uint32_t low = kNone;
    uint32_t high = 0;
  };

  size_t end_of(size_t tile) const { return lesser(mesh_.triangle_count, (tile + 1) * kTileItems); }

  VertexSpan reach_of(size_t tile) const {
    VertexSpan reach;
    for (size_t index = tile * kTileItems, end = end_of(tile); index < end; ++index) {
      const auto [a, b, c] = mesh_.triangle(index);
      reach = {lesser(reach.low, lesser(a, lesser(b, c))), greater(reach.high, greater(a, greater(b, c)))};
    }
    return reach;
  }

  size_t visits() const {
    size_t count = 0;
    for (const VertexSpan& reach : reaches_) count += reach.high / range_size_ - reach.low / range_size_ + 1;
    return count;
  }

  Workers& workers_;
  View mesh_;
  std::vector<VertexSpan> reaches_;
  size_t range_size_ = 0;
};

}  // namespace meshgauge
