#include "mesh/locality.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_set>

#include "core/error.h"
#include "core/memory_budget.h"

namespace meshgauge {

void refuse_if_too_scattered_to_spill(const PackedView& mesh) {
  constexpr size_t kPageBytes = size_t{64} << 10;  // What the system maps at one touch.
  constexpr size_t kAlwaysFits = size_t{16} << 20;
  const size_t bytes = mesh.vertex_count * sizeof(Vec3);
  if (bytes <= kAlwaysFits || !may_spill() || bytes <= memory_limit() / 3) return;
  const size_t run_length = greater<size_t>(1 << 15, memory_limit() / kPageBytes);
  std::array<size_t, 9> pages_of_runs{};
  for (size_t run = 0; run < pages_of_runs.size(); ++run) {
    const size_t first = mesh.triangle_count * run / pages_of_runs.size();
    std::unordered_set<size_t> pages;
    for (size_t triangle = first; triangle < lesser(first + run_length, mesh.triangle_count); ++triangle)
      pages.insert(mesh.triangles[triangle].a * sizeof(Vec3) / kPageBytes);
    pages_of_runs.at(run) = pages.size();
  }
  std::ranges::sort(pages_of_runs);
  if (pages_of_runs[pages_of_runs.size() / 2] * kPageBytes <= memory_limit() / 3) return;
  throw OutOfMemory(
      fmt::format("the mesh needs about {} MiB of memory and may use {}; its triangles and vertices "
                  "are in too scattered an order to be measured from the disk",
                  (2 * bytes + 3 * mesh.triangle_count * sizeof(Triangle)) >> 20, memory_limit() >> 20));
}

}  // namespace meshgauge
