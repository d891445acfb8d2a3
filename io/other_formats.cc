#include "io/other_formats.h"

#include <algorithm>
#include <array>

#include "io/bytes/archive/archive.h"
#include "io/format.h"
#include "io/head.h"
#include "io/text.h"

namespace meshgauge {
namespace {

constexpr std::string_view kFromCad = "export it from a CAD program as STL or OBJ";
constexpr std::string_view kGetCompanion =
    "they need meshgauge-cad, which comes with the release archive and with pip install 'meshgauge[cad]'";
constexpr std::string_view kFromScene = "export it as glTF (.glb) or OBJ";
constexpr std::string_view kFromSlicer = "export it from a slicer or a CAD program as STL";
constexpr std::string_view kFromCloud = "export it as PLY";
constexpr std::string_view kFromVolume = "export its surface as PLY or STL";
constexpr std::string_view kNameIt = "a folder search takes them only with --include";
constexpr std::string_view kOpenIt = "--archives opens those in folders, but not those in other archives";
constexpr std::string_view kUnpack = "unpack it first";

constexpr auto kOtherFormats = std::to_array<OtherFormat>({
    {"STEP", ".step .stp .stpz .p21 ", "", kGetCompanion},
    {"IGES", ".iges .igs ", "", kGetCompanion},
    {"IFC", ".ifc ", "", kFromScene},
    {"BREP", ".brep .brp ", "DBRep_DrawableShape", kFromCad},
    {"Parasolid", ".x_t .x_b ", "", kFromCad},
    {"ACIS", ".sat .sab ", "", kFromCad},
    {"JT", ".jt ", "", kFromCad},
    {"SolidWorks", ".sldprt .sldasm ", "", kFromCad},
    {"CATIA", ".catpart .catproduct .3dxml ", "", kFromCad},
    {"Inventor", ".ipt .iam ", "", kFromCad},
    {"Fusion", ".f3d .f3z ", "", kFromCad},
    {"FreeCAD", ".fcstd ", "", kFromCad},
    {"OpenSCAD", ".scad ", "", kFromCad},
    {"Rhino", ".3dm ", "3D Geometry File Format", kFromCad},
    {"AutoCAD", ".dxf .dwg ", "AC10", kFromCad},
    {"SketchUp", ".skp ", "", kFromScene},
    {"MJCF", "", "", "run meshgauge on the folder of its meshes, or on the URDF that it was made from"},
    {"AMF", ".amf ", "", kFromSlicer},
    {"USD", ".usd .usda .usdc .usdz ", "PXR-USDC", kFromScene},
    {"USD", "", "#usda ", kFromScene},
    {"Blender", ".blend ", "BLENDER", kFromScene},
    {"3ds Max", ".3ds .max ", "", kFromScene},
    {"Maya", ".ma .mb ", "//Maya ASCII", kFromScene},
    {"Cinema 4D", ".c4d ", "", kFromScene},
    {"LightWave", ".lwo .lws ", "", kFromScene},
    {"Houdini", ".bgeo .hip ", "", kFromScene},
    {"ZBrush", ".ztl .zpr ", "", kFromScene},
    {"Alembic", ".abc ", "Ogawa", kFromScene},
    {"VRML", ".wrl .vrml .wrz ", "#VRML V", kFromScene},
    {"X3D", ".x3d .x3dv .x3db .x3dz ", "#X3D V", kFromScene},
    {"Quake", ".md2 .md3 .md5mesh ", "", kFromScene},
    {"MikuMikuDance", ".pmx .pmd ", "", kFromScene},
    {"MagicaVoxel", ".vox ", "", kFromScene},
    {"3D Tiles", ".b3dm .i3dm .pnts ", "b3dm", kFromScene},
    {"VRM", ".vrm ", "", kNameIt},
    {"oddly named STL or OFF", ".stla .stlb .ast .coff .noff ", "", kNameIt},
    {"Ogre or Medit", ".mesh .meshb ", "", kFromScene},
    {"Draco", ".drc ", "DRACO", kFromCloud},
    {"OpenCTM", ".ctm ", "OCTM", kFromCloud},
    {"point cloud", ".las .laz .e57 .pcd .pts .ptx .xyz .splat .spz ", "LASF", kFromCloud},
    {"VTK", ".vtk .vtp .vtu ", "# vtk DataFile", kFromVolume},
    {"Gmsh", ".msh ", "$MeshFormat", kFromVolume},
    {"OpenVDB", ".vdb ", "", kFromVolume},
});

// These only may hold meshes. Their content has messages of its own.
constexpr OtherFormat kArchive{"archive", "", "", kOpenIt};
constexpr OtherFormat kOtherArchive{"7-Zip or RAR", ".7z .rar ", "", kUnpack};
constexpr OtherFormat kPacked{"otherwise compressed", ".lzma .lz4 .br ", "", kUnpack};

// Each line has 80 columns, and ends in its section's letter and its number.
bool is_iges(std::string_view head) {
  return head.size() >= 80 && (head.substr(72, 8) == "S      1" || head.substr(72, 8) == "S0000001");
}

}  // namespace

Error OtherFormat::refusal() const {
  return {advice == kUnpack || advice == kOpenIt ? ErrorCode::kNotAMesh : ErrorCode::kUnsupported,
          std::string(name) + " files are not read; " + std::string(advice)};
}

const OtherFormat& other_format_named(std::string_view name) {
  return *std::ranges::find(kOtherFormats, name, &OtherFormat::name);
}

const OtherFormat* other_format_of_name(std::string_view path) {
  if (format_of_name(path) != nullptr) return nullptr;
  const std::string name = plain_name(path);
  if (has_extension(name, kPacked.extensions)) {
    const std::string_view inner = std::string_view(name).substr(0, name.rfind('.'));
    return format_of_name(inner) != nullptr || other_format_of_name(inner) != nullptr ? &kPacked : nullptr;
  }
  if (has_archive_extension(name)) return &kArchive;
  if (has_extension(name, kOtherArchive.extensions)) return &kOtherArchive;
  const auto* found = std::ranges::find_if(
      kOtherFormats, [&](const OtherFormat& each) { return has_extension(name, each.extensions); });
  return found == kOtherFormats.end() ? nullptr : found;
}

bool has_unread_extension(std::string_view path) {
  const OtherFormat* other = other_format_of_name(path);
  return other != nullptr && other->refusal().code() == ErrorCode::kUnsupported;
}

const OtherFormat* other_format_of_content(std::string_view head) {
  const auto holds = [&](std::string_view text) { return head.find(text) != std::string_view::npos; };
  if (trim_front(head).starts_with("ISO-10303-21"))
    return &other_format_named(holds("('IFC") ? "IFC" : "STEP");
  if (trim_front(head).starts_with('<') && holds("<mujoco") && !holds("<robot"))
    return &other_format_named("MJCF");
  if (is_iges(head)) return &other_format_named("IGES");
  const auto* found = std::ranges::find_if(kOtherFormats, [&](const OtherFormat& each) {
    return !each.signature.empty() && head.starts_with(each.signature);
  });
  return found == kOtherFormats.end() ? nullptr : found;
}

}  // namespace meshgauge
