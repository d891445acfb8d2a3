// Eight facets that go through the BVH together. A CPU compares a box with four of them at once.
#pragma once

#ifndef __CUDACC__
#include <emmintrin.h>
#endif

#include "mesh/spatial/bvh_boxes.h"

namespace meshgauge {

// Each answer has a bit for each facet.
class Packet {
 public:
  static constexpr uint32_t kSize = 8;

  MG_HD void set(uint32_t lane, const FloatBox& box, Triangle vertices) {
    for (int axis = 0; axis < 3; ++axis) {
      min_[axis][lane] = box.min[axis];
      max_[axis][lane] = box.max[axis];
      vertices_[axis][lane] = vertices[axis];
    }
  }

  MG_HD uint32_t overlapping(const FloatBox& box) const {
    uint32_t lanes = 0;
#ifdef __CUDACC__
    for (uint32_t lane = 0; lane < kSize; ++lane) {
      bool overlaps = true;
      for (int axis = 0; axis < 3; ++axis) {
        overlaps &= min_[axis][lane] <= box.max[axis] && box.min[axis] <= max_[axis][lane];
      }
      lanes |= (overlaps ? 1U : 0U) << lane;
    }
#else
    const auto along = [&](int axis, uint32_t lane) {
      return _mm_and_ps(_mm_cmple_ps(_mm_load_ps(min_[axis] + lane), _mm_set1_ps(box.max[axis])),
                        _mm_cmpge_ps(_mm_load_ps(max_[axis] + lane), _mm_set1_ps(box.min[axis])));
    };
    const auto four_from = [&](uint32_t lane) {
      return _mm_movemask_ps(_mm_and_ps(_mm_and_ps(along(0, lane), along(1, lane)), along(2, lane))) << lane;
    };
    lanes = four_from(0) | four_from(4);
#endif
    return lanes;
  }

  MG_HD uint32_t with_a_vertex_of(Triangle other) const {
    uint32_t lanes = 0;
#ifdef __CUDACC__
    for (uint32_t lane = 0; lane < kSize; ++lane) {
      const Triangle own{vertices_[0][lane], vertices_[1][lane], vertices_[2][lane]};
      lanes |= (corners_among(own, other) != 0 ? 1U : 0U) << lane;
    }
#else
    const auto at_corner = [&](int side, uint32_t lane) {
      const __m128i own = _mm_load_si128(reinterpret_cast<const __m128i*>(vertices_[side] + lane));
      const auto is = [&](uint32_t vertex) {
        return _mm_cmpeq_epi32(own, _mm_set1_epi32(static_cast<int>(vertex)));
      };
      return _mm_or_si128(_mm_or_si128(is(other.a), is(other.b)), is(other.c));
    };
    const auto four_from = [&](uint32_t lane) {
      const __m128i any =
          _mm_or_si128(_mm_or_si128(at_corner(0, lane), at_corner(1, lane)), at_corner(2, lane));
      return _mm_movemask_ps(_mm_castsi128_ps(any)) << lane;
    };
    lanes = four_from(0) | four_from(4);
#endif
    return lanes;
  }

 private:
  alignas(16) float min_[3][kSize];
  alignas(16) float max_[3][kSize];
  alignas(16) uint32_t vertices_[3][kSize];
};

}  // namespace meshgauge
