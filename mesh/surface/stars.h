// The corners at each vertex. Collapsed triangles are left out.
#pragma once

#ifndef __CUDACC__
#include <emmintrin.h>
#endif

#include <optional>
#include <utility>

#include "core/exec/atomics.h"
#include "core/exec/executor.h"
#include "mesh/surface/vertex_ranges.h"

namespace meshgauge {

// A vertex's star, or one-ring: its corners, in order. A vertex with more than kCapacity is called a hub.
// Callers handle hubs by sorting, so that no single thread ever has a million triangles to itself.
struct Star {
  static constexpr unsigned kCapacity = 16;
  uint32_t descending[kCapacity];
  unsigned size;
  bool is_hub;

  MG_HD uint32_t operator[](unsigned index) const {
    MG_ASSERT(index < size);
    return descending[size - 1 - index];
  }
};

// Where `wanted` first is among `size` values, or else `size`.
MG_HD unsigned place_in_star(const uint32_t (&values)[Star::kCapacity], unsigned size, uint32_t wanted) {
#ifdef __CUDACC__
  unsigned place = 0;
  while (place < size && values[place] != wanted) ++place;
  return place;
#else
  static_assert(Star::kCapacity == 16);
  const auto equal = [&](size_t four) {
    return _mm_cmpeq_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(values) + four),
                           _mm_set1_epi32(static_cast<int>(wanted)));
  };
  const __m128i bytes =
      _mm_packs_epi16(_mm_packs_epi32(equal(0), equal(1)), _mm_packs_epi32(equal(2), equal(3)));
  return trailing_zeros(static_cast<unsigned>(_mm_movemask_epi8(bytes)) | 1U << size);
#endif
}

// One linked list for each vertex, in no particular order. The corners of collapsed triangles link to kNone.
struct StarLinks {
  const uint32_t* heads;
  const uint32_t* links;

  MG_HD void gather(size_t vertex, Star& star) const {
    size_t size = 0;
    uint32_t least = kNone;
    uint32_t corner = heads[vertex];
    for (; corner != kNone && size < Star::kCapacity; corner = links[corner], ++size) {
      // A CPU links them in order.
      if (corner < least) [[likely]] {
        star.descending[size] = least = corner;
        continue;
      }
      size_t place = size;
      for (; place > 0 && star.descending[place - 1] < corner; --place) {
        star.descending[place] = star.descending[place - 1];
      }
      star.descending[place] = corner;
    }
    star.size = static_cast<unsigned>(size);
    star.is_hub = corner != kNone;
  }
};

template <class View>
struct LinkCorners {
  static constexpr const char* kName = "link_corners";
  View mesh;
  uint32_t* heads;
  uint32_t* links;

  MG_HD void operator()(size_t index) const {
    const Triangle triangle = mesh.triangle(index);
    const uint32_t corner = corner_of(index, 0);
    const Triangle earlier = triangle.collapsed() ? Triangle{kNone, kNone, kNone}
                                                  : Triangle{atomic_exchange(heads + triangle.a, corner),
                                                             atomic_exchange(heads + triangle.b, corner + 1),
                                                             atomic_exchange(heads + triangle.c, corner + 2)};
    links[corner] = earlier.a;
    links[corner + 1] = earlier.b;
    links[corner + 2] = earlier.c;
  }
};

// Builds each of its two ways to the corners when that is first needed.
template <class Executor, class View>
class Stars {
 public:
  Stars(Executor& executor, const View& mesh) : executor_(executor), mesh_(mesh) {}

  StarLinks links() {
    if (heads_.empty()) link();
    return {heads_.data(), links_.data()};
  }

  // The memory of links(), for their last user to overwrite.
  BufferOf<Executor, uint32_t> give_up_links() { return std::move(links_); }

  const VertexRanges<View>& ranges()
    requires OnHost<Executor>
  {
    if (!ranges_) ranges_.emplace(executor_.workers(), mesh_);
    return *ranges_;
  }

 private:
  void link() {
    auto new_heads = executor_.template filled<uint32_t>(mesh_.vertex_count, 0xFF);
    auto new_links = OnHost<Executor> ? executor_.template filled<uint32_t>(3 * mesh_.triangle_count, 0xFF)
                                      : executor_.template allocate<uint32_t>(3 * mesh_.triangle_count);
    uint32_t* heads = new_heads.data();
    uint32_t* links = new_links.data();
    if constexpr (OnHost<Executor>) {
      const VertexRanges<View>& owners = ranges();
      owners.run([&](VertexRange range, unsigned) {
        owners.for_each_triangle(range, [=](size_t index, Triangle triangle) {
          const auto add = [&](uint32_t vertex, uint32_t corner) {
            if (range.holds(vertex)) links[corner] = std::exchange(heads[vertex], corner);
          };
          add(triangle.a, corner_of(index, 0));
          add(triangle.b, corner_of(index, 1));
          add(triangle.c, corner_of(index, 2));
        });
      });
    } else {
      executor_.for_each(mesh_.triangle_count, LinkCorners<View>{mesh_, heads, links});
    }
    // Only now, so that a failure leaves nothing that seems built.
    heads_ = std::move(new_heads);
    links_ = std::move(new_links);
  }

  Executor& executor_;
  View mesh_;
  BufferOf<Executor, uint32_t> heads_;
  BufferOf<Executor, uint32_t> links_;
  std::optional<VertexRanges<View>> ranges_;
};

}  // namespace meshgauge
