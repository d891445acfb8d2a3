#include "cli/point_command.h"

#include "io/write/array_file.h"
#include "io/write/npz_file.h"

namespace meshgauge::cli {
namespace {

class PointFile : public PointSink {
 public:
  // Adds to the record's `output`.
  virtual void describe(Json& /*output*/) const {}
  virtual void commit(const PointResult& result) = 0;
};

class NpyPoints final : public PointFile {
 public:
  NpyPoints(OutputFile& file, const PointRequest& request)
      : file_(file), array_{request.arrays()[0].type, request.shape_of(request.arrays()[0])} {
    file.require_room(array_.value_bytes());
  }

  void begin() override {
    file_.restart();
    file_.write(array_.header());
  }
  void add(std::span<const std::string_view> arrays) override { file_.write(arrays[0]); }
  void describe(Json& output) const override { output["shape"] = array_.shape; }
  void commit(const PointResult& /*result*/) override { file_.commit(); }

 private:
  OutputFile& file_;
  NpyArray array_;
};

class NpzPoints final : public PointFile {
 public:
  NpzPoints(OutputFile& file, const PointRequest& request) : file_(file), request_(request) {
    start().require_room();
  }

  void begin() override { start(); }
  void add(std::span<const std::string_view> arrays) override {
    for (size_t array = 0; array < arrays.size(); ++array) zip_.value().append(array, arrays[array]);
  }
  void describe(Json& output) const override {
    for (const PointArray& array : request_.arrays()) output["arrays"].push_back(array.name());
  }

  // The file says where its points are, since --resume doesn't repeat its record.
  void commit(const PointResult& result) override {
    if (result.transform) {
      add_small("center", {3}, result.transform->center);
      add_small("scale", {}, result.transform->scale);
    }
    if (const std::optional<PointResult::Grid>& grid = result.grid) {
      add_small("origin", {3}, grid->origin);
      add_small("spacing", {3}, Vec3{1, 1, 1} * grid->spacing);
    }
    zip_.value().commit();
  }

 private:
  NpzFile& start() {
    NpzFile& zip = zip_.emplace(file_);
    for (const PointArray& array : request_.arrays())
      zip.declare(array.name(), {array.type, request_.shape_of(array)});
    return zip;
  }

  template <class Doubles>
  void add_small(std::string_view name, std::vector<uint64_t> shape, const Doubles& values) {
    std::string bytes;
    append_binary(bytes, values);
    NpzFile& zip = zip_.value();
    zip.append(zip.declare(name, {NumberType::kFloat64, std::move(shape)}), bytes);
  }

  OutputFile& file_;
  const PointRequest& request_;
  std::optional<NpzFile> zip_;
};

// CSV or PLY, from one matrix of doubles.
class TablePoints final : public PointFile {
 public:
  TablePoints(std::unique_ptr<ArrayFile> file, uint64_t rows) : file_(std::move(file)), rows_(rows) {}

  void begin() override { file_->begin(rows_, {}); }
  void add(std::span<const std::string_view> arrays) override { file_->add(doubles_in(arrays[0])); }
  void commit(const PointResult& /*result*/) override { file_->finish(); }

 private:
  std::unique_ptr<ArrayFile> file_;
  uint64_t rows_;
};

bool is_table(std::string_view extension) { return extension == "csv" || extension == "ply"; }

std::unique_ptr<PointFile> make_file(std::string_view extension, PieceFile& out,
                                     const PointRequest& request) {
  if (extension == "npy") return std::make_unique<NpyPoints>(out.file, request);
  if (extension == "npz") return std::make_unique<NpzPoints>(out.file, request);
  return std::make_unique<TablePoints>(
      (extension == "csv" ? make_csv_file : make_ply_cloud_file)(out, request.columns()), request.rows());
}

Outcome write_one(OutputTask& task, PointRequest request) {
  request.is_one_matrix = task.extension != "npz";
  if (is_table(task.extension)) request.reals = NumberType::kFloat64;
  PieceFile out(task.output, task.threads);
  const std::unique_ptr<PointFile> file = make_file(task.extension, out, request);
  Report report;
  PointResult result;
  task.with_surface([&](SurfaceHandle& surface) {
    report = surface.measure({Sections::none().add("counts")}, task.timeline);
    result = surface.evaluate(request, *file, task.timeline);
  });
  std::ranges::copy(result.warnings.sorted(), std::back_inserter(report.warnings));
  if (task.load.strict) refuse_warnings(report.warnings);
  file->commit(result);
  task.timeline.lap("write");

  Json record = task.record_of(std::move(report));
  for (const Column& column : request.columns()) record["output"]["columns"].push_back(column.name);
  file->describe(record["output"]);
  record.update(facts_json(result));
  return outcome_of(record);
}

}  // namespace

Json facts_json(const PointResult& result) {
  return json_object([&](FieldSink& out) {
    if (const std::optional<PointResult::Transform>& transform = result.transform) {
      out.group({"transform"}, [&] {
        out.add({"center"}, transform->center);
        out.add({"scale"}, transform->scale);
      });
    }
    if (result.grid) {
      out.add({"origin"}, result.grid->origin);
      out.add({"spacing"}, Vec3{1, 1, 1} * result.grid->spacing);
    }
    if (result.is_closed) out.add({"closed"}, *result.is_closed);
  });
}

Status write_points(const PointCommandOptions& options) {
  const PointRequest& request = options.request;
  if (request.reals == NumberType::kFloat32 &&
      is_table(options.files.extension.value_or(extension_of(options.files.output)))) {
    throw Error(ErrorCode::kUsage, "--dtype applies only to .npy and .npz");
  }
  write_outputs(options.files, {.needs = needs_of(request),
                                .points = request.rows(),
                                .point_seconds = request.seconds_of_one_core(),
                                .may_gather = true,
                                .extension_for = [](const std::string&) { return "npz"; },
                                .work = [&](OutputTask& task) { return write_one(task, request); }});
}

}  // namespace meshgauge::cli
