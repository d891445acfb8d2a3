#include "cli/cad/stitching.h"

#include <BRepBndLib.hxx>
#include <BRep_Tool.hxx>
#include <Bnd_Box.hxx>
#include <NCollection_IndexedMap.hxx>
#include <Poly_PolygonOnTriangulation.hxx>
#include <Poly_Triangulation.hxx>
#include <TopExp.hxx>
#include <TopExp_Explorer.hxx>
#include <TopTools_ShapeMapHasher.hxx>
#include <TopoDS.hxx>

#include <algorithm>
#include <map>

#include "cli/cad/slivers.h"

namespace meshgauge::cad {
namespace {

constexpr Index kUnset = UINT32_MAX;

class Stitcher {
 public:
  explicit Stitcher(bool is_solid) : is_solid_(is_solid) {}

  void add(const TopoDS_Face& face, const Colour& colour) {
    Face& added = faces_.emplace_back(face);
    TopLoc_Location location;
    const occ::handle<Poly_Triangulation>& own = BRep_Tool::Triangulation(face, location);
    std::vector<Index> numbers(own.IsNull() ? 0 : own->NbNodes() + 1, kUnset);
    for (TopExp_Explorer edge(face, TopAbs_EDGE); edge.More(); edge.Next())
      add_edge(TopoDS::Edge(edge.Current()), own, location, numbers, added);
    if (own.IsNull()) return;
    const bool is_exact = BRep_Tool::IsGeometric(face);
    const auto number_of = [&](int node) {
      if (numbers[node] != kUnset) return numbers[node];
      const gp_XYZ position = own->Node(node).Transformed(location).XYZ();
      return numbers[node] = is_exact ? add_position(position) : vertex_at(position);
    };
    const size_t first = mesh_.triangles.size();
    if (mesh_.colours.empty() || mesh_.colours.back().colour != colour)
      mesh_.colours.push_back({static_cast<Index>(first), colour});
    const bool is_reversed =
        (face.Orientation() == TopAbs_REVERSED) != location.Transformation().IsNegative();
    for (int number = 1; number <= own->NbTriangles(); ++number) {
      const Poly_Triangle& nodes = own->Triangle(number);
      const Index a = number_of(nodes(1));
      const Index b = number_of(nodes(is_reversed ? 3 : 2));
      const Index c = number_of(nodes(is_reversed ? 2 : 3));
      // Those at a pole have collapsed.
      if (a != b && b != c && c != a) mesh_.triangles.push_back({a, b, c});
    }
    added.has_triangles = own->NbTriangles() > 0;
    if (is_exact) added.gaps = unpaired(added.outline, std::span(mesh_.triangles).subspan(first));
  }

  PartMesh finish(double tolerance) {
    std::vector<Segment> rim;
    for (const Edge& edge : edges_) {
      if (edge.uses % 2 == 1 && !is_solid_) rim.insert(rim.end(), edge.segments.begin(), edge.segments.end());
    }
    std::vector<Segment> open = unpaired(rim, mesh_.triangles);
    if (!open.empty()) {
      fill_slivers(open, tolerance, mesh_);
      open = unpaired(rim, mesh_.triangles);
    }
    const auto is_open = [&](Segment each) { return std::ranges::binary_search(open, each); };
    for (size_t number = 0; number < faces_.size(); ++number) {
      const Face& face = faces_[number];
      const auto gap = std::ranges::find_if(face.gaps, is_open);
      // A sliver without triangles does no harm if its neighbours meet.
      const bool is_missed = !face.has_triangles && (!open.empty() || has_free_edge(face));
      if (gap != face.gaps.end()) {
        mesh_.failed_faces.push_back({static_cast<int>(number) + 1, mesh_.positions[gap->first]});
      } else if (is_missed) {
        mesh_.failed_faces.push_back({static_cast<int>(number) + 1, centre_of(face.shape)});
      }
    }
    if (mesh_.failed_faces.empty()) blame_neighbour_of(open);
    return std::move(mesh_);
  }

 private:
  struct Edge {
    int uses = 0;
    std::vector<Index> vertices;
    std::vector<Segment> segments;
  };

  struct Face {
    TopoDS_Face shape;
    std::vector<size_t> edges;
    std::vector<Segment> outline;
    std::vector<Segment> gaps;  // Where its triangles' border differs from that.
    bool has_triangles = false;
  };

  // Those that occur an odd number of times, in order.
  static std::vector<Segment> unpaired(std::vector<Segment> all,
                                       std::span<const std::array<Index, 3>> triangles) {
    for (const auto [a, b, c] : triangles)
      all.insert(all.end(), {segment(a, b), segment(b, c), segment(c, a)});
    std::ranges::sort(all);
    std::vector<Segment> odd;
    for (const Segment& each : all) {
      if (!odd.empty() && odd.back() == each) {
        odd.pop_back();
      } else {
        odd.push_back(each);
      }
    }
    return odd;
  }

  static gp_XYZ centre_of(const TopoDS_Face& face) {
    Bnd_Box box;
    BRepBndLib::Add(face, box);
    return box.IsVoid() ? gp_XYZ() : (box.CornerMin().XYZ() + box.CornerMax().XYZ()) / 2;
  }

  bool has_free_edge(const Face& face) const {
    return std::ranges::all_of(face.edges, [&](size_t edge) { return edges_[edge].segments.empty(); }) ||
           std::ranges::any_of(face.edges, [&](size_t edge) { return edges_[edge].uses == 1; });
  }

  // For a solid whose faces are whole, but don't close.
  void blame_neighbour_of(const std::vector<Segment>& open) {
    for (size_t number = 0; number < faces_.size() && !open.empty(); ++number) {
      for (const Segment& each : faces_[number].outline) {
        if (!std::ranges::binary_search(open, each)) continue;
        return mesh_.failed_faces.push_back({static_cast<int>(number) + 1, mesh_.positions[each.first]});
      }
    }
  }

  Index add_position(const gp_XYZ& position) {
    mesh_.positions.push_back(position);
    return static_cast<Index>(mesh_.positions.size() - 1);
  }

  // For the faces of AP242 that are only triangles, and have no edges to go by.
  Index vertex_at(const gp_XYZ& position) {
    const auto [found, is_new] = by_position_.try_emplace({position.X(), position.Y(), position.Z()});
    if (is_new) found->second = add_position(position);
    return found->second;
  }

  Index vertex_of(const TopoDS_Vertex& corner, const gp_XYZ& position) {
    if (corner.IsNull()) return add_position(position);
    const size_t number = corner_numbers_.Add(corner) - 1;
    if (number == corners_.size()) corners_.push_back(add_position(position));
    return corners_[number];
  }

  // `numbers` gets the vertex of each of the face's nodes on the edge.
  void add_edge(const TopoDS_Edge& shape, const occ::handle<Poly_Triangulation>& own,
                const TopLoc_Location& location, std::vector<Index>& numbers, Face& face) {
    if (shape.Orientation() == TopAbs_INTERNAL || shape.Orientation() == TopAbs_EXTERNAL) return;
    const size_t number = edge_numbers_.Add(shape) - 1;
    if (number == edges_.size()) edges_.emplace_back();
    Edge& edge = edges_[number];
    const bool is_pole = BRep_Tool::Degenerated(shape);
    edge.uses += is_pole ? 2 : 1;
    face.edges.push_back(number);
    if (own.IsNull()) return;
    const occ::handle<Poly_PolygonOnTriangulation>& polygon =
        BRep_Tool::PolygonOnTriangulation(shape, own, location);
    if (polygon.IsNull()) return;
    const int count = polygon->NbNodes();
    for (auto node = static_cast<int>(edge.vertices.size()) + 1; node <= count; ++node) {
      const gp_XYZ position = own->Node(polygon->Node(node)).Transformed(location).XYZ();
      if (node == 1 || is_pole) {
        edge.vertices.push_back(vertex_of(TopExp::FirstVertex(shape), position));
      } else {
        edge.vertices.push_back(node == count ? vertex_of(TopExp::LastVertex(shape), position)
                                              : add_position(position));
      }
      if (node > 1 && edge.vertices[node - 2] != edge.vertices[node - 1])
        edge.segments.push_back(segment(edge.vertices[node - 2], edge.vertices[node - 1]));
    }
    for (int node = 1; node <= count; ++node) numbers[polygon->Node(node)] = edge.vertices[node - 1];
    face.outline.insert(face.outline.end(), edge.segments.begin(), edge.segments.end());
  }

  bool is_solid_;
  PartMesh mesh_;
  std::vector<Face> faces_;
  NCollection_IndexedMap<TopoDS_Shape, TopTools_ShapeMapHasher> edge_numbers_;
  std::vector<Edge> edges_;
  NCollection_IndexedMap<TopoDS_Shape, TopTools_ShapeMapHasher> corner_numbers_;
  std::vector<Index> corners_;
  std::map<std::array<double, 3>, Index> by_position_;
};

}  // namespace

PartMesh stitch(const TopoDS_Shape& body, const FaceStyles& styles, double tolerance) {
  Stitcher stitcher(body.ShapeType() == TopAbs_SOLID);
  bool has_hidden_faces = false;
  for (TopExp_Explorer each(body, TopAbs_FACE); each.More(); each.Next()) {
    const auto found = styles.find(each.Current().TShape().get());
    const FaceStyle style = found == styles.end() ? FaceStyle() : found->second;
    has_hidden_faces = has_hidden_faces || style.is_hidden;
    if (!style.is_hidden) stitcher.add(TopoDS::Face(each.Current()), style.colour);
  }
  PartMesh mesh = stitcher.finish(std::max(tolerance, 2 * BRep_Tool::MaxTolerance(body, TopAbs_EDGE)));
  mesh.has_hidden_faces = has_hidden_faces;
  return mesh;
}

}  // namespace meshgauge::cad
