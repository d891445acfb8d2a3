#include "cli/in_place.h"

#include <algorithm>

#include "io/ply/header.h"
#include "io/readers.h"
#include "io/text.h"

namespace meshgauge::cli {
namespace {

using Losses = std::vector<std::string>;

HostMesh read_whole(const Input& input, unsigned threads) {
  Workers workers(threads);
  return read_on_host(input, {}, workers);
}

std::vector<bool> used_by(std::span<const Triangle> triangles, size_t count) {
  std::vector<bool> is_used(count);
  for (const Triangle& triangle : triangles) {
    for (uint32_t side = 0; side < 3; ++side) {
      if (triangle[side] != kNone) is_used[triangle[side]] = true;
    }
  }
  return is_used;
}

// A point in no triangle has no normal that could be computed.
bool has_normals_of_points(const HostMesh& mesh) {
  if (std::ranges::count(used_by(mesh.triangles, mesh.positions.size()), false) == 0) return false;
  const std::vector<bool> is_used = used_by(mesh.triangle_normals, mesh.normals.size());
  for (size_t normal = 0; normal < is_used.size(); ++normal) {
    if (!is_used[normal] && is_finite(mesh.normals[normal]) && !is_zero(mesh.normals[normal])) return true;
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
  const bool is_vertex = element.kind == ply::ElementKind::kVertex;
  if (property.role <= Role::kZ || property.role == Role::kIndices) return true;
  if (is_vertex != (request.kind() == RowKind::kVertex)) return false;
  const bool is_normal = property.role >= Role::kNx && property.role <= Role::kNz;
  return std::ranges::count(request.columns(), is_normal ? "nx" : property.name, &Column::name) > 0;
}

void add_ply_properties(const ply::Header& header, const TableRequest& request, Losses& losses) {
  for (const ply::Element& element : header.elements) {
    if (element.count == 0) continue;
    if (element.kind != ply::ElementKind::kVertex && element.kind != ply::ElementKind::kFace) {
      losses.push_back("the element " + quote(element.name));
      continue;
    }
    std::string names;
    for (const ply::Property& property : element.properties) {
      if (!is_written_again(element, property, request)) names += " " + property.name;
    }
    if (!names.empty()) {
      losses.push_back("the " + printable(element.name) + " properties " + quote(names.substr(1)));
    }
  }
}

void add_ply_shape(const HostMesh& mesh, bool welds, Losses& losses) {
  if (mesh.info.faces != mesh.triangles.size()) losses.emplace_back("its polygons, which become triangles");
  if (mesh.info.lines + mesh.info.points > 0) losses.emplace_back("its lines and points");
  if (welds && has_equal_positions(mesh)) losses.emplace_back("the vertices that --weld merges");
  for (const Warning& warning : mesh.info.warnings.sorted()) {
    if (warning.code != "decimal_comma" && warning.code != "line_layout") {
      losses.push_back("what the warning " + warning.code + " is about");
    }
  }
}

void refuse_any(const Losses& losses, const Input& input) {
  std::string list;
  for (const std::string& loss : losses) list += (list.empty() ? "" : "; ") + loss;
  if (list.empty()) return;
  throw Error(ErrorCode::kUsage, "the output is also the input " + quote(input.path) + ", which would lose " +
                                     list + ". Write to another file");
}

std::string as_remark(const std::string& line) {
  return line.starts_with("comment") || line.starts_with("obj_info") ? line : "comment " + line;
}

}  // namespace

std::vector<std::string> check_in_place(const Input& input, const LoadOptions& options,
                                        const TableRequest& request, ArrayFormat output, unsigned threads) {
  const bool is_obj = output == ArrayFormat::kObj && input.format == &kObjFormat;
  const bool is_ply = output == ArrayFormat::kPly && input.format == &kPlyFormat;
  if (!is_obj && !is_ply) refuse_any({"its format, " + std::string(input.format->name)}, input);
  if (is_obj && options.use_tinyobjloader) {
    refuse_any({"any UVs, groups, materials, polygons and comments, which only the native reader keeps"},
               input);
  }
  if (is_obj && options.units.may_move_vertices()) {
    refuse_any({"any UVs, groups, materials, polygons and comments, which a scaled OBJ doesn't keep"}, input);
  }
  Losses losses;
  if (!input.warnings.sorted().empty()) losses.emplace_back("the bytes after its compressed data");
  const HostMesh mesh = read_whole(input, threads);
  if (std::ranges::count(request.columns(), "nx", &Column::name) > 0 && has_normals_of_points(mesh)) {
    losses.emplace_back("the normals of its points that are in no triangle");
  }
  std::vector<std::string> remarks;
  if (is_ply) {
    const ply::Header header = ply::read_header(input.source);
    add_ply_properties(header, request, losses);
    add_ply_shape(mesh, options.welds(*input.format), losses);
    std::ranges::transform(header.remarks, std::back_inserter(remarks), as_remark);
  }
  refuse_any(losses, input);
  return remarks;
}

}  // namespace meshgauge::cli
