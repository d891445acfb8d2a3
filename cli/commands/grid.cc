#include "cli/point_command.h"

namespace meshgauge::cli {
namespace {

void bind_grid(CLI::App& parser, PointCommandOptions& options) {
  options.files.bind_output(parser, std::span(kPointExtensions).first(2));
  bind_grid_options(parser, options.request);
  options.files.bind_inputs(parser);
}

}  // namespace

constexpr Command kGridCommand{
    .name = "grid",
    .arguments = "[OPTIONS] PATH... -n N -o OUT",
    .summary = "Write signed distances or occupancy on a grid",
    .guesses = "voxelize voxels occupancy",
    .note = "Element [x, y, z] is at origin + (x, y, z) * spacing, which the record has.",
    .examples = R"(
  meshgauge grid part.stl -n 256 --dtype float32 -o sdf.npy
  meshgauge grid models/ -n 64 --field inside --normalize box -o voxels/)",
    .declare = declare_with<PointCommandOptions, bind_grid, write_points>};

}  // namespace meshgauge::cli
