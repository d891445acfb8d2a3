#pragma once

#include "algorithms/measure/request.h"
#include "algorithms/solid/shape.h"
#include "mesh/download_facets.h"

namespace meshgauge {

struct BuildSection {
  static constexpr Field kField{
      .name = "build", .meaning = "The things that can be printed one by one.", .order_added = 14};
  static constexpr Needs kNeeds = needs::kShape;
  static constexpr bool kIsOptional = true;
  static constexpr size_t kMostListed = 100;

  struct Item {
    std::optional<std::string> name;
    Box box;
    std::optional<double> volume;
    std::optional<double> mass;

    // With a bed. They aren't printed.
    bool fits_as_it_stands = true;
    double largest_scale = 1;  // At which it fits some way. It is exact only under 1.
  };

  uint64_t count = 0;
  std::vector<Item> items;  // The largest first.
  bool has_bed = false;

  // Of all items, listed or not.
  bool fits_as_it_stands = true;
  Item tightest;

  bool fits() const { return tightest.largest_scale >= 1; }

  void describe(FieldSink& out) const {
    out.group(kField, [&] {
      out.add({"count", "Bodies, where those whose boxes overlap count as one."}, count);
      out.list({"items", "The 100 largest of them."}, items, [&](const Item& item) {
        out.add({"name", "Of its object."},
                item.name ? std::optional<std::string_view>(*item.name) : std::nullopt);
        out.add({"size", "Of its box.", Dimension::kLength}, item.box.size());
        out.add({"center", "Of its box.", Dimension::kLength}, item.box.center());
        out.add(
            {"volume", "Of its solid. Null for one of several whose surfaces meet, unless they are weighed.",
             Dimension::kVolume},
            item.volume);
        out.add({"mass", "In kg, with --density or --mass.", Dimension::kUnrelated}, item.mass);
        out.add({"fits", "With --bed, whether it fits some way."}, only_if(has_bed, item.largest_scale >= 1));
      });
    });
  }

  // `points_of` is asked only for an item that doesn't fit as it stands.
  void fit_on_bed(const ShapeOptions& options, double metres_in_unit, std::span<Item> all,
                  const std::function<std::span<const Vec3>(size_t item)>& points_of);

  template <class Executor>
  static BuildSection measure(Surface<Executor>& surface, const Request& request) {
    const ShapeOptions& options = request.shape;
    BuildSection section{.has_bed = options.bed.has_value()};
    if (surface.view().triangle_count == 0) return section;
    Shape<Executor>& shape = Shape<Executor>::of(surface);
    const Solid<Executor>& solid = shape.solid(options.solid);
    const Grouping grouping(solid.mended().plan().shells, download_two_sided(solid), solid.frame());
    std::vector<Item> all = items_from(solid, grouping, surface.mesh().info);
    std::vector<HostMesh> meshes;
    const auto mesh_of = [&](size_t item) -> const HostMesh& {
      if (meshes.empty()) meshes = download_items(solid, grouping, all.size());
      return meshes[item];
    };
    const std::optional<double> unit = surface.mesh().info.unit ? surface.mesh().info.unit : request.unit;
    if (options.bed) {
      section.fit_on_bed(options, unit.value_or(1e-3), all, [&](size_t item) -> std::span<const Vec3> {
        if (all.size() == 1 && shape.hull(surface)) return shape.hull(surface)->points;
        return mesh_of(item).positions;
      });
    }
    section.count = all.size();
    const double whole = solid.properties().mass.volume;
    for (const size_t number : largest_first(all)) {
      Item& item = section.items.emplace_back(all[number]);
      if (!unit || (!options.density && !options.mass) || whole == 0) continue;
      if (!item.volume && !solid.boundary().is_cut())
        item.volume = volume_of(surface.executor(), mesh_of(number), options.solid);
      if (item.volume) {
        item.mass =
            *item.volume * (options.mass ? *options.mass / whole : *options.density * *unit * *unit * *unit);
      }
    }
    return section;
  }

 private:
  // Which item each shell belongs to, and each triangle of the two-sided sheets, which are in no shell.
  struct Grouping {
    Grouping(std::span<const Shell> shells, std::vector<Facet> two_sided, const UnitFrame& frame);

    std::vector<Facet> facets;
    std::vector<uint32_t> item_of_shell;  // kNone for one without area.
    std::vector<uint32_t> item_of_facet;
  };

  template <class Executor>
  static std::vector<Facet> download_two_sided(const Solid<Executor>& solid) {
    if (solid.properties().flaws.two_sided.count == 0) return {};
    return download_facets(solid.surface().executor(), solid.mended().cancelled_triangles());
  }

  static std::vector<size_t> largest_first(std::span<const Item> all);
  static std::vector<HostMesh> split_into_items(const HostMesh& mesh, std::span<const uint32_t> shell_numbers,
                                                const Grouping& grouping, size_t items);

  template <class Executor>
  static std::vector<Item> items_from(const Solid<Executor>& solid, const Grouping& grouping,
                                      const MeshInfo& info) {
    const std::vector<uint32_t>& item_of_shell = grouping.item_of_shell;
    const std::vector<Shell>& shells = solid.mended().plan().shells;
    const UnitFrame& frame = solid.frame();
    const SolidProperties& whole = solid.properties();
    const bool adds_up = whole.error == 0 && !whole.has_overlaps && solid.bounds_exactly();
    const std::vector<uint32_t> owners =
        info.objects.names().empty() ? std::vector<uint32_t>() : solid.boundary().owners();
    std::vector<Item> all;
    for (size_t number = 0; number < shells.size(); ++number) {
      const Shell& shell = shells[number];
      if (item_of_shell[number] == kNone) continue;
      if (item_of_shell[number] == all.size()) {
        const uint32_t name = owners.empty() ? kNone : info.objects.name_of(owners[shell.largest]);
        all.push_back({name == kNone ? std::nullopt : std::optional(info.objects.names()[name]),
                       {},
                       only_if(adds_up, 0.0)});
      }
      Item& item = all[item_of_shell[number]];
      item.box.merge({frame.original(shell.box.min), frame.original(shell.box.max)});
      if (item.volume && shell.role == ShellRole::kBody)
        *item.volume += shell.oriented_volume() / frame.scale / frame.scale / frame.scale;
    }
    for (size_t facet = 0; facet < grouping.facets.size(); ++facet) {
      if (grouping.item_of_facet[facet] == all.size()) all.push_back({.volume = 0});
      all[grouping.item_of_facet[facet]].box.merge(grouping.facets[facet].bounds());
    }
    if (all.size() == 1) all[0].volume = whole.mass.volume;
    return all;
  }

  template <class Executor>
  static std::vector<HostMesh> download_items(const Solid<Executor>& solid, const Grouping& grouping,
                                              size_t items) {
    Executor& executor = solid.surface().executor();
    const PackedView mesh = solid.mended().without_fills();
    return split_into_items({executor.download(mesh.positions, mesh.vertex_count),
                             executor.download(mesh.triangles, mesh.triangle_count)},
                            executor.download(solid.mended().shell_numbers().data(), mesh.triangle_count),
                            grouping, items);
  }

  template <class Executor>
  static double volume_of(Executor& executor, const HostMesh& item, const SolidOptions& options) {
    if (item.triangles.empty()) return 0;
    const MeshOf<Executor> resident = upload_mesh(executor, item);
    Surface<Executor> surface(executor, view_of(resident));
    return Shape<Executor>::of(surface).solid(options).properties().mass.volume;
  }
};

}  // namespace meshgauge
