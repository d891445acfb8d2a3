// Binary PLY: the mesh, with the table's columns as properties of its vertices or faces.
#include <fmt/format.h>

#include "io/write/array_file.h"

namespace meshgauge {
namespace {

class PlyFile final : public ArrayFile {
 public:
  PlyFile(PieceFile& out, std::vector<Column> columns, RowKind kind, std::optional<Palette> palette,
          std::vector<std::string> remarks)
      : out_(out),
        columns_(std::move(columns)),
        kind_(kind),
        palette_(std::move(palette)),
        remarks_(std::move(remarks)) {
    for (size_t index = 0; index < columns_.size(); ++index) {
      // The mesh itself supplies positions and indices.
      const std::string_view name = columns_[index].name;
      const bool is_in_mesh =
          name == "x" || name == "y" || name == "z" || name == "v0" || name == "v1" || name == "v2";
      if (kind_ == RowKind::kSample || !is_in_mesh) written_.push_back(index);
    }
  }

  void begin(uint64_t rows, HostMesh mesh) override {
    mesh_ = std::move(mesh);
    rows_done_ = 0;
    out_.file.restart();
    held_back_.clear();
    out_.file.require_room(rows * written_.size() * sizeof(int32_t));
    out_.file.write(header(rows));
    if (kind_ == RowKind::kTriangle && !palette_) {
      out_.write_rows(mesh_.positions.size(), [&](std::string& bytes, size_t vertex) {
        append_binary(bytes, mesh_.positions[vertex]);
      });
    }
  }

  void add(std::span<const double> values) override {
    colours_vertices_by_triangles() ? held_back_.append(values) : write_rows(values);
  }

  void finish() override {
    if (kind_ == RowKind::kVertex) {
      out_.write_rows(mesh_.triangles.size(),
                      [&](std::string& bytes, size_t triangle) { append_face(bytes, triangle); });
    }
    if (colours_vertices_by_triangles()) {
      write_coloured_vertices();
      write_rows(held_back_);
    }
    out_.file.commit();
  }

 private:
  bool colours_vertices_by_triangles() const { return kind_ == RowKind::kTriangle && palette_; }

  void write_coloured_vertices() {
    std::vector<uint32_t> bits(mesh_.positions.size());
    for (size_t triangle = 0; triangle < mesh_.triangles.size(); ++triangle) {
      const auto own = static_cast<uint32_t>(held_back_[triangle * columns_.size() + palette_->column]);
      for (uint32_t side = 0; side < 3; ++side) bits[mesh_.triangles[triangle][side]] |= own;
    }
    out_.write_rows(bits.size(), [&](std::string& bytes, size_t vertex) {
      append_binary(bytes, mesh_.positions[vertex]);
      append_binary(bytes, palette_->colour_of(bits[vertex]));
    });
  }

  void write_rows(std::span<const double> values) {
    const size_t rows = values.size() / columns_.size();
    out_.write_rows(rows, [&](std::string& bytes, size_t row) {
      if (kind_ == RowKind::kVertex) append_binary(bytes, mesh_.positions[rows_done_ + row]);
      if (kind_ == RowKind::kTriangle) append_face(bytes, rows_done_ + row);
      const auto own = values.subspan(row * columns_.size(), columns_.size());
      for (const size_t column : written_) {
        columns_[column].is_integer ? append_binary(bytes, static_cast<int32_t>(own[column]))
                                    : append_binary(bytes, own[column]);
      }
      if (palette_) append_binary(bytes, palette_->colour_of(own[palette_->column]));
    });
    rows_done_ += rows;
  }

  void append_face(std::string& bytes, size_t triangle) const {
    append_binary(bytes += '\3', mesh_.triangles[triangle]);
  }

  std::string header(uint64_t rows) const {
    std::string own;
    for (const size_t column : written_) {
      own.append(columns_[column].is_integer ? "property int " : "property double ")
          .append(columns_[column].name) += '\n';
    }
    const std::string colours =
        palette_ ? "property uchar red\nproperty uchar green\nproperty uchar blue\n" : "";
    own += colours;
    std::string text = "ply\nformat binary_little_endian 1.0\n";
    for (const std::string& remark : remarks_) text += remark + '\n';
    if (kind_ == RowKind::kSample) {
      return fmt::format("{}element vertex {}\n{}end_header\n", text, rows, own);
    }
    return fmt::format(
        "{}element vertex {}\nproperty double x\nproperty double y\nproperty double z\n{}element face "
        "{}\nproperty list uchar int vertex_indices\n{}end_header\n",
        text, mesh_.positions.size(), kind_ == RowKind::kVertex ? own : colours, mesh_.triangles.size(),
        kind_ == RowKind::kTriangle ? own : "");
  }

  PieceFile& out_;
  std::vector<Column> columns_;
  std::vector<size_t> written_;
  RowKind kind_;
  std::optional<Palette> palette_;
  std::vector<std::string> remarks_;
  HostBuffer<double> held_back_;
  HostMesh mesh_;
  size_t rows_done_ = 0;
};

}  // namespace

std::unique_ptr<ArrayFile> make_ply_file(PieceFile& out, std::vector<Column> columns, RowKind kind,
                                         std::optional<Palette> palette, std::vector<std::string> remarks) {
  return std::make_unique<PlyFile>(out, std::move(columns), kind, std::move(palette), std::move(remarks));
}

}  // namespace meshgauge
