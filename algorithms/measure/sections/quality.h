#pragma once

#include "algorithms/measure/request.h"
#include "algorithms/measure/summary.h"
#include "mesh/surface/surface.h"

namespace meshgauge {

struct QualityTotal {
  Range cotangents;
  Series aspect_ratios;
  Series edge_lengths;
  Series dihedral_angles;

  MG_HD void merge(const QualityTotal& other) {
    cotangents.merge(other.cotangents);
    aspect_ratios.merge(other.aspect_ratios);
    edge_lengths.merge(other.edge_lengths);
    dihedral_angles.merge(other.dihedral_angles);
  }
};

// One side of a triangle.
struct TriangleSide {
  uint64_t stands_for_edge;  // 1 for one side on each edge, else 0.
  Vec3 normal_across;        // Zero unless it does, and the edge has exactly two triangles.

  MG_HD void measure(Vec3 along, Vec3 normal, QualityTotal& total) const {
    if (stands_for_edge != 0) total.edge_lengths.add(length(along));
    if (is_zero(normal) || is_zero(normal_across)) return;
    total.dihedral_angles.add(AngleBetween(normal, normal_across).degrees());
  }
};

template <class View>
struct MeasureQuality {
  using Total = QualityTotal;
  static constexpr const char* kName = "quality";
  View mesh;
  const uint32_t* partners;

  struct Gathered {
    Facet facet;
    TriangleSide ab, bc, ca;
  };

  MG_HD TriangleSide side_at(uint32_t corner) const {
    const uint32_t partner = partners[corner];
    if (partner == kNone) return {0, {}};
    return {1, partner == corner ? Vec3{} : facet_of(mesh, partner / 3).scaled_normal()};
  }

  MG_HD Gathered gather(size_t triangle) const {
    return {facet_of(mesh, triangle), side_at(corner_of(triangle, 0)), side_at(corner_of(triangle, 1)),
            side_at(corner_of(triangle, 2))};
  }

  MG_HD void operator()(size_t triangle, QualityTotal& total) const { (*this)(gather(triangle), total); }

  MG_HD void operator()(const Gathered& own, QualityTotal& total) const {
    const Facet facet = own.facet;
    const Vec3 normal = facet.scaled_normal();
    own.ab.measure(facet.b - facet.a, normal, total);
    own.bc.measure(facet.c - facet.b, normal, total);
    own.ca.measure(facet.a - facet.c, normal, total);
    if (is_zero(normal)) return;
    const Vec3 dots = facet.corner_dots();
    total.cotangents.merge({lesser(dots.x, lesser(dots.y, dots.z)) / length(normal),
                            greater(dots.x, greater(dots.y, dots.z)) / length(normal)});
    total.aspect_ratios.add(facet.aspect_ratio());
  }
};

enum class QualityFigure : uint8_t { kAspectRatio, kAngle, kEdgeLength, kDihedralAngle };

// Item i is triangle i for aspect ratios, and corner i for the rest.
template <class View>
struct RecordQuality {
  static constexpr const char* kName = "record_quality";
  MeasureQuality<View> quality;
  QualityFigure figure;
  PercentileSlots values;

  MG_HD void operator()(size_t item) const {
    using enum QualityFigure;
    const View& mesh = quality.mesh;
    const auto corner = static_cast<uint32_t>(item);
    const Facet facet = facet_of(mesh, figure == kAspectRatio ? item : item / 3);
    if (figure == kAspectRatio || figure == kAngle) {
      if (facet.area() == 0) return;
      return values.record(item, figure == kAngle ? facet.corner_degrees(corner % 3) : facet.aspect_ratio());
    }
    const Vec3 along =
        mesh.position(mesh.vertex_at(next_corner(corner))) - mesh.position(mesh.vertex_at(corner));
    QualityTotal own;
    quality.side_at(corner).measure(along, facet.scaled_normal(), own);
    const Series found = figure == kEdgeLength ? own.edge_lengths : own.dihedral_angles;
    if (found.count > 0) values.record(item, found.sum);
  }
};

struct RecordValences {
  static constexpr const char* kName = "record_valences";
  const uint32_t* valences;
  PercentileSlots values;

  MG_HD void operator()(size_t vertex) const {
    if (valences[vertex] > 0) values.record(vertex, valences[vertex]);
  }
};

struct QualitySection {
  static constexpr Field kField{"quality",
                                "The shapes of the triangles, and the lengths and angles of their edges."};
  static constexpr Needs kNeeds = needs::kEdges | needs::kEdgePartners;

  uint64_t degenerate_triangles = 0;
  Summary edge_length;
  Summary angle;
  Summary aspect_ratio;
  Summary dihedral_angle;
  Summary valence;

  void describe(FieldSink& out) const {
    const auto add_summary = [&](const Field& field, const Summary& summary) {
      out.group(field, [&] { summary.describe(out); });
    };
    out.group(kField, [&] {
      out.add({"degenerate_triangles", "Triangles without area."}, degenerate_triangles);
      add_summary({"edge_length", "Of each edge.", Dimension::kLength}, edge_length);
      add_summary({"angle", "At each corner, in degrees.", Dimension::kAngle}, angle);
      add_summary({"aspect_ratio", "Of each triangle: 1 if it is equilateral, and more if not."},
                  aspect_ratio);
      add_summary({"dihedral_angle", "Between the normals at each edge of two triangles.", Dimension::kAngle},
                  dihedral_angle);
      out.group({"valence", "The edges at each used vertex."}, [&] { valence.describe<uint64_t>(out); });
    });
  }

  template <class Executor, class View>
  static QualitySection measure(Surface<Executor, View>& surface, const Request& request) {
    Executor& executor = surface.executor();
    const View& mesh = surface.view();
    const MeasureQuality<View> quality{mesh, surface.edge_partners()};
    const QualityTotal total = executor.reduce(mesh.triangle_count, quality);
    const auto summary_of = [&](QualityFigure figure, const Series& series) {
      const size_t items = mesh.triangle_count * (figure == QualityFigure::kAspectRatio ? 1 : 3);
      return summarize(executor, series, request.percentiles, items, RecordQuality<View>{quality, figure});
    };
    const uint64_t measured = total.aspect_ratios.count;
    // A triangle's angles add up to 180 degrees, so only the extremes need computing.
    const Series angles{
        {degrees_from_cotangent(total.cotangents.max), degrees_from_cotangent(total.cotangents.min)},
        180 * static_cast<double>(measured),
        3 * measured};
    return {mesh.triangle_count - measured,
            summary_of(QualityFigure::kEdgeLength, total.edge_lengths),
            summary_of(QualityFigure::kAngle, angles),
            summary_of(QualityFigure::kAspectRatio, total.aspect_ratios),
            summary_of(QualityFigure::kDihedralAngle, total.dihedral_angles),
            summarize(executor, surface.valences(), request.percentiles, mesh.vertex_count,
                      RecordValences{surface.edges().valences.data()})};
  }
};

}  // namespace meshgauge
