#include <fmt/format.h>

#include "io/write/mesh/by_vertex.h"
#include "io/write/mesh/record_writer.h"
#include "io/write/mesh/writer.h"
#include "io/write/obj_text.h"

namespace meshgauge {
namespace {

void write_positions(const OutgoingMesh& mesh, std::span<const Rgba> colours, PieceWriter& out) {
  if (colours.empty()) return write_obj_vectors(out, "v", mesh.mesh.positions, "\n");
  out.write_rows(colours.size(), [&](std::string& text, size_t vertex) {
    RecordWriter(text += "v ", true).add(mesh.mesh.positions[vertex]);
    const Rgba& colour = colours[vertex];
    fmt::format_to(std::back_inserter(text), "{} {} {}\n", colour.red, colour.green, colour.blue);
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
  text += 'f';
  for (size_t number = 0, count = mesh.corner_count(face); number < count; ++number) {
    const uint32_t corner = mesh.corner(face, number);
    append_integer(text += ' ', mesh.vertex_at(corner) + int64_t{1});
    if (has_texcoords || has_normals) text += '/';
    if (has_texcoords) append_integer(text, mesh.texcoord_at(corner) + int64_t{1});
    if (has_normals) append_integer(text += '/', mesh.normal_at(corner) + int64_t{1});
  }
  text += '\n';
}

}  // namespace

Contents write_obj(const OutgoingMesh& mesh, const WriteOptions& options, PieceWriter& out) {
  for (const std::string& remark : options.remarks) out.write(remark + '\n');
  for (const std::string& library : options.material_libraries) out.write("mtllib " + library + '\n');
  const ByVertex<Rgba> colours = colours_by_vertex(mesh);
  write_positions(mesh, colours.values, out);
  out.write_rows(mesh.mesh.texcoords.size(), [&](std::string& text, size_t index) {
    RecordWriter record(text += "vt ", true);
    record.add(mesh.mesh.texcoords[index]);
    record.end();
  });
  write_obj_vectors(out, "vn", mesh.mesh.normals, "\n");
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
