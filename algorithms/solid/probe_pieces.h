// Probes that are spread by area give a large triangle thousands, which would be too many for one thread of a
// GPU. So each triangle's are shared among one or more pieces.
#pragma once

#include "mesh/surface/surface.h"

namespace meshgauge {

struct ProbePiece {
  uint32_t triangle;
  uint16_t number;
  uint16_t count;  // That the triangle has.

  // Its range of the triangle's probes.
  MG_HD uint32_t first_of(uint32_t probes) const { return probes * number / count; }
  MG_HD uint32_t end_of(uint32_t probes) const { return probes * (number + 1) / count; }
};

struct ListProbePieces {
  using Total = Count;
  static constexpr const char* kName = "list_probe_pieces";
  static constexpr double kMaxPieces = 4096;
  PackedView mesh;
  double pieces_per_area;
  uint32_t* firsts;
  ProbePiece* pieces = nullptr;

  MG_HD uint16_t count_of(size_t triangle) const {
    return static_cast<uint16_t>(lesser(1 + facet_of(mesh, triangle).area() * pieces_per_area, kMaxPieces));
  }
  MG_HD void operator()(size_t triangle, Count& count) const { count.value += count_of(triangle); }
  MG_HD void emit(size_t triangle, Count before) const {
    firsts[triangle] = static_cast<uint32_t>(before.value);
    const uint16_t count = count_of(triangle);
    for (uint16_t number = 0; number < count; ++number)
      pieces[before.value + number] = {static_cast<uint32_t>(triangle), number, count};
  }
};

template <class Executor>
struct ProbePieces {
  ProbePieces(Executor& executor, const PackedView& mesh, double probes_per_area, bool may_split)
      : per_area(probes_per_area), firsts(executor.template allocate<uint32_t>(mesh.triangle_count)) {
    constexpr double kProbesInPiece = 8;
    ListProbePieces list{mesh, may_split ? per_area / kProbesInPiece : 0, firsts.data()};
    const auto scan = executor.scan(mesh.triangle_count, list);
    pieces = executor.template allocate<ProbePiece>(scan.total.value);
    list.pieces = pieces.data();
    executor.emit(scan, list);
  }

  double per_area;                      // Probes.
  BufferOf<Executor, uint32_t> firsts;  // By triangle.
  BufferOf<Executor, ProbePiece> pieces;
};

}  // namespace meshgauge
