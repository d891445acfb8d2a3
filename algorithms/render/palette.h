// Colours that colour-blind readers can tell apart. Those of categories are Okabe and Ito's ("Color Universal
// Design", 2002), and the scale gets steadily darker, so it also works in grey.
#pragma once

#include "algorithms/render/picture.h"

namespace meshgauge::palette {

MG_HD Rgb background() { return {255, 255, 255}; }
MG_HD Rgb ink() { return {40, 48, 60}; }
MG_HD Rgb plain_surface() { return {176, 194, 216}; }
MG_HD Rgb neutral() { return {222, 225, 229}; }
MG_HD Rgb back_face() { return {70, 190, 160}; }
MG_HD Rgb unknown() { return {140, 165, 190}; }

inline Rgb ink_on(Rgb paper) { return dot(paper.shares(), {0.3, 0.6, 0.1}) < 0.5 ? neutral() : ink(); }

MG_HD Rgb of_mark(MarkKind kind) {
  switch (kind) {
    case MarkKind::kNonmanifoldEdge:
    case MarkKind::kNonmanifoldVertex:
      return {213, 60, 0};
    case MarkKind::kMisorientedEdge:
      return {204, 90, 167};
    case MarkKind::kSpareTriangle:
      return {240, 170, 0};
    case MarkKind::kBoundaryEdge:
      return {0, 100, 190};
    default:
      return {105, 55, 20};
  }
}

inline constexpr uint32_t kCategories = 7;

MG_HD Rgb of_category(uint32_t number) {
  const Rgb colours[kCategories] = {{86, 180, 233}, {230, 159, 0}, {0, 158, 115}, {204, 121, 167},
                                    {240, 228, 66}, {0, 114, 178}, {213, 94, 0}};
  return colours[number % kCategories];
}

// From 0, the palest, to 1.
MG_HD Vec3 of_scale(double share) {
  const Rgb stops[] = {{226, 230, 236}, {250, 208, 100}, {235, 120, 45}, {176, 35, 70}, {80, 15, 95}};
  const double place = 4 * clamped(share, 0.0, 1.0);
  const int low = lesser(static_cast<int>(place), 3);
  return stops[low].shares() * (low + 1 - place) + stops[low + 1].shares() * (place - low);
}

// Back faces have stripes, which show whatever their colour.
MG_HD double hatching_at(double x, double y) { return static_cast<int>(x + y) % 7 < 2 ? 0.8 : 1; }

}  // namespace meshgauge::palette
