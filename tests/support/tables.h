// Comparisons and tables of files in memory.
#pragma once

#include "app/backends/tasks/compare.h"
#include "app/backends/tasks/points.h"
#include "app/backends/tasks/tabulate.h"
#include "tests/support/reports.h"

namespace meshgauge::testing {

inline Comparison compare_on(Backend& backend, const std::string& a, const std::string& b,
                             const ComparisonRequest& request = {}) {
  std::string blamed;
  Timeline timeline;
  return compare_inputs(backend, input_of(a), input_of(b), {}, request, blamed, timeline);
}

// Every number of a comparison.
inline std::vector<double> numbers_of(const Comparison& result) {
  std::vector<double> numbers(result.vertex_distances.begin(), result.vertex_distances.end());
  for (const OneWayDistance& way : {result.a_to_b, result.b_to_a}) {
    numbers.insert(numbers.end(), {way.lower, way.upper, way.at.x, way.at.y, way.at.z, way.mean.value_or(-1),
                                   way.rms.value_or(-1), way.is_opposed ? 1.0 : 0.0});
  }
  return numbers;
}

class Table final : public TableSink, public PointSink {
 public:
  Table(Backend& backend, const std::string& bytes, const TableRequest& request,
        const std::string& name = "mesh")
      : width_(request.columns().size()) {
    Timeline timeline;
    tabulate_input(backend, input_of(bytes, name), {}, request, *this, timeline);
  }

  static Table of_points(Backend& backend, const std::string& bytes, PointRequest request,
                         const std::string& name = "mesh") {
    request.reals = NumberType::kFloat64;
    Table table(request.columns().size());
    Timeline timeline;
    backend.load(input_of(bytes, name), {}, needs_of(request), timeline)
        ->run(PointsTask{request, table}, timeline);
    return table;
  }

  void begin() override { values_.clear(); }
  void add(std::span<const std::string_view> arrays) override { add(doubles_in(arrays[0])); }

  void begin(uint64_t /*rows*/, HostMesh /*mesh*/) override { values_.clear(); }
  void add(std::span<const double> values) override {
    values_.insert(values_.end(), values.begin(), values.end());
  }

  size_t columns() const { return width_; }
  size_t rows() const { return values_.size() / width_; }
  double at(size_t row, size_t column = 0) const { return values_.at(row * width_ + column); }
  Vec3 vector_at(size_t row, size_t column = 0) const {
    return {at(row, column), at(row, column + 1), at(row, column + 2)};
  }
  bool has_bytes_of(const Table& other) const {
    return std::ranges::equal(std::as_bytes(std::span(values_)), std::as_bytes(std::span(other.values_)));
  }

 private:
  explicit Table(size_t width) : width_(width) {}

  size_t width_;
  std::vector<double> values_;
};

// These need the solid, which is slow to find for a random soup. So every_table() leaves them out.
inline TableRequest wall_table() { return {{ArrayField::kTriangleThickness, ArrayField::kTriangleOverhang}}; }

// Every field, and every weighting of normals.
inline std::vector<TableRequest> every_table() {
  std::vector<TableRequest> requests(2);
  for (size_t number = 0; number < kArrayFieldNames.size(); ++number) {
    const auto field = static_cast<ArrayField>(number);
    if (std::ranges::count(wall_table().fields, field) > 0) continue;
    requests[row_kind_of(field) == RowKind::kVertex ? 1 : 0].fields.push_back(field);
  }
  requests.push_back({{ArrayField::kVertexNormal}, NormalWeight::kAngle});
  requests.push_back({{ArrayField::kVertexNormal}, NormalWeight::kUniform});
  requests.push_back({.fields = {ArrayField::kTriangleNormal}, .in_file_order = true});
  return requests;
}

}  // namespace meshgauge::testing
