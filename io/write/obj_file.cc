// OBJ with new normals.
#include "io/formats/obj/obj_text.h"
#include "io/write/array_file.h"
#include "io/write/writer.h"

namespace meshgauge {
namespace {

class ObjFile final : public ArrayFile {
 public:
  ObjFile(PieceFile& out, RowKind kind, const Source* original)
      : out_(out), per_vertex_(kind == RowKind::kVertex), original_(original) {}

  void begin(uint64_t /*rows*/, HostMesh mesh) override {
    mesh_ = std::move(mesh);
    mesh_.normals.values.clear();
  }

  void add(std::span<const double> values) override {
    mesh_.normals.values.append({reinterpret_cast<const Vec3*>(values.data()), values.size() / 3});
  }

  void finish() override {
    original_ == nullptr ? write_mesh()
                         : rewrite_obj_normals(*original_, mesh_.normals.values, per_vertex_, out_);
    out_.file.commit();
  }

 private:
  void write_mesh() {
    mesh_.normals.indices = HostBuffer<Triangle>(std::span<const Triangle>(mesh_.triangles));
    for (uint32_t triangle = 0; !per_vertex_ && triangle < mesh_.triangles.size(); ++triangle) {
      mesh_.normals.indices[triangle] = {triangle, triangle, triangle};
    }
    write_obj(OutgoingMesh(mesh_, Faces::kTriangles), {}, out_);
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
