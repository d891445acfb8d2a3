#include <algorithm>
#include <format>

#include "cli/commands.h"
#include "io/text.h"
#include "io/write/array_file.h"

namespace meshgauge::cli {
namespace {

Json one_way_json(const OneWayDistance& way) {
  const auto real = [](std::optional<double> value) { return value ? real_json(*value) : Json(); };
  return {{"lower", way.lower},
          {"upper", way.upper},
          {"at", vector_json(way.at)},
          {"mean", real(way.mean)},
          {"rms", real(way.rms)}};
}

Json comparison_json(const Comparison& result) {
  Json changes = Json::array();
  for (const Difference& change : compare_reports(report_json(result.a), report_json(result.b), {}).list) {
    changes.push_back({{"field", change.field}, {"a", change.expected}, {"b", change.actual}});
  }
  const auto file_json = [](const Report& report) {
    Json file = path_json(report.file.path);
    if (!report.warnings.empty()) file["warnings"] = warnings_json(report.warnings);
    return file;
  };
  return {
      {"schema", kSchemaVersion},
      {"a", file_json(result.a)},
      {"b", file_json(result.b)},
      {"identical", result.identical},
      {"passed", result.passed},
      {"hausdorff", {{"lower", result.lower()}, {"upper", result.upper()}}},
      {"a_to_b", one_way_json(result.a_to_b)},
      {"b_to_a", one_way_json(result.b_to_a)},
      {"chamfer",
       result.a_to_b.mean && result.b_to_a.mean ? Json(*result.a_to_b.mean + *result.b_to_a.mean) : Json()},
      {"accuracy", result.accuracy},
      {"max_distance", result.max_distance ? Json(*result.max_distance) : Json()},
      {"changes", changes},
      {"warnings", warnings_json(result.warnings)}};
}

// Blue through pale yellow to red.
Colour heat(double share) {
  static constexpr std::array<Vec3, 3> kStops = {{{49, 84, 180}, {250, 240, 170}, {200, 30, 30}}};
  const size_t low = share < 0.5 ? 0 : 1;
  const Vec3 mixed =
      kStops[low] + (kStops[low + 1] - kStops[low]) * (2 * std::min(share, 1.0) - static_cast<double>(low));
  return {static_cast<uint8_t>(mixed.x), static_cast<uint8_t>(mixed.y), static_cast<uint8_t>(mixed.z)};
}

void write_heatmap(PieceWriter& out, Comparison& result) {
  // Differences within the accuracy stay blue.
  const double reddest = std::max({result.a_to_b.lower, result.accuracy, 1e-300});
  const auto file = make_ply_file(out, {{"distance"}}, RowKind::kVertex,
                                  Palette{0, [&](double distance) { return heat(distance / reddest); }},
                                  {std::format("comment blue is a distance of 0, and red of {}", reddest)});
  file->begin(result.vertex_distances.size(), std::move(result.heatmap));
  file->add(result.vertex_distances);
  file->finish();
}

std::string describe_distance(const Comparison& result) {
  const std::string lower = std::format("{:.6g}", result.lower());
  const std::string upper = std::format("{:.6g}", result.upper());
  if (result.lower() == 0 && !result.max_distance) {
    return "their surfaces are at most " + upper +
           " apart, but their triangles or the ways those face are not the same";
  }
  const Vec3 at = (result.a_to_b.lower >= result.b_to_a.lower ? result.a_to_b : result.b_to_a).at;
  return std::format(
      "they are {} apart near ({:.8g}, {:.8g}, {:.8g}){}", lower == upper ? lower : lower + " to " + upper,
      at.x, at.y, at.z,
      result.max_distance ? std::format(", and the limit is {:.6g}", *result.max_distance) : "");
}

void explain(const Comparison& result) {
  for (const Warning& warning : result.warnings) complain(warning.message);
  if (result.passed) return;
  complain(std::format("{} and {} differ: {}", printable(result.a.file.path), printable(result.b.file.path),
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

}  // namespace

Status run_diff(const SharedOptions& shared, const DiffOptions& options) {
  check_usage(options);
  ComparisonRequest request = options.request;
  request.heatmap = options.heatmap.has_value();
  Engine engine(shared.device, complain);
  std::optional<PieceWriter> heatmap;
  if (options.heatmap) heatmap.emplace(*options.heatmap, engine.threads());

  Comparison result;
  Timeline timeline;
  std::string blamed = options.a;
  try {
    const Input a = open_input(options.a, shared.load);
    const Input b = open_input(blamed = options.b, shared.load);
    timeline.lap("open");
    // Distances take many times as long as a report, and the GPU gains as much more.
    constexpr uint64_t kRelativeCost = 10;
    Workload workload = workload_of(a, shared.load, {});
    workload.bytes = kRelativeCost * (a.source.size() + b.source.size());
    engine.run(workload, 0, [&, opening = timeline](Backend& backend) {
      timeline = opening;
      result = backend.compare(a, b, shared.load, request, blamed, timeline);
    });
  } catch (...) {
    return report_failure(blamed, current_error());
  }
  if (heatmap) write_heatmap(*heatmap, result);
  Json record = comparison_json(result);
  if (shared.load.timing) record["run"] = timeline_json(timeline);
  print_json(record);
  explain(result);
  if (shared.load.strict && !result.warnings.empty()) leave(Status::kTrouble);
  leave(result.passed ? Status::kFine : Status::kDiffers);
}

}  // namespace meshgauge::cli
