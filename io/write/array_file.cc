// NPY (version 1.0) and CSV.
#include "io/write/array_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/text.h"

namespace meshgauge {
namespace {

// One column gives a vector, and more a matrix. It holds int32 if every column does, and else float64.
class NpyFile final : public ArrayFile {
 public:
  NpyFile(PieceFile& out, const std::vector<Column>& columns)
      : out_(out), width_(columns.size()), is_integer_(std::ranges::all_of(columns, &Column::is_integer)) {}

  void begin(uint64_t rows, HostMesh /*mesh*/) override {
    constexpr std::string_view kMagic("\x93NUMPY\1\0", 8);
    constexpr std::uint16_t kHeaderBytes = 128 - kMagic.size() - 2;
    std::string header =
        fmt::format("{}{}', 'fortran_order': False, 'shape': ({}{}), }}", "{'descr': '",
                    is_integer_ ? "<i4" : "<f8", rows, width_ == 1 ? "," : fmt::format(", {}", width_));
    header.resize(kHeaderBytes - 1, ' ');
    std::string bytes(kMagic);
    append_binary(bytes, kHeaderBytes);
    out_.file.restart();
    out_.file.require_room(rows * width_ * (is_integer_ ? sizeof(int32_t) : sizeof(double)));
    out_.file.write(bytes + header + '\n');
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
