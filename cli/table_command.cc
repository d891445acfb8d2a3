#include "cli/table_command.h"

#include <algorithm>

#include "app/backends/tasks/tabulate.h"
#include "app/batch/side_file_search.h"
#include "cli/in_place.h"
#include "cli/output_command.h"
#include "io/dependencies.h"
#include "io/text.h"
#include "io/write/array_file.h"

namespace meshgauge::cli {
namespace {

// The gravest defect decides.
Colour colour_of_defects(uint32_t defects) {
  static constexpr auto kColours = std::to_array<std::pair<uint32_t, Colour>>({
      {kOnNonmanifoldEdge | kNonmanifoldVertex, {213, 45, 30}},
      {kOnMisorientedEdge, {204, 70, 200}},
      {kDuplicate | kUndefinedNormal | kCollapsedTriangle, {240, 160, 0}},
      {kOnBoundaryEdge, {0, 114, 220}},
      {kInIntersectingPair, {110, 60, 20}},
      {kUnreferencedVertex | kFlippedUv | kUnmappedUv | kOpposedNormal, {0, 170, 120}},
  });
  for (const auto& [mask, colour] : kColours) {
    if ((defects & mask) != 0) return colour;
  }
  return {200, 200, 200};
}

std::unique_ptr<ArrayFile> make_file(ArrayFormat format, PieceFile& out, const TableRequest& request,
                                     const Input& input, std::vector<std::string> remarks) {
  const std::vector<Column> columns = request.columns();
  if (format == ArrayFormat::kNpy) return make_npy_file(out, columns);
  if (format == ArrayFormat::kCsv) return make_csv_file(out, columns);
  if (format == ArrayFormat::kObj) {
    return make_obj_file(out, request.kind(), request.in_file_order ? &input.source : nullptr);
  }
  std::optional<Palette> palette;
  if (const size_t column = std::ranges::find(columns, "defects", &Column::name) - columns.begin();
      column < columns.size()) {
    palette = {column, [](double defects) { return colour_of_defects(static_cast<uint32_t>(defects)); }};
  }
  return make_ply_file(out, columns, request.kind(), palette, std::move(remarks));
}

const char* extensions_for(const TableOptions& options) {
  return options.allows_obj ? ".npy, .csv, .ply or .obj" : ".npy, .csv or .ply";
}

}  // namespace

void TableOptions::bind_files(CLI::App& parser) {
  parser.add_option("IN", input, "A mesh, or - for standard input")->required();
  parser
      .add_option("-o,--output", output,
                  std::string("Its extension picks the format: ") + extensions_for(*this))
      ->option_text("OUT")
      ->required();
}

Status write_table(const TableOptions& options) {
  const LoadOptions& load = options.mesh.load;
  TableRequest request = options.request;
  const std::optional<ArrayFormat> format = array_format_of(options.output);
  if (!format || (format == ArrayFormat::kObj && !options.allows_obj)) {
    throw Error(ErrorCode::kUsage,
                "the output " + quote(options.output) + " must end in " + extensions_for(options));
  }
  Outputs outputs;
  outputs.add("output", "-");
  outputs.protect(options.input, "the input");
  outputs.add("output", options.output);
  Engine engine(options.mesh.device, complain);
  PieceFile out(options.output, engine.threads());
  try {
    Timeline open_options;
    Dependencies side_files;
    const Input input = open_input(options.input, load, {.dependencies = &side_files});
    open_options.lap("open");
    request.in_file_order = format == ArrayFormat::kObj && input.format == &kObjFormat &&
                            !load.use_tinyobjloader && !load.units.may_move_vertices();
    request.with_mesh =
        format == ArrayFormat::kPly || (format == ArrayFormat::kObj && !request.in_file_order);
    std::vector<std::string> remarks;
    if (outputs.replaces(options.input)) {
      remarks = check_in_place(input, load, request, *format, engine.threads());
    }
    const std::unique_ptr<ArrayFile> file = make_file(*format, out, request, input, std::move(remarks));
    Report report;
    Timeline timeline;
    const Workload workload =
        workload_of(input, load, request.kind() == RowKind::kVertex ? needs::kStars : 0);
    engine.run(workload, 0, [&](Backend& backend) {
      timeline = open_options;
      report = tabulate_input(backend, input, load, request, *file, timeline);
    });
    protect_side_files(input, options.output);
    file->finish();
    timeline.lap("write");
    if (load.timing) report.run = timeline;
    Json record = report_json(report);
    record["output"] = path_json(options.output);
    for (const Column& column : request.columns()) record["output"]["columns"].push_back(column.name);
    const Outcome outcome = outcome_of(record);
    print(outcome.text);
    print_message(outcome.message);
  } catch (...) {
    if (current_error().code() == ErrorCode::kUsage) throw;
    return report_failure(options.input, current_error());
  }
  leave(Status::kFine);
}

}  // namespace meshgauge::cli
