#include "cli/diff_picture.h"

#include <fmt/format.h>

#include <filesystem>
#include <ranges>

#include "algorithms/measure/sections/bounds.h"
#include "app/backends/tasks/align.h"
#include "app/backends/tasks/render.h"

namespace meshgauge::cli {
namespace {

// The file's own name, or with as many folders as it takes to tell it from the other's. A long one loses its
// middle.
std::string caption_for(const std::filesystem::path& own, const std::filesystem::path& other, size_t most) {
  const std::vector<std::filesystem::path> parts(own.begin(), own.end());
  const std::vector<std::filesystem::path> others(other.begin(), other.end());
  const auto differing = std::ranges::mismatch(std::views::reverse(parts), std::views::reverse(others)).in1;
  std::filesystem::path tail;
  for (auto part = differing == parts.rend() ? parts.begin() : differing.base() - 1; part != parts.end();
       ++part)
    tail /= *part;
  const std::string name = tail.string();
  return name.size() <= most ? name
                             : name.substr(0, most / 2 - 1) + "..." + name.substr(name.size() - most / 2 + 2);
}

// One stray spike would leave all else pale, so the scale ends a little above most of what differs.
double end_of_scale(SurfaceHandle& a, SurfaceHandle& b, const Comparison& result, Timeline& timeline) {
  constexpr size_t kSamples = 8192;
  constexpr size_t kEnoughSamples = 16;
  std::vector<double> distances = a.run(SampleDistancesTask{b, kSamples}, timeline);
  if (!result.is_one_way)
    std::ranges::copy(b.run(SampleDistancesTask{a, kSamples}, timeline), std::back_inserter(distances));
  const double harmless = std::max(result.accuracy, result.max_distance.value_or(0));
  std::erase_if(distances, [&](double distance) { return distance <= harmless; });
  // Differences within the accuracy stay pale.
  const double greatest = std::max(result.lower(), result.accuracy);
  if (distances.size() < kEnoughSamples) return greatest;
  const auto ninth_tenth = distances.begin() + std::ssize(distances) * 9 / 10;
  std::ranges::nth_element(distances, ninth_tenth);
  return std::min(greatest, 2 * *ninth_tenth);
}

}  // namespace

Picture draw_comparison(SurfaceHandle& a, SurfaceHandle& b, const Comparison& result, PictureRequest request,
                        Timeline& timeline) {
  if (result.b_turn) request.up = result.b_turn->to;
  request.show = RenderMode::kDistance;
  Box frame = result.a.find<BoundsSection>()->of_surface();
  if (!result.is_one_way) frame.merge(result.b.find<BoundsSection>()->of_surface());
  const double largest = end_of_scale(a, b, result, timeline);
  const Vec3 worst = result.lower() == 0 ? frame.center() : result.farther().at;
  const auto draw = [&](bool is_first) {
    const OneWayDistance& way = is_first ? result.a_to_b : result.b_to_a;
    const std::string& own = (is_first ? result.a : result.b).file.value().path;
    const std::string& other = (is_first ? result.b : result.a).file.value().path;
    const size_t most_letters = std::max<size_t>(12, 44 * request.width / request.height);
    request.deviation = {fmt::format("{}: up to {:.3g}", caption_for(own, other, most_letters), way.lower),
                         frame,
                         largest,
                         worst,
                         only_if(way.lower > 0, way.at),
                         result.lower(),
                         !result.is_one_way};
    return (is_first ? a : b).run(RenderTask{request, is_first ? &b : &a}, timeline);
  };
  if (result.is_one_way) return draw(true);
  const uint32_t width = request.width;
  request.width = width / 2;
  const Picture left = draw(true);
  request.width = width - left.width;
  request.up = left.up;
  return side_by_side(left, draw(false));
}

}  // namespace meshgauge::cli
