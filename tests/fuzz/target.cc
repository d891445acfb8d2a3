#include "tests/fuzz/target.h"

#include <cstdio>

#include "io/bytes/archive/archive.h"
#include "io/cpu_load.h"
#include "io/formats/obj/mtl.h"
#include "io/formats/obj/obj_text.h"
#include "io/read_resident.h"
#include "io/readers.h"
#include "mesh/triangulate.h"

namespace meshgauge::testing {
namespace {

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "unsound mesh: %s\n", what);
  std::abort();
}

void verify_layer(const HostBuffer<Triangle>& layer, size_t triangles, size_t elements, bool is_optional) {
  require(layer.size() == triangles || (is_optional && layer.empty()), "a layer has the wrong length");
  for (const Triangle& triangle : layer) {
    for (uint32_t side = 0; side < 3; ++side) {
      require(triangle[side] < elements || (is_optional && triangle[side] == kNone),
              "an index is out of range");
    }
  }
}

void verify(const HostMesh& mesh) {
  const size_t triangles = mesh.triangles.size();
  require(!mesh.positions.empty(), "there are no vertices");
  for (const Vec3 position : mesh.positions) require(is_in_range(position), "a position is out of range");
  verify_layer(mesh.triangles, triangles, mesh.positions.size(), false);
  verify_layer(mesh.texcoords.indices, triangles, mesh.texcoords.values.size(), true);
  verify_layer(mesh.normals.indices, triangles, mesh.normals.values.size(), true);
  require(mesh.continues_face.empty() || mesh.continues_face.size() == triangles,
          "the face marks have the wrong length");
  require(triangles - std::ranges::count(mesh.continues_face, 1) == mesh.info.faces,
          "the faces are miscounted");
  require(triangles == 0 || mesh.info.groups.runs().at(0).first_triangle == 0, "the labels are unfinished");
  require(mesh.face_colours.values.empty() || mesh.face_colours.values.size() == mesh.info.faces,
          "the faces' colours are miscounted");
  require(mesh.colours.values.empty() || mesh.colours.values.size() == mesh.positions.size(),
          "the vertices' colours are miscounted");
}

template <class T>
bool same_bytes(const HostBuffer<T>& a, const HostBuffer<T>& b) {
  return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

void verify_as_material_library(const HostBuffer<char>& text) {
  obj::read_mtl(
      {text.data(), text.size()}, [](std::string_view /*name*/) { return std::make_shared<Image>(); },
      [](std::string_view) { return true; },
      [](std::string_view, const Material& material) {
        require(!material.emission || is_finite(*material.emission), "an emission is not finite");
      });
}

// Normal n is (n, 0, 0), so that each corner shows which it was given. The polygons must still be fans.
void verify_rewriting(const Input& input, const HostMesh& mesh, bool per_vertex, const ReadOptions& options) {
  std::vector<Vec3> normals(per_vertex ? mesh.positions.size() : mesh.info.faces);
  for (size_t number = 0; number < normals.size(); ++number) normals[number].x = static_cast<double>(number);
  HostBuffer<char> text;
  PieceWriter out([&](std::string_view bytes) { text.append(bytes); }, 1);
  HostMesh again;
  try {
    rewrite_obj_normals(input.source, normals, per_vertex, out, options.chunk_bytes);
    again = read_on_host({.source = Source(std::move(text)), .path = input.path, .format = &kObjFormat}, {},
                         out.workers());
  } catch (const Error& error) {
    require(false, error.what());
  }
  require(same_bytes(again.positions, mesh.positions) && same_bytes(again.triangles, mesh.triangles) &&
              same_bytes(again.texcoords.values, mesh.texcoords.values) &&
              same_bytes(again.texcoords.indices, mesh.texcoords.indices) &&
              again.info.lines == mesh.info.lines && again.info.points == mesh.info.points &&
              again.info.groups.names() == mesh.info.groups.names(),
          "rewriting changed the mesh");
  require(again.normals.values.size() == (mesh.triangles.empty() ? 0 : normals.size()),
          "rewriting lost or left normals");
  for (uint32_t triangle = 0, face = kNone; triangle < mesh.triangles.size(); ++triangle) {
    if (mesh.continues_face.empty() || mesh.continues_face[triangle] == 0) ++face;
    for (uint32_t side = 0; side < 3; ++side) {
      const uint32_t given = again.normals.indices[triangle][side];
      require(given != kNone &&
                  again.normals.values[given].x == (per_vertex ? mesh.triangles[triangle][side] : face),
              "a corner got the wrong normal");
    }
  }
}

// The readers that the GPU has, and the general one that they stand in for.
void verify_short_cuts(cpu::Executor& executor, const Input& input) {
  const auto upload = [](const Source& source, bool /*is_text*/) { return std::optional(source.read_all()); };
  const std::optional<HostMesh> quick = read_resident(executor, input, {}, upload);
  if (!quick || input.is_binary_stl) return;
  HostMesh general;
  try {
    general = input.format->read(input, {}, executor.workers());
  } catch (const Error&) {
    require(false, "only the general reader refuses the file");
  }
  require(same_bytes(quick->positions, general.positions) &&
              same_bytes(quick->triangles, general.triangles) && quick->info.faces == general.info.faces &&
              quick->info.normals == general.info.normals &&
              quick->info.texcoords == general.info.texcoords &&
              quick->info.objects.names() == general.info.objects.names() &&
              quick->info.warnings.sorted().size() == general.info.warnings.sorted().size(),
          "two readers disagree");
}

void verify_mesh(const Source& bytes, const Format* format) {
  Workers workers(1);
  cpu::Executor executor(workers);
  Timeline timeline;
  // The folder doesn't exist, so names in the input lead to no file beside it.
  const Input input = identify(bytes, "/nonexistent/input", format);
  if (input.format == &kObjFormat) verify_as_material_library(input.source.read_all());
  verify_short_cuts(executor, input);
  const ReadOptions options{.keep_colours = bytes.size() % 3 == 0, .chunk_bytes = 16 + bytes.size() % 200};
  HostMesh mesh = cpu::read_mesh(executor, input, options, timeline);
  if (options.keep_colours && input.format->read_colours != nullptr) {
    FileColours colours = input.format->read_colours(input, workers);
    mesh.colours = {std::move(colours.of_vertices)};
    mesh.face_colours = {std::move(colours.of_faces)};
  }
  verify(mesh);
  if (input.format == &kObjFormat) verify_rewriting(input, mesh, bytes.size() % 2 == 0, options);
  triangulate(executor, mesh);
  verify(mesh);
}

}  // namespace

bool read_and_verify(std::string_view bytes, const Format* format) {
  try {
    const Source source{HostBuffer<char>(std::span(bytes))};
    if (const std::shared_ptr<ListedArchive> archive =
            format == nullptr ? list_archive(source, "-") : nullptr) {
      for (const ListedArchive::Member& member : archive->members()) {
        verify_mesh(archive->open(member.name), nullptr);
      }
    } else {
      verify_mesh(source, format);
    }
    return true;
  } catch (const Error&) {
    return false;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

}  // namespace meshgauge::testing
