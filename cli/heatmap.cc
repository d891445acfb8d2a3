#include "cli/heatmap.h"

#include <algorithm>

#include "io/write/array_file.h"

namespace meshgauge::cli {
namespace {

// Blue through pale yellow to red.
Colour heat(double share) {
  static constexpr std::array<Vec3, 3> kStops = {{{49, 84, 180}, {250, 240, 170}, {200, 30, 30}}};
  const size_t low = share < 0.5 ? 0 : 1;
  const Vec3 mixed =
      kStops[low] + (kStops[low + 1] - kStops[low]) * (2 * std::min(share, 1.0) - static_cast<double>(low));
  return {static_cast<uint8_t>(mixed.x), static_cast<uint8_t>(mixed.y), static_cast<uint8_t>(mixed.z)};
}

}  // namespace

void write_heatmap(PieceFile& out, Comparison& result) {
  // Differences within the accuracy stay blue.
  const double reddest = std::max({result.a_to_b.lower, result.accuracy, 1e-300});
  std::string legend = "comment blue is a distance of 0, and red of ";
  append_number(legend, reddest);
  const auto file =
      make_ply_file(out, {{"distance"}}, RowKind::kVertex,
                    Palette{0, [&](double distance) { return heat(distance / reddest); }}, {legend});
  file->begin(result.vertex_distances.size(), std::move(result.heatmap));
  file->add(result.vertex_distances);
  file->finish();
}

}  // namespace meshgauge::cli
