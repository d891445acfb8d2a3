#include "cli/table_command.h"

namespace meshgauge::cli {
namespace {

void bind(CLI::App& parser, TableOptions& options) {
  TableRequest& request = options.request;
  options.bind_files(parser);
  with_value(parser.add_option("-n,--count", request.samples, "How many points"),
             whole_number(0, 1'000'000'000'000), "N")
      ->required();
  with_value(
      parser.add_option("--seed", request.seed, "The same seed gives the same points anywhere. Default: 0"),
      whole_number(0, UINT64_MAX), "N");
  with_value(parser.add_option("--weight", request.sample_weight,
                               "Uniform by area (default), or by the power of emitting materials"),
             enumerator_of(kSampleWeightNames));
  options.mesh.bind(parser);
}

}  // namespace

constexpr Command kSampleCommand{
    .name = "sample",
    .arguments = "[OPTIONS] IN -n N -o OUT",
    .summary = "Write random points on the surface",
    .guesses = "points",
    .note = "The columns are x y z nx ny nz triangle pdf, with the pdf per unit area.",
    .examples = R"(
  meshgauge sample part.obj -n 100000 --seed 7 -o points.npy
  meshgauge sample room.obj -n 4096 --weight emission -o lights.csv)",
    .declare = declare_with<TableOptions, bind, write_table>};

}  // namespace meshgauge::cli
