#pragma once

#include "gpu/check.h"
#include "gpu/executor.h"

namespace meshgauge::gpu {

// CUB is called twice: first to learn how much scratch memory it needs.
template <class Sort>
void with_scratch(Executor& executor, const Sort& sort) {
  size_t bytes = 0;
  check(sort(nullptr, bytes), "sorting");
  auto scratch = executor.allocate<char>(bytes);
  check(sort(scratch.data(), bytes), "sorting");
}

}  // namespace meshgauge::gpu
