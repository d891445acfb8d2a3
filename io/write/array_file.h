// Tables as NPY, CSV, PLY and OBJ files.
#pragma once

#include <functional>
#include <memory>

#include "io/bytes/piece_file.h"
#include "io/input.h"
#include "mesh/table.h"

namespace meshgauge {

enum class ArrayFormat : uint8_t { kNpy, kCsv, kPly, kObj };

std::optional<ArrayFormat> array_format_of(std::string_view path);

class ArrayFile : public TableSink {
 public:
  // Call after the last row.
  virtual void finish() = 0;
};

using Colour = std::array<uint8_t, 3>;

// Colours the rows of a PLY by one of their columns.
struct Palette {
  size_t column;
  std::function<Colour(double value)> colour_of;
};

std::unique_ptr<ArrayFile> make_npy_file(PieceFile& out, const std::vector<Column>& columns);
std::unique_ptr<ArrayFile> make_csv_file(PieceFile& out, std::vector<Column> columns);

// The rows are the points of a cloud.
std::unique_ptr<ArrayFile> make_ply_cloud_file(PieceFile& out, std::vector<Column> columns);

// Needs the mesh. It keeps the attributes that no column or palette replaces.
// `remarks` are whole lines for the header.
//
// Blender reads only the colours of vertices, so where triangles are coloured, their vertices are too. The
// column must then hold bits, and a vertex gets those of all its triangles.
std::unique_ptr<ArrayFile> make_ply_file(PieceFile& out, std::vector<Column> columns, RowKind kind,
                                         std::optional<Palette> palette,
                                         std::vector<std::string> remarks = {});

// For normals. With an `original`, it is that OBJ's text with new normals, and needs the rows in file order.
// Without one, it needs the mesh.
std::unique_ptr<ArrayFile> make_obj_file(PieceFile& out, RowKind kind, const Source* original);

}  // namespace meshgauge
