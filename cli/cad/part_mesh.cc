#include "cli/cad/part_mesh.h"

#include <BRepAdaptor_Surface.hxx>
#include <BRepBuilderAPI_Sewing.hxx>
#include <BRepMesh_Context.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <BRepMesh_ModelHealer.hxx>
#include <BRepTools.hxx>
#include <BRep_Tool.hxx>
#include <IMeshData_Face.hxx>
#include <IMeshData_Model.hxx>
#include <IMeshData_Wire.hxx>
#include <Precision.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS.hxx>

#include "cli/cad/stitching.h"
#include "cli/cad/volume_error.h"

namespace meshgauge::cad {
namespace {

// In radians. OpenCASCADE puts half of it between the segments of a circle, which so loses under 0.4% of its
// area, however small it is.
constexpr double kAngle = 0.3;

// A ball loses more than that, and so may a thin wall. Such a solid is meshed again, more finely.
constexpr double kMaxVolumeError = 0.0045;

// OpenCASCADE gives up on a face whose outline seems to cross itself, as it does wherever two loops touch.
// Most of those can be meshed all the same, and stitch() tells if not.
class LenientHealer final : public BRepMesh_ModelHealer {
  bool performInternal(const occ::handle<IMeshData_Model>& model, const IMeshTools_Parameters& parameters,
                       const Message_ProgressRange& progress) override {
    const bool is_done = BRepMesh_ModelHealer::performInternal(model, parameters, progress);
    for (int number = 0; number < model->FacesNb(); ++number) {
      const IMeshData::IFaceHandle& face = model->GetFace(number);
      if (!face->IsSet(IMeshData_SelfIntersectingWire)) continue;
      face->UnsetStatus(IMeshData_Failure);
      face->UnsetStatus(IMeshData_SelfIntersectingWire);
      for (int wire = 0; wire < face->WiresNb(); ++wire)
        face->GetWire(wire)->UnsetStatus(IMeshData_SelfIntersectingWire);
    }
    return is_done;
  }
};

// The usual one splits the seams of cones, and then many a chamfer can't be meshed.
class NoPreparation final : public IMeshTools_ModelAlgo {
  bool performInternal(const occ::handle<IMeshData_Model>& /*model*/,
                       const IMeshTools_Parameters& /*parameters*/,
                       const Message_ProgressRange& /*progress*/) override {
    return true;
  }
};

bool has_exact_faces(const TopoDS_Shape& body) {
  return BRep_Tool::IsGeometric(TopoDS::Face(TopExp_Explorer(body, TopAbs_FACE).Current()));
}

bool has_spline_face(const TopoDS_Shape& body) {
  for (TopExp_Explorer each(body, TopAbs_FACE); each.More(); each.Next()) {
    if (has_exact_faces(each.Current()) &&
        BRepAdaptor_Surface(TopoDS::Face(each.Current()), false).GetType() > GeomAbs_Torus)
      return true;
  }
  return false;
}

// `share` scales the distance that a triangle may stray, on large and small curves alike.
void triangulate_faces(const TopoDS_Shape& body, double tolerance, double share, bool is_parallel) {
  IMeshTools_Parameters parameters;
  parameters.Deflection = std::max(tolerance * share, Precision::Confusion());
  parameters.Angle = kAngle * std::sqrt(share);
  parameters.AdjustMinSize = true;
  parameters.InParallel = is_parallel;
  BRepTools::Clean(body);
  const occ::handle<BRepMesh_Context> context = new BRepMesh_Context(IMeshTools_MeshAlgoType_Watson);
  context->SetModelHealer(new LenientHealer);
  context->SetPreProcessor(new NoPreparation);
  BRepMesh_IncrementalMesh mesher;
  mesher.SetShape(body);
  mesher.ChangeParameters() = parameters;
  mesher.Perform(context);
}

PartMesh mesh_body(const TopoDS_Shape& body, const FaceStyles& styles, const MeshingOptions& options) {
  if (!has_exact_faces(body)) return stitch(body, styles, options.tolerance);
  // OpenCASCADE checks only a few points of each chord, and a spline strays half as far again between them.
  const double tolerance = options.tolerance * (has_spline_face(body) ? 0.6 : 1);
  // Where a face fails, mostly its edges' chords cross in a narrow place, and finer ones don't.
  constexpr double kShareAfterFailure = 0.3;
  constexpr int kMaxAttempts = 3;
  std::optional<PartMesh> best;
  double share = 1;
  for (int attempt = 0; attempt < kMaxAttempts; ++attempt) {
    triangulate_faces(body, tolerance, share, options.is_parallel);
    PartMesh mesh = stitch(body, styles, options.tolerance);
    if (!mesh.failed_faces.empty()) {
      const bool is_first = !best;
      if (is_first || mesh.failed_faces.size() < best->failed_faces.size()) best = std::move(mesh);
      if (!is_first) break;
      share = kShareAfterFailure;
      continue;
    }
    best = std::move(mesh);
    // The error goes with the deflection.
    const double error = body.ShapeType() == TopAbs_SOLID ? volume_error_of(body, *best) : 0;
    if (error <= kMaxVolumeError) break;
    share *= std::max(0.7 * kMaxVolumeError / error, 0.2);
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
