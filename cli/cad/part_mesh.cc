#include "cli/cad/part_mesh.h"

#include <BRepBuilderAPI_Sewing.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <BRepTools.hxx>
#include <BRep_Tool.hxx>
#include <Precision.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS.hxx>

#include "cli/cad/stitching.h"

namespace meshgauge::cad {
namespace {

struct Attempt {
  double share;  // Of the tolerance.
  double angle;  // In radians. OpenCASCADE puts half of it between the segments of a circle.
  IMeshTools_MeshAlgoType algorithm;
};

// With the first angle a circle, however small, loses under 0.4% of its area. Where a face fails, mostly its
// edges' chords cross in a narrow place, and finer ones don't.
constexpr auto kAttempts = std::to_array<Attempt>({{1, 0.3, IMeshTools_MeshAlgoType_Watson},
                                                   {0.4, 0.2, IMeshTools_MeshAlgoType_Watson},
                                                   {0.7, 0.25, IMeshTools_MeshAlgoType_Delabella},
                                                   {0.1, 0.1, IMeshTools_MeshAlgoType_Watson}});

bool has_exact_faces(const TopoDS_Shape& body) {
  return BRep_Tool::IsGeometric(TopoDS::Face(TopExp_Explorer(body, TopAbs_FACE).Current()));
}

PartMesh mesh_body(const TopoDS_Shape& body, const FaceStyles& styles, const MeshingOptions& options) {
  if (!has_exact_faces(body)) return stitch(body, styles);
  std::optional<PartMesh> best;
  for (const auto [share, angle, algorithm] : kAttempts) {
    IMeshTools_Parameters parameters;
    parameters.MeshAlgo = algorithm;
    parameters.Deflection = std::max(options.tolerance * share, Precision::Confusion());
    parameters.Angle = angle;
    parameters.AdjustMinSize = true;
    parameters.InParallel = options.is_parallel;
    BRepTools::Clean(body);
    const BRepMesh_IncrementalMesh mesher(body, parameters);
    PartMesh mesh = stitch(body, styles);
    if (!best || mesh.failed_faces.size() < best->failed_faces.size()) best = std::move(mesh);
    if (best->failed_faces.empty()) break;
  }
  return std::move(best).value();
}

// IGES and surface models have faces that meet, but don't share their edges.
TopoDS_Shape sewn(const std::vector<TopoDS_Shape>& faces, FaceStyles& styles, double tolerance) {
  BRepBuilderAPI_Sewing sewing(tolerance);
  for (const TopoDS_Shape& face : faces) sewing.Add(face);
  sewing.Perform();
  for (const TopoDS_Shape& face : faces) {
    const auto style = styles.find(face.TShape().get());
    if (style == styles.end()) continue;
    const FaceStyle kept = style->second;
    for (TopExp_Explorer each(sewing.Modified(face), TopAbs_FACE); each.More(); each.Next())
      styles[each.Current().TShape().get()] = kept;
  }
  return sewing.SewedShape();
}

// Each solid and each closed shell, and then all other faces together.
std::vector<TopoDS_Shape> bodies_of(const TopoDS_Shape& part, FaceStyles& styles, double tolerance) {
  std::vector<TopoDS_Shape> bodies;
  for (TopExp_Explorer solid(part, TopAbs_SOLID); solid.More(); solid.Next())
    bodies.push_back(solid.Current());
  std::vector<TopoDS_Shape> loose;
  const auto add_faces = [&](const TopoDS_Shape& shape, TopAbs_ShapeEnum outside) {
    for (TopExp_Explorer face(shape, TopAbs_FACE, outside); face.More(); face.Next())
      (has_exact_faces(face.Current()) ? loose : bodies).push_back(face.Current());
  };
  for (TopExp_Explorer shell(part, TopAbs_SHELL, TopAbs_SOLID); shell.More(); shell.Next()) {
    if (!TopExp_Explorer(shell.Current(), TopAbs_FACE).More()) continue;
    if (BRep_Tool::IsClosed(shell.Current()) || !has_exact_faces(shell.Current())) {
      bodies.push_back(shell.Current());
    } else {
      add_faces(shell.Current(), TopAbs_SHAPE);
    }
  }
  add_faces(part, TopAbs_SHELL);
  constexpr double kSewingShare = 0.05;
  if (loose.size() == 1) bodies.push_back(loose[0]);
  if (loose.size() > 1) bodies.push_back(sewn(loose, styles, tolerance * kSewingShare));
  std::erase_if(bodies, [](const TopoDS_Shape& body) {
    return body.IsNull() || !TopExp_Explorer(body, TopAbs_FACE).More();
  });
  return bodies;
}

void append(const PartMesh& body, int faces_before, PartMesh& part) {
  const auto first_vertex = static_cast<std::uint32_t>(part.positions.size());
  const auto first_triangle = static_cast<std::uint32_t>(part.triangles.size());
  part.positions.insert(part.positions.end(), body.positions.begin(), body.positions.end());
  for (const auto [a, b, c] : body.triangles)
    part.triangles.push_back({a + first_vertex, b + first_vertex, c + first_vertex});
  for (const ColourRun& run : body.colours)
    part.colours.push_back({run.first_triangle + first_triangle, run.colour});
  for (const auto [number, at] : body.failed_faces) part.failed_faces.push_back({number + faces_before, at});
  part.has_hidden_faces = part.has_hidden_faces || body.has_hidden_faces;
}

}  // namespace

PartMesh mesh_part(const TopoDS_Shape& part, FaceStyles styles, const MeshingOptions& options) {
  PartMesh mesh;
  int faces = 0;
  for (const TopoDS_Shape& body : bodies_of(part, styles, options.tolerance)) {
    append(mesh_body(body, styles, options), faces, mesh);
    for (TopExp_Explorer face(body, TopAbs_FACE); face.More(); face.Next()) ++faces;
  }
  return mesh;
}

}  // namespace meshgauge::cad
