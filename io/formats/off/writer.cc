#include "io/write/writer.h"

#include <fmt/format.h>

#include "io/write/by_vertex.h"
#include "io/write/record_writer.h"

namespace meshgauge {

// Colours always have their opacity, whose 255 also tells a reader how far the levels run.
Contents write_off(const OutgoingMesh& mesh, const WriteOptions& options, PieceWriter& out) {
  const ByVertex<Vec3> all_normals = normals_by_vertex(mesh);
  const ByVertex<Vec2> all_texcoords = texcoords_by_vertex(mesh);
  const std::span<const Vec3> normals = all_normals.if_faithful();
  const std::span<const Vec2> texcoords = all_texcoords.if_faithful();
  const PlainColours colours(mesh);
  out.write(fmt::format("{}{}{}OFF\n", texcoords.empty() ? "" : "ST", colours.of_vertices.empty() ? "" : "C",
                        normals.empty() ? "" : "N"));
  for (const std::string& remark : options.remarks) out.write(remark + '\n');
  out.write(fmt::format("{} {} 0\n", mesh.mesh.positions.size(), mesh.face_count()));
  out.write_rows(mesh.mesh.positions.size(), [&](std::string& text, size_t vertex) {
    RecordWriter record(text, true);
    record.add(mesh.mesh.positions[vertex]);
    if (!normals.empty()) record.add(normals[vertex]);
    if (!colours.of_vertices.empty()) record.add(colours.of_vertices[vertex], true);
    if (!texcoords.empty()) record.add(texcoords[vertex]);
    record.end();
  });
  out.write_rows(mesh.face_count(), [&](std::string& text, size_t face) {
    RecordWriter record(text, true);
    const size_t count = mesh.corner_count(face);
    record.add(static_cast<uint32_t>(count));
    for (size_t number = 0; number < count; ++number) record.add(mesh.vertex_at(mesh.corner(face, number)));
    if (!colours.of_faces.empty()) record.add(colours.of_faces[face], true);
    record.end();
  });
  return content::kNames | content::kEmission | content::kTextures | content::kUnit | colours.lost |
         (all_normals.is_faithful ? 0 : content::kHardEdges) |
         (all_texcoords.is_faithful ? 0 : content::kUvSeams);
}

}  // namespace meshgauge
