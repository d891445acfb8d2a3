// What `normals`, `export` and `sample` add to a PLY.
#pragma once

#include "io/write/record_writer.h"
#include "io/write/writer.h"
#include "mesh/table.h"

namespace meshgauge {

// A table's columns as further properties of an element.
class PlyColumns {
 public:
  PlyColumns() = default;

  // A mesh itself supplies positions and indices, so beside one those columns are left out.
  PlyColumns(std::span<const Column> columns, std::span<const double> values, bool is_beside_mesh);

  std::string declarations() const;
  void add_row(RecordWriter& record, size_t row) const;

 private:
  std::span<const Column> columns_;
  std::span<const double> values_;
  std::vector<size_t> written_;
};

// The header up to its first element.
std::string ply_preamble(const WriteOptions& options);

Contents write_ply_with(const PlyColumns& of_vertices, const PlyColumns& of_faces, const OutgoingMesh& mesh,
                        const WriteOptions& options, PieceWriter& out);

}  // namespace meshgauge
