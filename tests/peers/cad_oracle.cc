// `cad_oracle make FOLDER` writes the STEP and IGES files of the tests. `cad_oracle exact FILE` prints the
// area and the volume of a STEP file's exact faces in mm, and whether they are all in valid solids.
#include <BRepAlgoAPI_Cut.hxx>
#include <BRepBuilderAPI_NurbsConvert.hxx>
#include <BRepCheck_Analyzer.hxx>
#include <BRepGProp.hxx>
#include <BRepPrimAPI_MakeBox.hxx>
#include <BRepPrimAPI_MakeCone.hxx>
#include <BRepPrimAPI_MakeCylinder.hxx>
#include <BRepPrimAPI_MakeSphere.hxx>
#include <BRepPrimAPI_MakeTorus.hxx>
#include <BRep_Builder.hxx>
#include <DESTEP_Parameters.hxx>
#include <GProp_GProps.hxx>
#include <IGESControl_Writer.hxx>
#include <Message.hxx>
#include <Message_Messenger.hxx>
#include <Poly_Triangulation.hxx>
#include <Quantity_Color.hxx>
#include <STEPCAFControl_Writer.hxx>
#include <STEPControl_Reader.hxx>
#include <TDataStd_Name.hxx>
#include <TDocStd_Document.hxx>
#include <TopExp_Explorer.hxx>
#include <XCAFDoc_ColorTool.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XCAFDoc_ShapeTool.hxx>

#include <array>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <numbers>

namespace {

struct Document {
  occ::handle<TDocStd_Document> all = new TDocStd_Document("BinXCAF");
  occ::handle<XCAFDoc_ShapeTool> shapes = XCAFDoc_DocumentTool::ShapeTool(all->Main());
  occ::handle<XCAFDoc_ColorTool> colours = XCAFDoc_DocumentTool::ColorTool(all->Main());

  TDF_Label add(const TopoDS_Shape& shape, const char* name) const {
    const TDF_Label label = shape.IsNull() ? shapes->NewShape() : shapes->AddShape(shape, false);
    TDataStd_Name::Set(label, TCollection_ExtendedString(name, true));
    return label;
  }

  void write(const char* path, const DESTEP_Parameters& parameters = {},
             const char* prefix_of_parts = nullptr) const {
    XCAFDoc_DocumentTool::SetLengthUnit(all, 1e-3);
    shapes->UpdateAssemblies();
    STEPCAFControl_Writer writer;
    writer.Transfer(all, parameters, STEPControl_AsIs, prefix_of_parts);
    writer.Write(path);
  }
};

void write_alone(const TopoDS_Shape& shape, const char* path, const DESTEP_Parameters& parameters = {}) {
  const Document document;
  document.add(shape, "part");
  document.write(path, parameters);
}

TopLoc_Location placed(double x, double y, double z, double turns_about_y = 0) {
  gp_Trsf move;
  move.SetRotation(gp::OY(), 2 * std::numbers::pi * turns_about_y);
  move.SetTranslationPart({x, y, z});
  return move;
}

// A plate with a blue face, and on it four red pegs, of which one is green and one lies in a subassembly.
void write_assembly() {
  const Document document;
  const TopoDS_Shape slab = BRepPrimAPI_MakeBox(40, 20, 5);
  const TDF_Label plate = document.add(slab, "plate");
  const TDF_Label peg = document.add(BRepPrimAPI_MakeCylinder(2, 10), "Dübel");
  const TDF_Label arm = document.add({}, "arm");
  const TDF_Label whole = document.add({}, "whole");
  const TDF_Label face = document.shapes->AddSubShape(plate, TopExp_Explorer(slab, TopAbs_FACE).Current());
  document.colours->SetColor(face, Quantity_Color(0, 0, 1, Quantity_TOC_sRGB), XCAFDoc_ColorSurf);
  document.colours->SetColor(peg, Quantity_Color(0.8, 0.2, 0.2, Quantity_TOC_sRGB), XCAFDoc_ColorSurf);
  document.shapes->AddComponent(whole, plate, {});
  document.shapes->AddComponent(whole, peg, placed(10, 10, 5));
  document.shapes->AddComponent(whole, peg, placed(30, 10, 5));
  const TDF_Label green = document.shapes->AddComponent(whole, peg, placed(20, 10, 5));
  document.colours->SetColor(green, Quantity_Color(0, 1, 0, Quantity_TOC_sRGB), XCAFDoc_ColorSurf);
  document.shapes->AddComponent(arm, peg, placed(0, 0, 3));
  document.shapes->AddComponent(whole, arm, placed(40, 10, 2.5, 0.25));
  document.write("assembly.step");
  document.write("apart.step", {}, "apart-");
}

void make() {
  const TopoDS_Shape plate =
      BRepAlgoAPI_Cut(BRepPrimAPI_MakeBox(gp_Pnt(-20, -10, 0), 40, 20, 5), BRepPrimAPI_MakeCylinder(4, 5));
  write_alone(plate, "plate.step");
  write_alone(BRepPrimAPI_MakeSphere(10), "sphere.step");
  write_alone(BRepPrimAPI_MakeTorus(10, 3), "torus.step");
  write_alone(BRepPrimAPI_MakeCone(0, 5, 12), "cone.step");
  write_alone(BRepPrimAPI_MakeCone(0, 1, 300), "needle.step");
  write_alone(BRepAlgoAPI_Cut(BRepPrimAPI_MakeBox({-10.2, -10.2, 0}, 20.4, 20.4, 500),
                              BRepPrimAPI_MakeCylinder(10, 500)),
              "liner.step");
  write_alone(BRepPrimAPI_MakeCylinder(0.5, 1000), "wire.step");
  write_alone(BRepBuilderAPI_NurbsConvert(BRepPrimAPI_MakeTorus(10, 3).Shape()), "splines.step");
  DESTEP_Parameters in_inches;
  in_inches.WriteUnit = UnitsMethods_LengthUnit_Inch;
  write_alone(BRepPrimAPI_MakeBox(25.4, 50.8, 76.2), "inches.step", in_inches);
  write_assembly();
  IGESControl_Writer faces("MM", 0);
  faces.AddShape(plate);
  faces.Write("plate.igs");
  DESTEP_Parameters as_triangles;
  as_triangles.WriteSchema = DESTEP_Parameters::WriteMode_StepSchema_AP242DIS;
  as_triangles.WriteTessellated = DESTEP_Parameters::RWMode_Tessellated_OnNoBRep;
  const occ::handle<Poly_Triangulation> corner = new Poly_Triangulation(4, 4, false);
  const std::array faces_of_corner{Poly_Triangle(1, 3, 2), Poly_Triangle(1, 2, 4), Poly_Triangle(1, 4, 3),
                                   Poly_Triangle(2, 3, 4)};
  for (int number = 1; number <= 4; ++number) {
    corner->SetNode(number, {number == 2 ? 6.0 : 0, number == 3 ? 6.0 : 0, number == 4 ? 6.0 : 0});
    corner->SetTriangle(number, faces_of_corner.at(number - 1));
  }
  TopoDS_Face only_triangles;
  BRep_Builder().MakeFace(only_triangles, corner);
  write_alone(only_triangles, "tessellated.step", as_triangles);
}

void print_exact(const char* path) {
  STEPControl_Reader reader;
  reader.ReadFile(path);
  reader.TransferRoots();
  const TopoDS_Shape shape = reader.OneShape();
  GProp_GProps area;
  GProp_GProps volume;
  BRepGProp::SurfaceProperties(shape, area, 1e-6);
  BRepGProp::VolumeProperties(shape, volume, 1e-6, true);
  const bool is_valid =
      !TopExp_Explorer(shape, TopAbs_FACE, TopAbs_SOLID).More() && BRepCheck_Analyzer(shape).IsValid();
  std::cout << std::setprecision(12) << area.Mass() << ' ' << volume.Mass() << ' ' << is_valid << '\n';
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 3) return 2;
  Message::DefaultMessenger()->ChangePrinters().Clear();
  if (std::string_view(arguments[1]) == "make") {
    std::filesystem::current_path(arguments[2]);
    make();
  } else {
    print_exact(arguments[2]);
  }
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
