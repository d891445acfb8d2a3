// Binary PLY: the mesh, with the table's columns as properties of its vertices or faces.
#include <fmt/format.h>

#include <algorithm>

#include "io/formats/ply/writer.h"
#include "io/write/array_file.h"

namespace meshgauge {
namespace {

// Samples are written as they come, since there may be more than memory holds.
class PlyCloudFile final : public ArrayFile {
 public:
  PlyCloudFile(PieceFile& out, std::vector<Column> columns) : out_(out), columns_(std::move(columns)) {}

  void begin(uint64_t rows, HostMesh /*mesh*/) override {
    out_.file.restart();
    out_.file.require_room(rows * columns_.size() * sizeof(int32_t));
    out_.file.write(fmt::format("{}element vertex {}\n{}end_header\n", ply_preamble({}), rows,
                                PlyColumns(columns_, {}, false).declarations()));
  }

  void add(std::span<const double> values) override {
    const PlyColumns table(columns_, values, false);
    out_.write_rows(values.size() / columns_.size(), [&](std::string& bytes, size_t row) {
      RecordWriter record(bytes, false);
      table.add_row(record, row);
      record.end();
    });
  }

  void finish() override { out_.file.commit(); }

 private:
  PieceFile& out_;
  std::vector<Column> columns_;
};

class PlyMeshFile final : public ArrayFile {
 public:
  PlyMeshFile(PieceFile& out, std::vector<Column> columns, RowKind kind, std::optional<Palette> palette,
              std::vector<std::string> remarks)
      : out_(out),
        columns_(std::move(columns)),
        is_of_vertices_(kind == RowKind::kVertex),
        palette_(std::move(palette)),
        remarks_(std::move(remarks)) {}

  void begin(uint64_t rows, HostMesh mesh) override {
    mesh_ = std::move(mesh);
    mesh_.info.materials_by_name.clear();  // Their colours would pass for a result.
    values_.clear();
    values_.reserve(rows * columns_.size());
  }

  void add(std::span<const double> values) override { values_.append(values); }

  void finish() override {
    if (palette_) paint();
    if (is_of_vertices_ && std::ranges::count(columns_, "nx", &Column::name) > 0) {
      mesh_.normals = {};
    }
    const PlyColumns table(columns_, values_, true);
    write_ply_with(is_of_vertices_ ? table : PlyColumns(), is_of_vertices_ ? PlyColumns() : table,
                   OutgoingMesh(mesh_, Faces::kTriangles), {.remarks = remarks_}, out_);
    out_.file.commit();
  }

 private:
  double painted_value(size_t row) const { return values_[row * columns_.size() + palette_->column]; }

  Rgba colour_of(double value) const {
    const auto [red, green, blue] = palette_->colour_of(value);
    return Rgba::from_levels({1.0 * red, 1.0 * green, 1.0 * blue}, 255, 255);
  }

  void paint() {
    mesh_.continues_face = {};
    mesh_.info.welded_numbers.clear();
    mesh_.colours = {};
    mesh_.face_colours = {};
    std::vector<uint32_t> bits(is_of_vertices_ ? 0 : mesh_.positions.size());
    for (size_t triangle = 0; !is_of_vertices_ && triangle < mesh_.triangles.size(); ++triangle) {
      const auto own = static_cast<uint32_t>(painted_value(triangle));
      mesh_.face_colours.values.push_back(colour_of(own));
      for (uint32_t side = 0; side < 3; ++side) bits[mesh_.triangles[triangle][side]] |= own;
    }
    for (size_t vertex = 0; vertex < mesh_.positions.size(); ++vertex) {
      mesh_.colours.values.push_back(colour_of(is_of_vertices_ ? painted_value(vertex) : bits[vertex]));
    }
  }

  PieceFile& out_;
  std::vector<Column> columns_;
  bool is_of_vertices_;
  std::optional<Palette> palette_;
  std::vector<std::string> remarks_;
  HostBuffer<double> values_;
  HostMesh mesh_;
};

}  // namespace

std::unique_ptr<ArrayFile> make_ply_cloud_file(PieceFile& out, std::vector<Column> columns) {
  return std::make_unique<PlyCloudFile>(out, std::move(columns));
}

std::unique_ptr<ArrayFile> make_ply_file(PieceFile& out, std::vector<Column> columns, RowKind kind,
                                         std::optional<Palette> palette, std::vector<std::string> remarks) {
  return std::make_unique<PlyMeshFile>(out, std::move(columns), kind, std::move(palette), std::move(remarks));
}

}  // namespace meshgauge
