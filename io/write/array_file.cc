// Tables as NPY and CSV.
#include "io/write/array_file.h"

#include <algorithm>

#include "io/text.h"
#include "io/write/npy.h"

namespace meshgauge {
namespace {

// One column gives a vector, and more a matrix. It holds int32 if every column does, and else float64.
class NpyFile final : public ArrayFile {
 public:
  NpyFile(PieceFile& out, const std::vector<Column>& columns)
      : out_(out), width_(columns.size()), is_integer_(std::ranges::all_of(columns, &Column::is_integer)) {}

  void begin(uint64_t rows, HostMesh /*mesh*/) override {
    NpyArray array{is_integer_ ? NumberType::kInt32 : NumberType::kFloat64, {rows}};
    if (width_ > 1) array.shape.push_back(width_);
    out_.file.restart();
    out_.file.require_room(array.value_bytes());
    out_.file.write(array.header());
  }

  void add(std::span<const double> values) override {
    if (!is_integer_) {
      return out_.file.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
    }
    out_.write_rows(values.size(), [&](std::string& bytes, size_t index) {
      append_binary(bytes, static_cast<int32_t>(values[index]));
    });
  }

  void finish() override { out_.file.commit(); }

 private:
  PieceFile& out_;
  size_t width_;
  bool is_integer_;
};

class CsvFile final : public ArrayFile {
 public:
  CsvFile(PieceFile& out, std::vector<Column> columns) : out_(out), columns_(std::move(columns)) {}

  void begin(uint64_t rows, HostMesh /*mesh*/) override {
    std::string header;
    for (const Column& column : columns_) header.append(column.name) += ',';
    header.back() = '\n';
    out_.file.restart();
    out_.file.require_room(rows * columns_.size() * 2);  // A digit and a comma.
    out_.file.write(header);
  }

  void add(std::span<const double> values) override {
    out_.write_rows(values.size() / columns_.size(), [&](std::string& text, size_t row) {
      const double* value = &values[row * columns_.size()];
      for (const Column& column : columns_) {
        column.is_integer ? append_integer(text, static_cast<int64_t>(*value)) : append_number(text, *value);
        text += ',';
        ++value;
      }
      text.back() = '\n';
    });
  }

  void finish() override { out_.file.commit(); }

 private:
  PieceFile& out_;
  std::vector<Column> columns_;
};

}  // namespace

std::optional<ArrayFormat> array_format_of(std::string_view path) {
  using enum ArrayFormat;
  for (const auto& [extension, format] :
       {std::pair{".npy", kNpy}, {".csv", kCsv}, {".ply", kPly}, {".obj", kObj}}) {
    if (lower_case(path).ends_with(extension)) return format;
  }
  return std::nullopt;
}

std::unique_ptr<ArrayFile> make_npy_file(PieceFile& out, const std::vector<Column>& columns) {
  return std::make_unique<NpyFile>(out, columns);
}

std::unique_ptr<ArrayFile> make_csv_file(PieceFile& out, std::vector<Column> columns) {
  return std::make_unique<CsvFile>(out, std::move(columns));
}

}  // namespace meshgauge
