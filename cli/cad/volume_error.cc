#include "cli/cad/volume_error.h"

#include <BRepAdaptor_Surface.hxx>
#include <BRep_Tool.hxx>
#include <Poly_Triangulation.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS.hxx>

namespace meshgauge::cad {
namespace {

// Between a face and its triangles. It is positive where the face bulges outward.
double volume_over_triangles(const TopoDS_Face& face) {
  TopLoc_Location location;
  const occ::handle<Poly_Triangulation>& own = BRep_Tool::Triangulation(face, location);
  if (own.IsNull() || !own->HasUVNodes() || !BRep_Tool::IsGeometric(face)) return 0;
  const BRepAdaptor_Surface surface(TopoDS::Face(face.Located({})), false);
  if (surface.GetType() == GeomAbs_Plane) return 0;
  double volume = 0;
  for (int number = 1; number <= own->NbTriangles(); ++number) {
    const Poly_Triangle& nodes = own->Triangle(number);
    const auto corner = [&](int side) { return own->Node(nodes(side)).XYZ(); };
    const auto uv = [&](int side) { return own->UVNode(nodes(side)).XY(); };
    const gp_XY middle = (uv(1) + uv(2) + uv(3)) / 3;
    const gp_XYZ scaled_normal = (corner(2) - corner(1)).Crossed(corner(3) - corner(1));
    // A quadric's mean height over a triangle is 3/4 of that at the triangle's middle.
    volume += 0.75 * (surface.Value(middle.X(), middle.Y()).XYZ() - corner(1)).Dot(scaled_normal) / 2;
  }
  const double scale = std::pow(std::abs(location.Transformation().ScaleFactor()), 3);
  return volume * (face.Orientation() == TopAbs_REVERSED ? -scale : scale);
}

}  // namespace

double volume_error_of(const TopoDS_Shape& solid, const PartMesh& mesh) {
  double volume = 0;
  for (const auto [a, b, c] : mesh.triangles) {
    const auto from_first = [&](std::uint32_t vertex) { return mesh.positions[vertex] - mesh.positions[0]; };
    volume += from_first(a).DotCross(from_first(b), from_first(c)) / 6;
  }
  double missed = 0;
  for (TopExp_Explorer face(solid, TopAbs_FACE); face.More(); face.Next())
    missed += volume_over_triangles(TopoDS::Face(face.Current()));
  return volume == 0 ? 0 : std::abs(missed / volume);
}

}  // namespace meshgauge::cad
