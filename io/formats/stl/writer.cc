#include "io/write/writer.h"

#include "io/write/by_vertex.h"
#include "io/write/record_writer.h"

namespace meshgauge {
namespace {

void add_text_facet(std::string& text, const Facet& facet) {
  const auto add_line = [&](std::string_view words, Vec3 vector) {
    RecordWriter record(text, words);
    record.add(vector);
    record.end();
  };
  add_line("facet normal", normalized(facet.scaled_normal()));
  text += " outer loop\n";
  for (uint32_t side = 0; side < 3; ++side) add_line("  vertex", facet.corner(side));
  text += " endloop\nendfacet\n";
}

// Each object is a solid.
Contents write_text(const OutgoingMesh& mesh, PieceWriter& out) {
  const auto name_of = [&](const NamedRun& run) {
    const std::string name = as_line_of_text(name_in(mesh.info.objects, run.naming.object));
    return (name.empty() ? "" : " ") + name + '\n';
  };
  const size_t count = mesh.mesh.triangles.size();
  out.write_rows(count, [&](std::string& text, size_t triangle) {
    const NamedRun& run = mesh.run_of(triangle);
    const auto is_another = [&](size_t other) {
      return other >= count || mesh.run_of(other).naming.object != run.naming.object;
    };
    if (triangle == run.first && is_another(triangle - 1)) text += "solid" + name_of(run);
    add_text_facet(text, facet_of(view_of(mesh.mesh), triangle));
    if (triangle + 1 == run.end && is_another(run.end)) text += "endsolid" + name_of(run);
  });
  return content::kColours | respelling(mesh.info.objects, as_line_of_text);
}

// As VisCAM and SolidView have it: five bits for each channel, and a top bit that says so.
uint16_t packed_colour(const Rgba& colour) {
  const auto [red, green, blue, opacity] = colour.levels(31);
  return colour == Rgba() ? 0 : 1 << 15 | red << 10 | green << 5 | blue;
}

Contents write_binary(const OutgoingMesh& mesh, const WriteOptions& options, PieceWriter& out) {
  constexpr size_t kHeaderBytes = 80;
  std::string header = options.remarks.empty() ? "meshgauge" : options.remarks[0];
  header.resize(kHeaderBytes, ' ');
  append_binary(header, static_cast<uint32_t>(mesh.mesh.triangles.size()));
  out.write(header);
  out.write_rows(mesh.mesh.triangles.size(), [&](std::string& bytes, size_t triangle) {
    const Facet facet = facet_of(view_of(mesh.mesh), triangle);
    append_binary(bytes, std::array{as_floats(normalized(facet.scaled_normal())), as_floats(facet.a),
                                    as_floats(facet.b), as_floats(facet.c)});
    append_binary(bytes, packed_colour(mesh.has_face_colours() ? *mesh.flat_colour(triangle) : Rgba()));
  });
  return content::kObjectNames |
         (mesh.has_face_colours() && !mesh.has_vertex_colours() ? 0 : content::kColours);
}

}  // namespace

Contents write_stl(const OutgoingMesh& mesh, const WriteOptions& options, PieceWriter& out) {
  using namespace content;
  return (options.as_text ? write_text(mesh, out) : write_binary(mesh, options, out)) | kUvs | kNormals |
         kGroupNames | kMaterialNames | kMaterialColours | kEmission | kTextures | kUnit | kUnusedVertices;
}

}  // namespace meshgauge
