// The formats that are read. A row is all that one needs.
#pragma once

#include <span>
#include <string_view>

#include "core/workers.h"
#include "io/lines/layout.h"
#include "io/packed_layout.h"
#include "io/read_options.h"
#include "mesh/mesh.h"

namespace meshgauge {

struct Input;
namespace scene {
struct Scene;
}

struct FileColours {
  HostBuffer<Rgba> of_vertices;
  HostBuffer<Rgba> of_faces;
};

struct Format {
  // A binary form of fixed records, which all cores or the GPU decode.
  struct Packed {
    std::optional<PackedLayout> (*layout_of)(const Input& input, const ReadOptions& options);
    bool (*recognises)(std::string_view head, uint64_t file_bytes);
    double density;
  };

  std::string_view name;              // As reports and --input-format spell it.
  std::string_view title;             // As people do.
  std::string_view extensions;        // In lower case, each followed by a space.
  std::string_view saved_as = "glb";  // The extension that a repaired file gets unless another is asked for.
  bool welds_by_default = false;
  bool may_be_soup = false;  // Then a file that is one is welded by default. See MeshInfo::is_soup.
  bool has_side_files = false;
  std::optional<double> unit;  // In metres, if all its files have the same.
  bool states_unit = false;    // Each file has its own.
  UpAxis up = UpAxis::kZ;      // Unless a file says otherwise.
  bool defines_up = false;     // Its standard says what is up. Otherwise `up` is only a custom.
  double density = 1;  // Triangles to the byte, beside those of an OBJ. The choice of a back end uses it.
  bool is_slow_to_read = false;  // For its size, so that it would hold up a GPU's group of meshes.
  bool is_searched_for = true;   // In folders and archives.

  // If it says no, names and content don't lead to this format, and io/other_formats.cc refuses its files.
  bool (*is_available)() = nullptr;

  // By the first few kilobytes. No two formats may claim one file. Null if only the name can tell.
  bool (*recognises)(std::string_view head) = nullptr;

  // On the host. Polygons come as fans.
  HostMesh (*read)(const Input& input, const ReadOptions& options, Workers& workers) = nullptr;

  std::optional<Packed> packed;

  // For a text whose plain lines all cores or the GPU read. It needs only the file's start.
  std::optional<lines::Layout> (*line_layout_of)(const Input& input, const ReadOptions& options) = nullptr;

  // A second pass, for a format whose fast readers leave colours out.
  FileColours (*read_colours)(const Input& input, Workers& workers) = nullptr;

  // For a format with nodes and instances. Its `read` is then scene::read_flattened().
  scene::Scene (*read_scene)(const Input& input, const ReadOptions& options) = nullptr;
};

// Each is defined beside its reader.
#define MG_EACH_FORMAT(ROW) \
  ROW(kObjFormat)           \
  ROW(kStlFormat)           \
  ROW(kPlyFormat)           \
  ROW(kOffFormat)           \
  ROW(kGltfFormat)          \
  ROW(kThreeMfFormat)       \
  ROW(kColladaFormat)       \
  ROW(kFbxFormat)           \
  ROW(kStepFormat)          \
  ROW(kIgesFormat)          \
  ROW(kUrdfFormat)

#define MG_DECLARE_FORMAT(row) extern const Format row;
MG_EACH_FORMAT(MG_DECLARE_FORMAT)
#undef MG_DECLARE_FORMAT

std::span<const Format* const> all_formats();
std::span<const std::string_view> format_names();

// Each is null if nothing matches.
const Format* format_named(std::string_view name);
const Format* format_of_content(std::string_view head);
const Format* format_of_name(std::string_view path);  // By the extension, under that of any compression.

// Whether a search of a folder or an archive takes a file of this name.
bool is_searched_name(std::string_view path);

// In lower case, and without the extension of any compression.
std::string plain_name(std::string_view path);

// Without its extension, and that of any compression.
std::string without_extension(const std::string& path);

// `extensions` are as a Format has them.
bool has_extension(std::string_view plain_name, std::string_view extensions);

}  // namespace meshgauge
