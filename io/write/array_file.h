// Tables as NPY, CSV, PLY and OBJ files.
#pragma once

#include <functional>
#include <memory>

#include "io/input.h"
#include "io/write/output_file.h"
#include "io/write/piece_writer.h"
#include "mesh/table.h"

namespace meshgauge {

enum class ArrayFormat : uint8_t { kNpy, kCsv, kPly, kObj };

std::optional<ArrayFormat> array_format_of(std::string_view path);

// A file that is written by formatting pieces on all cores.
class PieceFile : public PieceWriter {
 public:
  PieceFile(const std::string& path, unsigned threads)
      : PieceWriter([this](std::string_view bytes) { file.write(bytes); }, threads), file(path) {}

  OutputFile file;
};

template <class T>
void append_binary(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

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

// Needs the mesh, unless the rows are samples. `remarks` are whole lines for the header.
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
