#include "cli/point_command.h"

namespace meshgauge::cli {
namespace {

void bind_sample(CLI::App& parser, PointCommandOptions& options) {
  options.files.bind_output(parser, kPointExtensions);
  bind_sample_options(parser, options.request);
  options.files.bind_inputs(parser);
}

}  // namespace

constexpr Command kSampleCommand{
    .name = "sample",
    .arguments = "[OPTIONS] PATH... -n N -o OUT",
    .summary = "Write random points on, near or in the surface",
    .guesses = "points",
    .note = "The columns are x y z, on the surface also nx ny nz triangle pdf,\nand then the fields.",
    .examples = R"(
  meshgauge sample part.obj -n 100000 --seed 7 -o points.npy
  meshgauge sample room.obj -n 4096 --weight emission -o lights.csv
  meshgauge sample models/ -n 99999 --space near --field sdf -o set/)",
    .declare = declare_with<PointCommandOptions, bind_sample, write_points>};

}  // namespace meshgauge::cli
