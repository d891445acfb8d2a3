#include "app/operations/inspect.h"

#include <fmt/format.h>

#include <ranges>

#include "app/backends/links.h"
#include "app/operations/measure.h"
#include "app/options/shape_options.h"
#include "io/text.h"
#include "io/wording.h"
#include "report/inspection/inspection.h"

namespace meshgauge {
namespace {

std::optional<Vec3> read_bed(std::string_view text) {
  std::vector<double> lengths;
  for (const auto part : std::views::split(lower_case(text), 'x')) {
    const std::optional<double> length = read_positive(trimmed({part.begin(), part.end()}));
    if (!length) return std::nullopt;
    lengths.push_back(*length);
  }
  return lengths.size() == 3 ? std::optional(Vec3{lengths[0], lengths[1], lengths[2]}) : std::nullopt;
}

}  // namespace

void bind_use(CLI::App& parser, IntendedUse& use) {
  with_value(parser.add_option("--for", use.purpose, "Judge by the rules for this use"),
             enumerator_of(kPurposeNames));
  add_read_by(read_bed, "three lengths in mm, such as 250x210x220", parser, "--bed", use.bed,
              "See that it fits a printer of this width, depth and height, in mm", "WxDxH");
}

IntendedUse as_read_with(IntendedUse use, const LoadOptions& load, const std::optional<FileReport>& file) {
  use.units = load.units;
  use.default_unit = load.default_unit;
  std::string& arguments = use.reading_arguments = "";
  // A command that names only the mesh no longer names the folder that held its side files.
  if (const std::optional<std::string> root =
          file && file->needed_folder ? file->needed_folder : load.asset_root)
    arguments += " --asset-root " + shell_word(*root);
  if (load.format != nullptr) arguments.append(" --input-format ").append(load.format->name);
  if (load.weld) arguments += *load.weld ? " --weld" : " --no-weld";
  if (load.use_tinyobjloader) arguments += " --reader tinyobjloader";
  if (load.tessellation != kDefaultTessellation) {
    arguments += fmt::format(" --tessellation {}{}", load.tessellation.value,
                             load.tessellation.is_percentage ? "%" : "");
  }
  if (load.robot.geometry == urdf::GeometryKind::kCollision) arguments += " --geometry collision";
  for (const auto& [name, folder] : load.robot.packages)
    arguments += " --package " + shell_word(fmt::format("{}={}", name, folder));
  if (load.robot.link) arguments += " --link " + shell_word(*load.robot.link);
  return use;
}

void InspectRequest::bind(CLI::App& parser, const Notify& notify) {
  bind_use(parser, use);
  bind_section_options(parser, report, notify);
  bind_fallback_unit(parser, report);
}

Json inspect_mesh(const LoadedMesh& mesh, const InspectRequest& request) {
  Request measured = request.report;
  request.use.add_to(measured);
  Report report = measure_mesh(mesh, measured);
  if (const Provenance& origin = mesh.provenance(); origin.format == &kUrdfFormat && origin.is_as_read()) {
    report.links = measure_links(*open_backend(mesh.gpu(), origin.threads), origin.reopen(), origin.load,
                                 request.report);
  }
  // The findings' commands need a file to name.
  if (!report.file)
    report.file = FileReport{.path = "-", .format = kObjFormat.name, .unit = request.report.unit};
  return inspection_json(report, as_read_with(request.use, mesh.provenance().load));
}

}  // namespace meshgauge
