#include "cli/table_command.h"

namespace meshgauge::cli {
namespace {

void bind_normals(CLI::App& parser, TableOptions& options) {
  static constexpr std::array<std::string_view, 2> kOwners = {"vertex", "triangle"};
  TableRequest& request = options.request;
  request.fields = {ArrayField::kVertexNormal};
  options.allows_obj = true;
  options.bind_files(parser);
  const auto take_owner = [&request](const std::string& owner) {
    request.fields = {owner == "triangle" ? ArrayField::kTriangleNormal : ArrayField::kVertexNormal};
  };
  with_value(parser.add_option_function<std::string>("--per", take_owner, "Default: vertex"),
             one_of(kOwners));
  with_value(
      parser.add_option("--weight", request.normal_weight, "How triangles count at a vertex. Default: area"),
      enumerator_of(kNormalWeightNames));
  options.mesh.bind(parser);
}

}  // namespace

constexpr Command kNormalsCommand{.name = "normals",
                                  .arguments = "[OPTIONS] IN -o OUT",
                                  .summary = "Compute normals and write them",
                                  .examples = R"(
  meshgauge normals part.obj -o part.obj --weight angle
  meshgauge normals part.stl --per triangle -o normals.npy)",
                                  .declare = declare_with<TableOptions, bind_normals, write_table>};

}  // namespace meshgauge::cli
