#include "cli/cad/assembly.h"

#include <BRepAdaptor_Curve.hxx>
#include <BRepBndLib.hxx>
#include <BRep_Tool.hxx>
#include <Bnd_Box.hxx>
#include <NCollection_IndexedMap.hxx>
#include <OSD_ThreadPool.hxx>
#include <TDataStd_Name.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS.hxx>
#include <XCAFDoc_ShapeTool.hxx>
#include <XCAFPrs.hxx>
#include <XCAFPrs_DocumentExplorer.hxx>

#include <sstream>

#include "cli/cad/part_mesh.h"

namespace meshgauge::cad {
namespace {

struct Placed {
  Instance instance;
  gp_Trsf placement;
};

Colour colour_of(const XCAFPrs_Style& style) {
  if (!style.IsSetColorSurf()) return "";
  const Quantity_ColorRGBA& colour = style.GetColorSurfRGBA();
  TCollection_AsciiString text = Quantity_ColorRGBA::ColorToHex(colour);
  if (colour.Alpha() == 1) text.Trunc(7);
  text.LowerCase();
  return text.ToCString();
}

// That of its product, since those of instances are mostly numbers. A body has that of the part around it.
std::string name_at(const XCAFPrs_DocumentExplorer& explorer, int depth) {
  for (; depth >= 0; --depth) {
    occ::handle<TDataStd_Name> name;
    if (explorer.Current(depth).RefLabel.FindAttribute(TDataStd_Name::GetID(), name) &&
        !name->Get().IsEmpty())
      return TCollection_AsciiString(name->Get()).ToCString();
  }
  return "";
}

// A style of a face overrides that of its shell, and so on.
FaceStyles styles_of(const TDF_Label& part) {
  NCollection_IndexedDataMap<TopoDS_Shape, XCAFPrs_Style, TopTools_ShapeMapHasher> settings;
  XCAFPrs::CollectStyleSettings(part, {}, settings);
  FaceStyles styles;
  for (const TopAbs_ShapeEnum type :
       {TopAbs_COMPOUND, TopAbs_COMPSOLID, TopAbs_SOLID, TopAbs_SHELL, TopAbs_FACE}) {
    for (int number = 1; number <= settings.Extent(); ++number) {
      const TopoDS_Shape& shape = settings.FindKey(number);
      if (shape.ShapeType() != type) continue;
      const Colour colour = colour_of(settings(number));
      // The whole part's colour reaches its faces through the instance, which may override it.
      const bool is_whole = shape.IsPartner(XCAFDoc_ShapeTool::GetShape(part));
      for (TopExp_Explorer face(shape, TopAbs_FACE); face.More(); face.Next()) {
        FaceStyle& style = styles[face.Current().TShape().get()];
        if (!colour.empty() && !is_whole) style.colour = colour;
        style.is_hidden = style.is_hidden || !settings(number).IsVisible();
      }
    }
  }
  return styles;
}

// Points on the part, whose box is never larger than the true one. The control points' box may be far larger.
Bnd_Box box_within(const TopoDS_Shape& shape) {
  constexpr int kSteps = 4;
  Bnd_Box box;
  for (TopExp_Explorer face(shape, TopAbs_FACE); face.More(); face.Next()) {
    int edges = 0;
    for (TopExp_Explorer each(face.Current(), TopAbs_EDGE); each.More(); each.Next()) {
      const TopoDS_Edge& edge = TopoDS::Edge(each.Current());
      if (BRep_Tool::Degenerated(edge) || !BRep_Tool::IsGeometric(edge)) continue;
      const BRepAdaptor_Curve curve(edge);
      const double step = (curve.LastParameter() - curve.FirstParameter()) / kSteps;
      for (int point = 0; point <= kSteps; ++point)
        box.Add(curve.Value(curve.FirstParameter() + point * step));
      ++edges;
    }
    // The seams of a sphere or a torus say little of it.
    if (edges == 0 || box.SquareExtent() == 0) BRepBndLib::AddOptimal(face.Current(), box);
  }
  return box;
}

double diagonal_of(const std::vector<TopoDS_Shape>& shapes, const std::vector<Placed>& placed) {
  std::vector<Bnd_Box> boxes;
  std::ranges::transform(shapes, std::back_inserter(boxes), box_within);
  Bnd_Box whole;
  for (const auto& [instance, placement] : placed) whole.Add(boxes[instance.part].Transformed(placement));
  return std::sqrt(whole.SquareExtent());
}

std::array<double, 12> columns_of(const gp_Trsf& placement, double millimetres_in_unit) {
  std::array<double, 12> columns{};
  for (int entry = 0; entry < 12; ++entry)
    columns.at(entry) = placement.Value(entry % 3 + 1, entry / 3 + 1) / (entry < 9 ? 1 : millimetres_in_unit);
  return columns;
}

template <class T>
nlohmann::json as_binary(const std::vector<T>& values) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(values.data());
  return nlohmann::json::binary(std::vector(bytes, bytes + values.size() * sizeof(T)));
}

struct Assembly {
  explicit Assembly(const Document& document) {
    for (XCAFPrs_DocumentExplorer each(document.shapes, XCAFPrs_DocumentExplorerFlags_OnlyLeafNodes);
         each.More(); each.Next()) {
      const XCAFPrs_DocumentNode& node = each.Current();
      const TopoDS_Shape shape = XCAFDoc_ShapeTool::GetShape(node.RefLabel);
      if (shape.IsNull() || !TopExp_Explorer(shape, TopAbs_FACE).More()) continue;
      if (!node.Style.IsVisible()) {
        has_hidden_parts = true;
        continue;
      }
      const size_t part = labels.Add(node.RefLabel) - 1;
      const std::string name = name_at(each, each.CurrentDepth());
      if (part == shapes.size()) {
        shapes.push_back(shape);
        names.push_back(name);
      }
      placed.push_back({{part, name, each.CurrentDepth() > 1 ? name_at(each, 1) : "", colour_of(node.Style)},
                        node.Location.Transformation()});
    }
  }

  NCollection_IndexedMap<TDF_Label> labels;  // These three by part.
  std::vector<TopoDS_Shape> shapes;
  std::vector<std::string> names;
  std::vector<Placed> placed;
  bool has_hidden_parts = false;
};

}  // namespace

Reply tessellate(const Document& document, const Request& request) {
  constexpr double kFinestShare = 1e-7;
  OSD_ThreadPool::DefaultPool(static_cast<int>(request.threads));
  const Assembly assembly(document);
  const double unit = document.millimetres_in_unit;
  Reply reply{.unit = unit / 1000,
              .missing_faces = document.lost_faces,
              .has_hidden_parts = assembly.has_hidden_parts};
  if (assembly.placed.empty()) {
    if (!reply.missing_faces.empty())
      throw Refusal("corrupt", "OpenCASCADE stopped at " + reply.missing_faces[0]);
    throw Refusal("empty", assembly.has_hidden_parts ? "all its parts are hidden"
                                                     : "it holds no faces, at most curves or a drawing");
  }
  const double diagonal = diagonal_of(assembly.shapes, assembly.placed);
  const double tolerance = request.tolerance * (request.is_percentage ? diagonal / 100 : unit);
  if (tolerance < kFinestShare * diagonal)
    throw Refusal("limit", "--tessellation is under the limit of 0.00001%");
  for (size_t part = 0; part < assembly.shapes.size(); ++part) {
    PartMesh mesh = mesh_part(assembly.shapes[part], styles_of(assembly.labels(static_cast<int>(part) + 1)),
                              {tolerance, request.threads > 1});
    for (gp_XYZ& position : mesh.positions) position /= unit;
    reply.parts.push_back({as_binary(mesh.positions), as_binary(mesh.triangles), mesh.colours});
    reply.has_hidden_parts = reply.has_hidden_parts || mesh.has_hidden_faces;
    for (const FailedFace& face : mesh.failed_faces) {
      const gp_XYZ at = face.at / unit;
      std::ostringstream text;
      text << "face " << face.number << " of '" << assembly.names[part] << "', near (" << at.X() << ", "
           << at.Y() << ", " << at.Z() << ") in that part";
      reply.missing_faces.push_back(text.str());
    }
  }
  for (const auto& [instance, placement] : assembly.placed)
    reply.instances.emplace_back(instance).placement = columns_of(placement, unit);
  return reply;
}

}  // namespace meshgauge::cad
