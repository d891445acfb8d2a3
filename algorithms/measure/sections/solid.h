#pragma once

#include "algorithms/measure/request.h"
#include "algorithms/solid/shape.h"
#include "core/geometry/principal_axes.h"

namespace meshgauge {

inline constexpr auto kMendingNames =
    std::to_array<std::string_view>({"doubled", "flipped", "holes", "overlaps", "seams", "sheets"});

struct SolidSection {
  static constexpr Field kField{
      .name = "solid",
      .meaning = "What the mesh would be if it were made, once its surface is repaired.",
      .order_added = 5};
  static constexpr Needs kNeeds = needs::kShape;
  static constexpr bool kIsOptional = true;

  bool has_triangles = false;
  SolidProperties properties;
  std::optional<double> density;
  std::optional<double> mass;
  std::optional<Matrix> mass_inertia;
  std::optional<Warning> warning;

  std::vector<std::string_view> mended() const {
    const Flaws& flaws = properties.flaws;
    const std::array met{flaws.doubled.count + flaws.two_sided.count > 0,
                         flaws.flipped.count + flaws.inside_out.count > 0,
                         flaws.holes.loops.count > 0,
                         properties.has_overlaps,
                         flaws.seams.count > 0,
                         flaws.sheets.count > 0};
    std::vector<std::string_view> names;
    for (size_t kind = 0; kind < met.size(); ++kind) {
      if (met.at(kind)) names.push_back(kMendingNames.at(kind));
    }
    return names;
  }

  static void describe(const Flaw& flaw, FieldSink& out) {
    out.add({"count", "How many there are."}, flaw.count);
    out.add({"at", "Where the largest is.", Dimension::kLength}, only_if(flaw.count > 0, flaw.at));
  }

  static void describe(const Flaws& flaws, FieldSink& out) {
    const auto add = [&](const Field& field, const Flaw& flaw) {
      out.group(field, [&] { describe(flaw, out); });
    };
    const Flaw& loops = flaws.holes.loops;
    out.group(
        {"holes", "Loops of edges that stay open after seams are closed, apart from the rims of sheets."},
        [&] {
          describe(loops, out);
          out.add({"width", "The diagonal of the largest one's box.", Dimension::kLength},
                  only_if(loops.count > 0, loops.size));
          out.add({"area", "The area that they span.", Dimension::kArea}, flaws.holes.area);
        });
    add({"seams", "Vertices that were merged with a near one, or lie on another's edge."}, flaws.seams);
    add({"flipped", "Triangles that were turned to agree with their neighbours."}, flaws.flipped);
    add({"inside_out", "Shells that face into the solid."}, flaws.inside_out);
    add({"buried", "Shells that have the solid on both sides."}, flaws.buried);
    add({"doubled", "Triangles that repeat another."}, flaws.doubled);
    add({"two_sided", "Triangles that cancel: two-sided sheets, and walls that bodies share."},
        flaws.two_sided);
    add({"nonmanifold_edges", "Edges that still have more than two triangles."}, flaws.nonmanifold_edges);
    add({"degenerate", "Triangles without area."}, flaws.degenerate);
    add({.name = "sheets", .meaning = "Open shells that bound no solid.", .order_added = 9}, flaws.sheets);
  }

  void describe(FieldSink& out) const {
    const auto& [volume, centroid, inertia] = properties.mass;
    out.group(kField, [&] {
      out.add({"volume", "Overlaps count once, and holes are capped. Null without triangles.",
               Dimension::kVolume},
              only_if(has_triangles, volume));
      out.add({"error", "The true volume is within this, at three standard errors. 0 if it is exact.",
               Dimension::kVolume},
              only_if(has_triangles, properties.error));
      out.add({"centroid", "Its centre of mass.", Dimension::kLength}, centroid);
      out.add({"inertia", "Its tensor about the centroid, at a density of 1.", Dimension::kInertia}, inertia);
      out.group_or_null(inertia.has_value(), {"principal", "That tensor along its own axes."}, [&] {
        const auto [moments, axes] = PrincipalAxes::of(inertia.value_or(Matrix()));
        out.add({"moments", "Ascending.", Dimension::kInertia}, moments);
        out.add({"axes", "A unit vector for each, right-handed."}, Matrix{axes.x, axes.y, axes.z});
      });
      out.add({"closed", "Whether it has no holes and no open sheets, once its seams are closed."},
              properties.is_closed);
      out.add({"doubt", "The volume that holes leave to guesswork, as a share of the whole. At most 1."},
              has_triangles ? properties.doubt : std::nullopt);
      out.add({"bodies", "Separate pieces. Null if shells are open, cross or touch."}, properties.bodies);
      out.add({"cavities", "Closed hollows. Null if bodies is."}, properties.cavities);
      out.add_words({.name = "mended", .meaning = "The kinds of flaw that were found."}, mended(),
                    kMendingNames);
      out.add({"mass", "In kg, with --density or --mass.", Dimension::kUnrelated}, mass);
      out.add({"mass_inertia", "The tensor for that mass, in kg m^2.", Dimension::kMassInertia},
              mass_inertia);
      out.group({"flaws", "The flaws that were found."}, [&] { describe(properties.flaws, out); });
      out.add({"gap", "What --gap came to.", Dimension::kLength}, only_if(has_triangles, properties.gap));
      out.add({"accuracy", "What --accuracy came to, as a share."},
              only_if(has_triangles, properties.accuracy));
      out.add({"density", "What --density was.", Dimension::kUnrelated}, density);
      out.add({"sheet_area", "Of the surface that bounds no solid and lies in none. Both sides count as one.",
               Dimension::kArea, /*order_added=*/9},
              only_if(has_triangles, properties.sheet_area));
    });
  }

  // `unit` is in metres.
  void weigh(const ShapeOptions& options, double unit) {
    const double volume = properties.mass.volume;
    density = options.density;
    mass = options.mass ? *options.mass : *options.density * volume * (unit * unit * unit);
    if (properties.mass.inertia) mass_inertia = *properties.mass.inertia * (*mass / volume * (unit * unit));
  }

  template <class Executor>
  static SolidSection measure(Surface<Executor>& surface, const Request& request) {
    const ShapeOptions& options = request.shape;
    const std::optional<double> unit = surface.mesh().info.unit ? surface.mesh().info.unit : request.unit;
    const bool is_weighed = options.density || options.mass;
    if (is_weighed && !unit) throw unknown_unit(options.density ? "--density" : "--mass");
    if (surface.view().triangle_count == 0) return {};
    SolidSection section{true, Shape<Executor>::of(surface).solid(options.solid).properties()};
    if (is_weighed) section.weigh(options, *unit);
    if (Shape<Executor>::of(surface).solid(options.solid).mended().has_reached_work_limit()) {
      section.warning = {
          "work_limit",
          "too many triangles crowd together to tell bodies from cavities and sheets, so solid is a guess"};
    } else if (section.properties.misses_accuracy) {
      section.warning = {"accuracy_not_reached",
                         "the limit on work left solid.error above the accuracy asked for"};
    }
    return section;
  }
};

}  // namespace meshgauge
