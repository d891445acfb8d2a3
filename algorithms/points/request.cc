#include "algorithms/points/request.h"

#include <algorithm>

namespace meshgauge {
namespace {

using enum PointField;

std::vector<Column> columns_of(PointField field) {
  if (field == kPoints) return {{"x"}, {"y"}, {"z"}};
  if (field == kNormals) return {{"nx"}, {"ny"}, {"nz"}};
  if (field == kClosest) return {{"cx"}, {"cy"}, {"cz"}};
  if (field == kColor) return {{"red"}, {"green"}, {"blue"}};
  return {{kPointFieldNames.at(static_cast<size_t>(field)),
           field == kTriangle || field == kInside || field == kSurface}};
}

std::optional<NumberType> whole_type_of(PointField field) {
  if (field == kInside || field == kSurface) return NumberType::kBool;
  return field == kTriangle ? std::optional(NumberType::kInt32) : std::nullopt;
}

std::vector<PointField> all_fields(const PointRequest& request) {
  std::vector<PointField> all;
  if (request.source < PointSource::kGrid) all = {kPoints};
  if (request.is_on_surface()) all = {kPoints, kNormals, kTriangle, kPdf};
  for (const PointField field : request.fields) {
    if (std::ranges::count(all, field) == 0) all.push_back(field);
  }
  return all;
}

}  // namespace

std::vector<Column> PointArray::columns() const {
  std::vector<Column> all;
  for (const PointField field : fields) std::ranges::copy(columns_of(field), std::back_inserter(all));
  return all;
}

bool PointRequest::has(PointField field) const { return std::ranges::count(fields, field) > 0; }

bool PointRequest::needs_solid() const {
  return has(kSdf) || has(kInside) || has(kWinding) || source == PointSource::kInside || is_outer_only ||
         starts_on_boundary();
}

std::vector<PointArray> PointRequest::arrays() const {
  const std::vector<PointField> all = all_fields(*this);
  const NumberType of_reals = reals.value_or(NumberType::kFloat64);
  if (is_one_matrix && (all.size() > 1 || reals)) return {{all, of_reals}};
  std::vector<PointArray> each;
  each.reserve(all.size());
  for (const PointField field : all) each.push_back({{field}, whole_type_of(field).value_or(of_reals)});
  return each;
}

std::vector<Column> PointRequest::columns() const { return PointArray{all_fields(*this)}.columns(); }

std::vector<uint64_t> PointRequest::shape_of(const PointArray& array) const {
  std::vector<uint64_t> shape(source == PointSource::kGrid ? 3 : 1, count);
  if (const size_t width = array.columns().size(); width > 1) shape.push_back(width);
  return shape;
}

double PointRequest::seconds_of_one_core() const {
  double each = 7e-8;
  if (fields.size() > (has(kSurface) ? 1 : 0) && !is_on_surface()) each += 2e-6;
  if (source == PointSource::kInside || is_outer_only) each += 5e-6;
  return each * static_cast<double>(rows());
}

}  // namespace meshgauge
