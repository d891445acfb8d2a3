#include "cli/in_place.h"

#include <algorithm>

#include "io/readers.h"
#include "io/write/original.h"
#include "mesh/used_vertices.h"

namespace meshgauge::cli {
namespace {

using Losses = std::vector<std::string>;

HostMesh read_whole(const Input& input, unsigned threads) {
  Workers workers(threads);
  return read_on_host(input, {}, workers);
}

// A point in no triangle has no normal that could be computed.
bool has_normals_of_points(const HostMesh& mesh) {
  if (std::ranges::count(mark_used(mesh.triangles, mesh.positions.size()), 0) == 0) return false;
  const std::vector<uint8_t> is_used = mark_used(mesh.normals.indices, mesh.normals.values.size());
  for (size_t normal = 0; normal < is_used.size(); ++normal) {
    if (is_used[normal] == 0 && is_finite(mesh.normals.values[normal]) &&
        !is_zero(mesh.normals.values[normal]))
      return true;
  }
  return false;
}

bool has_equal_positions(const HostMesh& mesh) {
  std::vector<Vec3> sorted(mesh.positions.begin(), mesh.positions.end());
  std::ranges::sort(sorted, {}, [](Vec3 position) { return std::tuple(position.x, position.y, position.z); });
  return std::ranges::adjacent_find(sorted) != sorted.end();
}

bool is_written_again(const ply::Element& element, const ply::Property& property,
                      const TableRequest& request) {
  using ply::Role;
  const auto has_column = [&](std::string_view name) {
    return std::ranges::count(request.columns(), name, &Column::name) > 0;
  };
  if (property.role >= Role::kRed && property.role <= Role::kAlpha) {
    return is_read(element, property) && property.type == Scalar::kUint8 && !has_column("defects");
  }
  const bool is_vertex = element.kind == ply::ElementKind::kVertex;
  return is_read(element, property) ||
         (is_vertex == (request.kind() == RowKind::kVertex) && has_column(property.name));
}

void add_ply_shape(const HostMesh& mesh, bool welds, Losses& losses) {
  if (mesh.info.faces != mesh.triangles.size()) losses.emplace_back("its polygons, which become triangles");
  if (mesh.info.lines + mesh.info.points > 0) losses.emplace_back("its lines and points");
  if (welds && has_equal_positions(mesh)) losses.emplace_back("the vertices that --weld merges");
  std::ranges::copy(losses_by_warnings(mesh.info), std::back_inserter(losses));
}

}  // namespace

std::vector<std::string> check_in_place(const Input& input, const LoadOptions& options,
                                        const TableRequest& request, ArrayFormat output, unsigned threads) {
  const bool is_obj = output == ArrayFormat::kObj && input.format == &kObjFormat;
  const bool is_ply = output == ArrayFormat::kPly && input.format == &kPlyFormat;
  if (!is_obj && !is_ply) refuse_to_replace(input, {"its format, " + std::string(input.format->name)});
  if (is_obj && options.use_tinyobjloader) {
    refuse_to_replace(
        input, {"any UVs, groups, materials, polygons and comments, which only the native reader keeps"});
  }
  if (is_obj && options.units.may_move_vertices()) {
    refuse_to_replace(input, {"any materials, polygons and comments, which a scaled OBJ doesn't keep"});
  }
  Losses losses;
  if (!input.warnings.sorted().empty()) losses.emplace_back("the bytes after its compressed data");
  const HostMesh mesh = read_whole(input, threads);
  const bool replaces_normals = std::ranges::count(request.columns(), "nx", &Column::name) > 0 &&
                                (is_obj || request.kind() == RowKind::kVertex);
  if (replaces_normals && has_normals_of_points(mesh)) {
    losses.emplace_back("the normals of its points that are in no triangle");
  }
  if (is_ply) {
    const auto is_kept = [&](const ply::Element& element, const ply::Property& property) {
      return is_written_again(element, property, request);
    };
    std::ranges::copy(ply_losses(input, is_kept), std::back_inserter(losses));
    std::ranges::copy(ply_uv_losses(input), std::back_inserter(losses));
    add_ply_shape(mesh, options.welds(*input.format), losses);
  }
  refuse_to_replace(input, losses);
  return is_ply ? remarks_of(input) : std::vector<std::string>();
}

}  // namespace meshgauge::cli
