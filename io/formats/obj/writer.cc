#include "io/write/writer.h"

#include "io/write/by_vertex.h"
#include "io/write/record_writer.h"

namespace meshgauge {
namespace {

template <class Vector>
void write_vectors(std::string_view keyword, const HostBuffer<Vector>& vectors, std::span<const Rgba> colours,
                   PieceWriter& out) {
  out.write_rows(vectors.size(), [&](std::string& text, size_t index) {
    RecordWriter record(text, keyword);
    record.add(vectors[index]);
    if (!colours.empty()) {
      for (const float level : {colours[index].red, colours[index].green, colours[index].blue})
        record.add(level);
    }
    record.end();
  });
}

// The statements that start a run.
void add_names(std::string& text, const OutgoingMesh& mesh, const NamedRun& run) {
  const Naming before = run.first == 0 ? Naming{kNone, kNone, kNone} : mesh.run_of(run.first - 1).naming;
  const auto add = [&](std::string_view keyword, const Labels& labels, uint32_t Naming::* which) {
    const uint32_t number = run.naming.*which;
    if (number == before.*which) return;
    text.append(keyword).append(number == kNone ? "" : " ").append(as_line_of_text(name_in(labels, number)));
    text += '\n';
  };
  add("o", mesh.info.objects, &Naming::object);
  add("g", mesh.info.groups, &Naming::group);
  add("usemtl", mesh.info.materials, &Naming::material);
}

void add_face(std::string& text, const OutgoingMesh& mesh, size_t face) {
  const bool has_texcoords = mesh.face_has(&OutgoingMesh::texcoord_at, face);
  const bool has_normals = mesh.face_has(&OutgoingMesh::normal_at, face);
  RecordWriter record(text, std::string_view("f"));
  for (size_t number = 0, count = mesh.corner_count(face); number < count; ++number) {
    const uint32_t corner = mesh.corner(face, number);
    record.add(mesh.vertex_at(corner) + 1);
    if (has_texcoords) {
      record.join_with("/");
      record.add(mesh.texcoord_at(corner) + 1);
    }
    if (has_normals) {
      record.join_with(has_texcoords ? "/" : "//");
      record.add(mesh.normal_at(corner) + 1);
    }
  }
  record.end();
}

}  // namespace

Contents write_obj(const OutgoingMesh& mesh, const WriteOptions& options, PieceWriter& out) {
  for (const std::string& remark : options.remarks) out.write(remark + '\n');
  for (const std::string& library : options.material_libraries) out.write("mtllib " + library + '\n');
  const ByVertex<Rgba> colours = colours_by_vertex(mesh);
  write_vectors("v", mesh.mesh.positions, colours.values, out);
  write_vectors("vt", mesh.mesh.texcoords.values, {}, out);
  write_vectors("vn", mesh.mesh.normals.values, {}, out);
  out.write_rows(mesh.face_count(), [&](std::string& text, size_t face) {
    const size_t triangle = mesh.first_triangle(face);
    if (const NamedRun& run = mesh.run_of(triangle); run.first == triangle) add_names(text, mesh, run);
    add_face(text, mesh, face);
  });
  Contents lost = content::kUnit;
  if (mesh.has_face_colours()) lost |= content::kColours;
  if (!colours.is_faithful) lost |= content::kColourBorders;
  if (has_opacity(colours.values)) lost |= content::kOpacity;
  for (const Labels* labels : {&mesh.info.objects, &mesh.info.groups, &mesh.info.materials}) {
    lost |= respelling(*labels, as_line_of_text);
  }
  return lost;
}

}  // namespace meshgauge
