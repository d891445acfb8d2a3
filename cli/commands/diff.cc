#include <fmt/format.h>

#include <algorithm>

#include "batch/outputs.h"
#include "cli/command.h"
#include "cli/mesh_options.h"
#include "engine/option_text.h"
#include "io/text.h"
#include "io/write/array_file.h"
#include "report/comparison.h"

namespace meshgauge::cli {
namespace {

struct DiffOptions {
  std::string a;
  std::string b;
  ComparisonRequest request;
  std::optional<std::string> heatmap;
  MeshOptions mesh;
};

void bind(CLI::App& parser, DiffOptions& options) {
  parser.add_option("A", options.a, "The mesh to compare with")->required();
  parser.add_option("B", options.b, "The other mesh")->required();
  add_length(parser, "--max-distance", options.request.max_distance,
             "Pass if the surfaces are at most this far apart. Default: only if identical");
  add_length(parser, "--accuracy", options.request.accuracy,
             "How close the two bounds must come. Default: 0.01%");
  parser
      .add_option("--heatmap", options.heatmap,
                  "Write A, with its vertices coloured by their distance from B")
      ->option_text("OUT.ply");
  options.mesh.bind(parser);
}

// Blue through pale yellow to red.
Colour heat(double share) {
  static constexpr std::array<Vec3, 3> kStops = {{{49, 84, 180}, {250, 240, 170}, {200, 30, 30}}};
  const size_t low = share < 0.5 ? 0 : 1;
  const Vec3 mixed =
      kStops[low] + (kStops[low + 1] - kStops[low]) * (2 * std::min(share, 1.0) - static_cast<double>(low));
  return {static_cast<uint8_t>(mixed.x), static_cast<uint8_t>(mixed.y), static_cast<uint8_t>(mixed.z)};
}

void write_heatmap(PieceFile& out, Comparison& result) {
  // Differences within the accuracy stay blue.
  const double reddest = std::max({result.a_to_b.lower, result.accuracy, 1e-300});
  std::string legend = "comment blue is a distance of 0, and red of ";
  append_number(legend, reddest);
  const auto file =
      make_ply_file(out, {{"distance"}}, RowKind::kVertex,
                    Palette{0, [&](double distance) { return heat(distance / reddest); }}, {legend});
  file->begin(result.vertex_distances.size(), std::move(result.heatmap));
  file->add(result.vertex_distances);
  file->finish();
}

std::string describe_distance(const Comparison& result) {
  const std::string lower = fmt::format("{:.6g}", result.lower());
  const std::string upper = fmt::format("{:.6g}", result.upper());
  if (result.lower() == 0 && !result.max_distance) {
    return "their surfaces are at most " + upper +
           " apart, but their triangles or the ways those face are not the same";
  }
  const Vec3 at = (result.a_to_b.lower >= result.b_to_a.lower ? result.a_to_b : result.b_to_a).at;
  return fmt::format(
      "they are {} apart near ({:.8g}, {:.8g}, {:.8g}){}", lower == upper ? lower : lower + " to " + upper,
      at.x, at.y, at.z,
      result.max_distance ? fmt::format(", and the limit is {:.6g}", *result.max_distance) : "");
}

void explain(const Comparison& result) {
  for (const Warning& warning : result.warnings) complain(warning.message);
  if (result.passed) return;
  complain(fmt::format("{} and {} differ: {}", printable(result.a.file->path), printable(result.b.file->path),
                       describe_distance(result)));
}

void check_usage(const DiffOptions& options) {
  if (options.a == "-" && options.b == "-") {
    throw Error(ErrorCode::kUsage, "standard input can be read only once");
  }
  if (!options.heatmap) return;
  if (array_format_of(*options.heatmap) != ArrayFormat::kPly) {
    throw Error(ErrorCode::kUsage, "the heatmap " + quote(*options.heatmap) + " must end in .ply");
  }
  Outputs outputs;
  outputs.add("output", "-");
  outputs.add("heatmap", *options.heatmap);
  outputs.protect(options.a, "an input");
  outputs.protect(options.b, "an input");
}

Status run(const DiffOptions& options) {
  const LoadOptions& load = options.mesh.load;
  check_usage(options);
  ComparisonRequest request = options.request;
  request.heatmap = options.heatmap.has_value();
  Engine engine(options.mesh.device, complain);
  std::optional<PieceFile> heatmap;
  if (options.heatmap) heatmap.emplace(*options.heatmap, engine.threads());

  Comparison result;
  Timeline timeline;
  std::string blamed = options.a;
  try {
    const Input a = open_input(options.a, load);
    const Input b = open_input(blamed = options.b, load);
    timeline.lap("open");
    // Distances take many times as long as a report, and the GPU gains as much more.
    constexpr uint64_t kRelativeCost = 10;
    Workload workload = workload_of(a, load, Sections().needs());
    workload.bytes = kRelativeCost * (a.source.size() + b.source.size());
    engine.run(workload, 0, [&, opening = timeline](Backend& backend) {
      timeline = opening;
      result = backend.compare(a, b, load, request, blamed, timeline);
    });
  } catch (...) {
    return report_failure(blamed, current_error());
  }
  if (heatmap) write_heatmap(*heatmap, result);
  const Json record = comparison_json(result, load.timing ? &timeline : nullptr);
  print_json(record);
  explain(result);
  if (!result.passed && record.contains("hint")) complain(record["hint"].get<std::string>());
  if (load.strict && !result.warnings.empty()) leave(Status::kTrouble);
  leave(result.passed ? Status::kFine : Status::kDiffers);
}

}  // namespace

constexpr Command kDiffCommand{
    .name = "diff",
    .arguments = "[OPTIONS] A B",
    .summary = "Find how far two surfaces are apart",
    .guesses = "compare distance hausdorff",
    .note = "A length D is a number, or a percentage of the diagonal of A's surface: 0.1%.",
    .examples = R"(
  meshgauge diff before.obj after.obj
  meshgauge diff scan.ply decimated.glb --max-distance 0.1% --heatmap where.ply)",
    .declare = declare_with<DiffOptions, bind, run>};

}  // namespace meshgauge::cli
