// normals, export and sample: each computes one table and writes it to a file.
#include <algorithm>

#include "cli/commands.h"
#include "cli/in_place.h"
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
      {kUnreferencedVertex | kFlippedUv | kUnmappedUv | kOpposedNormal, {0, 170, 120}},
  });
  for (const auto& [mask, colour] : kColours) {
    if ((defects & mask) != 0) return colour;
  }
  return {200, 200, 200};
}

std::unique_ptr<ArrayFile> make_file(ArrayFormat format, PieceWriter& out, const TableRequest& request,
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

}  // namespace

Status run_arrays(const SharedOptions& shared, const ArrayOptions& options) {
  TableRequest request = options.request;
  check_fields(request.fields);
  const std::optional<ArrayFormat> format = array_format_of(options.output);
  if (!format || (format == ArrayFormat::kObj && !options.allows_obj)) {
    throw Error(ErrorCode::kUsage, "the output " + quote(options.output) + " must end in .npy, .csv" +
                                       (options.allows_obj ? ", .ply or .obj" : " or .ply"));
  }
  Outputs outputs;
  outputs.add("output", "-");
  outputs.protect(options.input, "the input");
  outputs.add("output", options.output);
  if (request.kind() == RowKind::kSample) {
    outputs.protect(options.input, "the input, and would hold only points");
  }
  Engine engine(shared.device, complain);
  PieceWriter out(options.output, engine.threads());
  try {
    Timeline opening;
    const Input input = open_input(options.input, shared.load);
    opening.lap("open");
    request.in_file_order =
        format == ArrayFormat::kObj && input.format == Format::kObj && !shared.load.use_tinyobjloader;
    request.with_mesh =
        format == ArrayFormat::kPly || (format == ArrayFormat::kObj && !request.in_file_order);
    std::vector<std::string> remarks;
    if (outputs.replaces(options.input)) {
      remarks = check_in_place(input, shared.load, request, *format, engine.threads());
    }
    const std::unique_ptr<ArrayFile> file = make_file(*format, out, request, input, std::move(remarks));
    Report report;
    Timeline timeline;
    // Drawing a sample takes about as long as reading this much of a file.
    constexpr uint64_t kBytesPerSample = 16;
    Sections cost = Sections::none();
    cost.normals = request.kind() == RowKind::kVertex;
    Workload workload = workload_of(input, shared.load, cost);
    workload.bytes += kBytesPerSample * request.samples;
    engine.run(workload, 0, [&](Backend& backend) {
      timeline = opening;
      report = backend.tabulate(input, shared.load, request, *file, timeline);
    });
    file->finish();
    timeline.lap("write");
    if (shared.load.timing) report.run = timeline;
    Json record = report_json(report);
    record["output"] = path_json(options.output);
    for (const Column& column : request.columns()) record["output"]["columns"].push_back(column.name);
    print_json(record);
  } catch (...) {
    if (current_error().code() == ErrorCode::kUsage) throw;
    return report_failure(options.input, current_error());
  }
  leave(Status::kFine);
}

}  // namespace meshgauge::cli
