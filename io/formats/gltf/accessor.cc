#include "io/formats/gltf/accessor.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/geometry/triangle.h"
#include "io/scalar.h"

namespace meshgauge::gltf {
namespace {

Place place_in_view(Document& document, const Json& holder, Scalar type, size_t width, uint64_t count) {
  const BufferView view = document.view(member(holder, "bufferView"));
  const size_t size = width * size_of(type);
  const uint64_t offset = whole_member(holder, "byteOffset", 0);
  const size_t stride = view.stride == 0 ? size : view.stride;
  if (stride < size) throw invalid("a bufferView's byteStride is smaller than its accessor's elements");
  if (offset > view.size ||
      (count > 0 && (view.size - offset < size || count - 1 > (view.size - offset - size) / stride))) {
    throw Error(ErrorCode::kTruncated,
                fmt::format("an accessor counts {} elements, which is more than its buffer holds", count));
  }
  return {view.buffer, {view.offset + offset, count, stride}, type, width};
}

class Elements {
 public:
  explicit Elements(const Place& place)
      : first_(place.buffer->bytes().data() + place.run.offset),
        stride_(place.run.stride),
        type_(place.type) {}

  double at(size_t element, size_t component) const {
    return load_scalar(first_ + element * stride_ + component * size_of(type_), type_);
  }

 private:
  const char* first_;
  size_t stride_;
  Scalar type_;
};

uint64_t claimed_count(const Json& accessor) {
  return whole_number(member(accessor, "count"), "an accessor's count");
}

void apply_sparse(Document& document, const Json& accessor, Selection selection,
                  std::vector<double>& values) {
  const Json& sparse = accessor["sparse"];
  const Scalar type = component_type(accessor);
  const size_t width = width_of(accessor);
  const uint64_t count = whole_number(member(sparse, "count"), "sparse.count");
  const Json& index_holder = member(sparse, "indices");
  const Elements indices(place_in_view(document, index_holder, component_type(index_holder), 1, count));
  const Elements replacements(place_in_view(document, member(sparse, "values"), type, width, count));
  for (size_t entry = 0; entry < count; ++entry) {
    size_t element = as_index(indices.at(entry, 0), whole_member(accessor, "count", 0));
    if (element == kNone) {
      throw Error(ErrorCode::kBadIndex, "a sparse accessor has an index that is out of range");
    }
    if (!selection.empty()) {
      const auto found = std::ranges::lower_bound(selection, element);
      if (found == selection.end() || *found != element) continue;
      element = found - selection.begin();
    }
    for (size_t component = 0; component < width; ++component) {
      values[element * width + component] = replacements.at(entry, component);
    }
  }
}

}  // namespace

Scalar component_type(const Json& holder) {
  switch (whole_number(member(holder, "componentType"), "componentType")) {
    case 5120:
      return Scalar::kInt8;
    case 5121:
      return Scalar::kUint8;
    case 5122:
      return Scalar::kInt16;
    case 5123:
      return Scalar::kUint16;
    case 5125:
      return Scalar::kUint32;
    case 5126:
      return Scalar::kFloat32;
    default:
      throw invalid("an accessor has an unknown componentType");
  }
}

size_t width_of(const Json& accessor) {
  const Json& type = member(accessor, "type");
  for (const auto& [name, width] :
       {std::pair{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}}) {
    if (type == name) return width;
  }
  throw invalid("an accessor has a type that can't hold geometry");
}

Normalization normalization_of(const Json& accessor) {
  const Scalar type = component_type(accessor);
  if (type == Scalar::kFloat32 || member(accessor, "normalized") != true) return {};
  const bool is_signed = type == Scalar::kInt8 || type == Scalar::kInt16;
  return {static_cast<double>((uint64_t{1} << (8 * size_of(type) - (is_signed ? 1 : 0))) - 1)};
}

void normalize_if_marked(const Json& accessor, std::vector<double>& values) {
  std::ranges::transform(values, values.begin(), normalization_of(accessor));
}

std::optional<Place> place_of(Document& document, const Json& index) {
  const Json& accessor = document.item("accessors", index);
  const uint64_t count = claimed_count(accessor);
  if (!accessor.contains("bufferView")) return std::nullopt;
  return place_in_view(document, accessor, component_type(accessor), width_of(accessor), count);
}

uint64_t checked_count(Document& document, const Json& index) {
  constexpr uint64_t kAlwaysPlausible = uint64_t{1} << 20;
  const uint64_t count = claimed_count(document.item("accessors", index));
  if (!place_of(document, index) && count > std::max(kAlwaysPlausible, document.largest_plausible_count())) {
    throw Error(
        ErrorCode::kLimit,
        fmt::format("an accessor without a buffer counts {} elements, which is over the limit", count));
  }
  return count;
}

double largest_value(const Json& accessor) {
  return std::ldexp(1.0, 8 * size_of(component_type(accessor))) - 1;
}

bool holds_integers(const Document& document, const Json& primitive, const char* attribute) {
  const Json& index = member(member(primitive, "attributes"), attribute);
  return !index.is_null() && component_type(document.item("accessors", index)) != Scalar::kFloat32;
}

std::vector<double> read_accessor(Document& document, const Json& index, size_t width, Selection selection) {
  const Json& accessor = document.item("accessors", index);
  if (width_of(accessor) != width) {
    throw invalid("accessor " + index.dump() + " has the wrong type for its use");
  }
  const uint64_t count = checked_count(document, index);
  const size_t rows = selection.empty() ? count : selection.size();
  std::vector<double> values(rows * width);
  if (const std::optional<Place> place = place_of(document, index)) {
    const Elements elements(*place);
    for (size_t row = 0; row < rows; ++row) {
      for (size_t component = 0; component < width; ++component) {
        values[row * width + component] = elements.at(selection.empty() ? row : selection[row], component);
      }
    }
  }
  if (accessor.contains("sparse")) apply_sparse(document, accessor, selection, values);
  normalize_if_marked(accessor, values);
  return values;
}

}  // namespace meshgauge::gltf
