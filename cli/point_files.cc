#include "cli/point_files.h"

#include "io/write/array_file.h"
#include "io/write/npz_file.h"

namespace meshgauge::cli {
namespace {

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

}  // namespace

bool is_table(std::string_view extension) { return extension == "csv" || extension == "ply"; }

std::unique_ptr<PointFile> make_point_file(std::string_view extension, PieceFile& out,
                                           const PointRequest& request) {
  if (extension == "npy") return std::make_unique<NpyPoints>(out.file, request);
  if (extension == "npz") return std::make_unique<NpzPoints>(out.file, request);
  return std::make_unique<TablePoints>(
      (extension == "csv" ? make_csv_file : make_ply_cloud_file)(out, request.columns()), request.rows());
}

}  // namespace meshgauge::cli
