#include "mesh/table.h"

namespace meshgauge {

std::vector<Column> columns_of(ArrayField field) {
  using enum ArrayField;
  if (field == kTriangleNormal || field == kVertexNormal) return {{"nx"}, {"ny"}, {"nz"}};
  if (field == kVertexPosition) return {{"x"}, {"y"}, {"z"}};
  if (field == kTriangleIndices) return {{"v0", true}, {"v1", true}, {"v2", true}};
  const std::string_view name = kArrayFieldNames.at(static_cast<size_t>(field));
  return {{name.substr(name.find('.') + 1), field == kTriangleFace || field == kTriangleComponent ||
                                                field == kTriangleDefects || field == kVertexDefects}};
}

std::vector<Column> TableRequest::columns() const {
  std::vector<Column> all;
  for (const ArrayField field : fields) {
    for (const Column& column : columns_of(field)) all.push_back(column);
  }
  return all;
}

}  // namespace meshgauge
