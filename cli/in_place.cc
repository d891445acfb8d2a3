#include "cli/in_place.h"

#include <algorithm>

#include "io/ply/header.h"
#include "io/text.h"

namespace meshgauge::cli {
namespace {

using Losses = std::vector<std::string>;

// Of the vertices as the file has them.
Report survey(Engine& engine, const Input& input, LoadOptions options) {
  Request request{Sections::none()};
  request.sections.counts = request.sections.normals = request.sections.topology = true;
  options.weld = false;
  Report report;
  engine.run(workload_of(input, options, request.sections), 0, [&](Backend& backend) {
    Timeline timeline;
    report = backend.measure(input, options, request, timeline);
  });
  return report;
}

// A point in no triangle has no normal that could be computed.
bool has_normals_of_points(const Report& report) {
  const CountsReport& counts = report.counts;
  if (counts.normals == 0) return false;
  if (counts.triangles == 0 || counts.points > 0) return true;
  const uint64_t undefined = report.normals.stored ? report.normals.stored->invalid : 0;
  return counts.normals == counts.vertices && undefined < report.topology.unreferenced_vertices;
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
    if (!names.empty())
      losses.push_back("the " + printable(element.name) + " properties " + quote(names.substr(1)));
  }
}

void add_ply_shape(const Report& report, bool welds, Losses& losses) {
  if (report.counts.faces != report.counts.triangles)
    losses.emplace_back("its polygons, which become triangles");
  if (report.counts.lines + report.counts.points > 0) losses.emplace_back("its lines and points");
  if (welds && report.topology.duplicate_vertices > 0) losses.emplace_back("the vertices that --weld merges");
  for (const Warning& warning : report.warnings) {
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

std::vector<std::string> check_in_place(Engine& engine, const Input& input, const LoadOptions& options,
                                        const TableRequest& request, ArrayFormat output) {
  const bool is_obj = output == ArrayFormat::kObj && input.format == Format::kObj;
  const bool is_ply = output == ArrayFormat::kPly && input.format == Format::kPly;
  if (!is_obj && !is_ply) refuse_any({"its format, " + std::string(name_of(input.format))}, input);
  if (is_obj && options.use_tinyobjloader) {
    refuse_any({"any UVs, groups, materials, polygons and comments, which only the native reader keeps"},
               input);
  }
  Losses losses;
  const Report report = survey(engine, input, options);
  if (std::ranges::count(request.columns(), "nx", &Column::name) > 0 && has_normals_of_points(report)) {
    losses.emplace_back("the normals of its points that are in no triangle");
  }
  std::vector<std::string> remarks;
  if (is_ply) {
    const ply::Header header = ply::read_header(input.source);
    add_ply_properties(header, request, losses);
    add_ply_shape(report, options.welds(input.format), losses);
    std::ranges::transform(header.remarks, std::back_inserter(remarks), as_remark);
  }
  refuse_any(losses, input);
  return remarks;
}

}  // namespace meshgauge::cli
