#include "algorithms/measure/sections/build.h"

#include <numeric>

#include "algorithms/solid/hull/resting_poses.h"
#include "algorithms/solid/items.h"

namespace meshgauge {

void BuildSection::fit_on_bed(const ShapeOptions& options, double metres_in_unit, std::span<Item> all,
                              const std::function<std::span<const Vec3>(size_t item)>& points_of) {
  // A part that was drawn to the bed's size must not fail by its rounding.
  const Vec3 space = options.bed.value() * (1e-3 / metres_in_unit * (1 + kRoundingShare));
  const int height = static_cast<int>(options.up) % 3;
  for (size_t number = 0; number < all.size(); ++number) {
    Item& item = all[number];
    const Vec3 size = item.box.size();
    const auto [narrow, wide] = std::minmax({size[(height + 1) % 3], size[(height + 2) % 3]});
    item.fits_as_it_stands =
        size[height] <= space.z && narrow <= lesser(space.x, space.y) && wide <= greater(space.x, space.y);
    if (item.fits_as_it_stands) continue;
    fits_as_it_stands = false;
    const std::span<const Vec3> points = points_of(number);
    const std::optional<ConvexHull> hull = points.empty() ? std::nullopt : convex_hull_of(points);
    item.largest_scale =
        hull ? largest_scale_within(space, *hull) : min_component(space) / max_component(size);
    if (item.largest_scale < tightest.largest_scale) tightest = item;
  }
}

BuildSection::Grouping::Grouping(std::span<const Shell> shells, std::vector<Facet> two_sided,
                                 const UnitFrame& frame)
    : facets(std::move(two_sided)) {
  std::vector<Box> boxes;
  boxes.reserve(shells.size() + facets.size());
  for (const Shell& shell : shells) boxes.push_back(shell.area > 0 ? shell.box : Box());
  for (const Facet& facet : facets) boxes.push_back(frame.local(facet).bounds());
  item_of_shell = items_of_boxes(boxes);
  item_of_facet.assign(item_of_shell.begin() + std::ssize(shells), item_of_shell.end());
  item_of_shell.resize(shells.size());
}

std::vector<size_t> BuildSection::largest_first(std::span<const Item> all) {
  std::vector<size_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](size_t item) { return static_cast<float>(all[item].box.diagonal()); });
  order.resize(lesser(order.size(), kMostListed));
  return order;
}

// Items share no vertex, since their boxes don't touch.
std::vector<HostMesh> BuildSection::split_into_items(const HostMesh& mesh,
                                                     std::span<const uint32_t> shell_numbers,
                                                     const Grouping& grouping, size_t items) {
  std::vector<HostMesh> meshes(items);
  std::vector<std::pair<uint32_t, uint32_t>> places(mesh.positions.size(),
                                                    {kNone, 0});  // An item, and a vertex of it.
  for (size_t triangle = 0; triangle < shell_numbers.size(); ++triangle) {
    const uint32_t item =
        shell_numbers[triangle] == kNone ? kNone : grouping.item_of_shell[shell_numbers[triangle]];
    if (item == kNone) continue;
    HostMesh& own = meshes[item];
    const auto renumbered = [&](uint32_t vertex) {
      if (places[vertex].first != item) {
        places[vertex] = {item, own.positions.size()};
        own.positions.push_back(mesh.positions[vertex]);
      }
      return places[vertex].second;
    };
    const auto [a, b, c] = mesh.triangles[triangle];
    own.triangles.push_back({renumbered(a), renumbered(b), renumbered(c)});
  }
  // A sheet adds no volume, so its corners are enough.
  for (size_t facet = 0; facet < grouping.facets.size(); ++facet) {
    const auto& [a, b, c] = grouping.facets[facet];
    meshes[grouping.item_of_facet[facet]].positions.append(std::array{a, b, c});
  }
  return meshes;
}

}  // namespace meshgauge
