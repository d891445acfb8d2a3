// Binary PLY: the mesh, with the table's columns as properties of its vertices or faces.
#include "io/write/array_file.h"

namespace meshgauge {
namespace {

class PlyFile final : public ArrayFile {
 public:
  PlyFile(PieceWriter& out, std::vector<Column> columns, RowKind kind, Palette palette, std::string comment)
      : out_(out),
        columns_(std::move(columns)),
        kind_(kind),
        palette_(std::move(palette)),
        comment_(std::move(comment)) {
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
    out_.file.write(header(rows));
    if (kind_ == RowKind::kTriangle) {
      out_.write_rows(mesh_.positions.size(), [&](std::string& bytes, size_t vertex) {
        append_binary(bytes, mesh_.positions[vertex]);
      });
    }
  }

  void add(std::span<const double> values) override {
    const size_t rows = values.size() / columns_.size();
    out_.write_rows(rows, [&](std::string& bytes, size_t row) {
      if (kind_ == RowKind::kVertex) append_binary(bytes, mesh_.positions[rows_done_ + row]);
      if (kind_ == RowKind::kTriangle) append_face(bytes, rows_done_ + row);
      const auto own = values.subspan(row * columns_.size(), columns_.size());
      for (const size_t column : written_) {
        columns_[column].is_integer ? append_binary(bytes, static_cast<int32_t>(own[column]))
                                    : append_binary(bytes, own[column]);
      }
      if (palette_) append_binary(bytes, palette_(own));
    });
    rows_done_ += rows;
  }

  void finish() override {
    if (kind_ == RowKind::kVertex) {
      out_.write_rows(mesh_.triangles.size(),
                      [&](std::string& bytes, size_t triangle) { append_face(bytes, triangle); });
    }
    out_.file.commit();
  }

 private:
  void append_face(std::string& bytes, size_t triangle) const {
    append_binary(bytes += '\3', mesh_.triangles[triangle]);
  }

  std::string header(uint64_t rows) const {
    std::string own;
    for (const size_t column : written_) {
      own.append(columns_[column].is_integer ? "property int " : "property double ")
          .append(columns_[column].name) += '\n';
    }
    if (palette_) own += "property uchar red\nproperty uchar green\nproperty uchar blue\n";
    std::string text =
        "ply\nformat binary_little_endian 1.0\n" + (comment_.empty() ? "" : "comment " + comment_ + '\n');
    if (kind_ == RowKind::kSample) {
      return text + "element vertex " + std::to_string(rows) + '\n' + own + "end_header\n";
    }
    return text + "element vertex " + std::to_string(mesh_.positions.size()) +
           "\nproperty double x\nproperty double y\nproperty double z\n" +
           (kind_ == RowKind::kVertex ? own : "") + "element face " + std::to_string(mesh_.triangles.size()) +
           "\nproperty list uchar int vertex_indices\n" + (kind_ == RowKind::kTriangle ? own : "") +
           "end_header\n";
  }

  PieceWriter& out_;
  std::vector<Column> columns_;
  std::vector<size_t> written_;
  RowKind kind_;
  Palette palette_;
  std::string comment_;
  HostMesh mesh_;
  size_t rows_done_ = 0;
};

}  // namespace

std::unique_ptr<ArrayFile> make_ply_file(PieceWriter& out, std::vector<Column> columns, RowKind kind,
                                         Palette palette, std::string comment) {
  return std::make_unique<PlyFile>(out, std::move(columns), kind, std::move(palette), std::move(comment));
}

}  // namespace meshgauge
