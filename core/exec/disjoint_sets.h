// Concurrent union-find, in the manner of ECL-CC (Jaiganesh and Burtscher, 2018). The larger root is linked
// to the smaller, so each set ends up named by its least member, in whatever order the joins come.
#pragma once

#include "core/exec/atomics.h"

namespace meshgauge {

struct DisjointSets {
  uint32_t* parents;  // Each member starts as its own parent.

  MG_HD uint32_t find(uint32_t member) const {
    uint32_t parent = stale_load(parents + member);
    while (parent != member) {
      MG_ASSERT(parent < member);
      const uint32_t grandparent = stale_load(parents + parent);
      if (grandparent == parent) return parent;
      shared_store(parents + member, grandparent);
      member = parent;
      parent = grandparent;
    }
    return member;
  }

  // 1 if this call made two sets one, else 0.
  MG_HD unsigned join(uint32_t a, uint32_t b) const {
    a = find(a);
    b = find(b);
    while (a != b) {
      const uint32_t high = greater(a, b);
      a = lesser(a, b);
      const uint32_t parent = atomic_compare_exchange(parents + high, high, a);
      if (parent == high) return 1;
      b = find(parent);
    }
    return 0;
  }
};

}  // namespace meshgauge
