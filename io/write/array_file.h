// Tables as NPY, CSV, PLY and OBJ files.
#pragma once

#include <functional>
#include <memory>

#include "core/table.h"
#include "core/workers.h"
#include "io/input.h"
#include "io/write/output_file.h"

namespace meshgauge {

enum class ArrayFormat : uint8_t { kNpy, kCsv, kPly, kObj };

std::optional<ArrayFormat> array_format_of(std::string_view path);

// A file that is written by formatting pieces on all cores.
class PieceWriter {
 public:
  PieceWriter(const std::string& path, unsigned threads) : file(path), workers_(threads) {}

  // Calls format(bytes, first, end) for ranges of [0, count), and writes what it appends in order.
  void write(size_t count, size_t grain, const std::function<void(std::string&, size_t, size_t)>& format);

  // The same with format(bytes, row).
  template <class Format>
  void write_rows(size_t count, const Format& format) {
    write(count, kRowsPerPiece, [&](std::string& bytes, size_t first, size_t end) {
      for (size_t row = first; row < end; ++row) format(bytes, row);
    });
  }

  Workers& workers() { return workers_; }

  OutputFile file;

 private:
  static constexpr size_t kRowsPerPiece = 8192;
  Workers workers_;
};

// The shortest text that reads back exactly.
void append_number(std::string& text, double value);
void append_integer(std::string& text, int64_t value);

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

std::unique_ptr<ArrayFile> make_npy_file(PieceWriter& out, const std::vector<Column>& columns);
std::unique_ptr<ArrayFile> make_csv_file(PieceWriter& out, std::vector<Column> columns);

// Needs the mesh, unless the rows are samples. `remarks` are whole lines for the header.
//
// Blender reads only the colours of vertices, so where triangles are coloured, their vertices are too. The
// column must then hold bits, and a vertex gets those of all its triangles.
std::unique_ptr<ArrayFile> make_ply_file(PieceWriter& out, std::vector<Column> columns, RowKind kind,
                                         std::optional<Palette> palette,
                                         std::vector<std::string> remarks = {});

// For normals. With an `original`, it is that OBJ's text with new normals, and needs the rows in file order.
// Without one, it needs the mesh.
std::unique_ptr<ArrayFile> make_obj_file(PieceWriter& out, RowKind kind, const Source* original);

}  // namespace meshgauge
