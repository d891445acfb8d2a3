// A kernel that lets tests hold the launchers to the executor's contract.
#pragma once

#include "core/exec/atomics.h"

namespace meshgauge::gpu {

struct CountVisits {
  static constexpr const char* kName = "count_visits";
  uint32_t* visits;

  MG_HD size_t fetch(size_t item) const { return item; }
  MG_HD void operator()(size_t /*item*/, size_t fetched) const { atomic_add(visits + fetched, 1); }
};

}  // namespace meshgauge::gpu
