#include <fmt/ranges.h>

#include "app/backends/option_text.h"
#include "app/options/shape_options.h"
#include "cli/table_command.h"
#include "io/text.h"
#include "io/wording.h"

namespace meshgauge::cli {
namespace {

std::string refuse_unknown_field(const std::string& name) {
  return std::ranges::count(kArrayFieldNames, name) > 0 ? "" : unknown_name("field", name, kArrayFieldNames);
}

void bind_export(CLI::App& parser, TableOptions& options) {
  static constexpr std::array<std::string_view, 4> kWeights = {"area", "emission", "angle", "uniform"};
  TableRequest& request = options.request;
  options.bind_files(parser);
  const auto take_fields = [&request](const std::vector<std::string>& names) {
    for (const std::string& name : names)
      request.fields.push_back(*enumerator_named<ArrayField>(kArrayFieldNames, name));
  };
  const std::string help = fmt::format("A field to write, all of triangles or all of vertices: {}",
                                       fmt::join(kArrayFieldNames, ", "));
  repeatable(parser.add_option_function<std::vector<std::string>>("--field", take_fields, help), "F")
      ->check(refuse_unknown_field, one_of(kArrayFieldNames).get_description())
      ->delimiter(',')
      ->required();
  const auto take_weight = [&request](const std::string& name) { read_weight(name, request); };
  with_value(parser.add_option_function<std::string>(
                 "--weight", take_weight,
                 "emission for triangle.probability; angle or uniform for vertex.normal. Default: area"),
             one_of(kWeights));
  bind_surface_options(parser, request.shape);
  options.mesh.bind(parser);
}

void check_fields(std::vector<ArrayField> fields) {
  std::ranges::sort(fields);
  if (!fields.empty() && row_kind_of(fields.front()) != row_kind_of(fields.back())) {
    throw Error(ErrorCode::kUsage, "the fields must be all of triangles or all of vertices");
  }
  if (const auto twice = std::ranges::adjacent_find(fields); twice != fields.end()) {
    throw Error(ErrorCode::kUsage,
                "the field " + quote(kArrayFieldNames.at(static_cast<size_t>(*twice))) + " is named twice");
  }
}

Status run(const TableOptions& options) {
  check_fields(options.request.fields);
  return write_table(options);
}

}  // namespace

constexpr Command kExportCommand{.name = "export",
                                 .arguments = "[OPTIONS] IN --field F -o OUT",
                                 .summary = "Write values for each triangle or vertex",
                                 .guesses = "dump fields",
                                 .examples = R"(
  meshgauge export part.stl --field triangle.defects -o defects.ply
  meshgauge export part.stl --field triangle.thickness -o walls.ply
  meshgauge export part.obj --field vertex.position,vertex.curvature -o out.csv)",
                                 .declare = declare_with<TableOptions, bind_export, run>};

}  // namespace meshgauge::cli
