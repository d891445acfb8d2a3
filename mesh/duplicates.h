// Finds items that equal an earlier one.
#pragma once

#include "mesh/duplicates_buckets.h"

namespace meshgauge {

// Counts the items beyond the first of each key. `firsts`, if given, gets the first item that equals each.
template <class Executor, class Equality>
uint64_t count_duplicates(Executor& executor, size_t count, Equality equality,
                          BufferOf<Executor, uint32_t>* firsts = nullptr) {
  if constexpr (requires { Executor::kIsHost; } && std::is_trivially_copyable_v<decltype(equality.key(0))>) {
    if (buckets_for_duplicates(count) > 1)
      return DuplicatesInBuckets<Executor, Equality>(executor, count, equality, firsts).run();
  }
  return count_duplicates_in_one_table(executor, count, equality, firsts);
}

}  // namespace meshgauge
