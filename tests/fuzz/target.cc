#include "tests/fuzz/target.h"

#include <cstdio>

#include "analysis/triangulate.h"
#include "cpu/load.h"
#include "io/obj/slice_reader.h"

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
  verify_layer(mesh.triangle_texcoords, triangles, mesh.texcoords.size(), true);
  verify_layer(mesh.triangle_normals, triangles, mesh.normals.size(), true);
  require(mesh.continues_face.empty() || mesh.continues_face.size() == triangles,
          "the face marks have the wrong length");
  require(triangles - std::ranges::count(mesh.continues_face, 1) == mesh.info.faces,
          "the faces are miscounted");
  require(triangles == 0 || mesh.info.groups.runs().at(0).first_triangle == 0, "the labels are unfinished");
}

template <class T>
bool same_bytes(const HostBuffer<T>& a, const HostBuffer<T>& b) {
  return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

}  // namespace

bool read_and_verify(std::string_view bytes, std::optional<Format> format) {
  Workers workers(1);
  cpu::Executor executor(workers);
  Timeline timeline;
  std::optional<HostMesh> sliced;
  try {
    // The folder doesn't exist, so names in the input lead to no file beside it.
    const Input input = identify(Source(HostBuffer<char>(std::span(bytes))), "/nonexistent/input", format);
    if (input.format == Format::kObj) {
      sliced =
          obj::read_slices(executor, input.source.read_all().data(), input.source.size(), input.folder(), {});
    }
    HostMesh mesh = cpu::read_mesh(executor, input, {.chunk_bytes = 16 + bytes.size() % 200}, timeline);
    verify(mesh);
    require(!sliced || (same_bytes(sliced->positions, mesh.positions) &&
                        same_bytes(sliced->triangles, mesh.triangles)),
            "the two OBJ readers disagree");
    triangulate(executor, mesh);
    verify(mesh);
    return true;
  } catch (const Error&) {
    require(!sliced, "only one OBJ reader refuses the file");
    return false;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

}  // namespace meshgauge::testing
