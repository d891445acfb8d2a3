// OBJ with new normals.
#include "io/write/array_file.h"
#include "io/write/obj_text.h"

namespace meshgauge {
namespace {

class ObjFile final : public ArrayFile {
 public:
  ObjFile(PieceFile& out, RowKind kind, const Source* original)
      : out_(out), per_vertex_(kind == RowKind::kVertex), original_(original) {}

  void begin(uint64_t /*rows*/, HostMesh mesh) override {
    mesh_ = std::move(mesh);
    mesh_.normals.clear();
  }

  void add(std::span<const double> values) override {
    mesh_.normals.append({reinterpret_cast<const Vec3*>(values.data()), values.size() / 3});
  }

  void finish() override {
    original_ == nullptr ? write_mesh() : rewrite_obj_normals(*original_, mesh_.normals, per_vertex_, out_);
    out_.file.commit();
  }

 private:
  void write_mesh() {
    write_obj_vectors(out_, "v", mesh_.positions, "\n");
    write_obj_vectors(out_, "vn", mesh_.normals, "\n");
    out_.write_rows(mesh_.triangles.size(), [&](std::string& text, size_t triangle) {
      text += 'f';
      for (uint32_t side = 0; side < 3; ++side) {
        const int64_t vertex = mesh_.triangles[triangle][side] + int64_t{1};
        append_integer(text += ' ', vertex);
        append_integer(text += "//", per_vertex_ ? vertex : static_cast<int64_t>(triangle) + 1);
      }
      text += '\n';
    });
  }

  PieceFile& out_;
  bool per_vertex_;
  const Source* original_;
  HostMesh mesh_;
};

}  // namespace

std::unique_ptr<ArrayFile> make_obj_file(PieceFile& out, RowKind kind, const Source* original) {
  return std::make_unique<ObjFile>(out, kind, original);
}

}  // namespace meshgauge
