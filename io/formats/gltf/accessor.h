#pragma once

#include <span>
#include <vector>

#include "io/formats/gltf/document.h"
#include "io/formats/gltf/values.h"
#include "io/packed_layout.h"

namespace meshgauge::gltf {

Scalar component_type(const Json& holder);
size_t width_of(const Json& accessor);

// Checks that the accessor lies within its buffer, and returns its number of elements. Allocates nothing.
uint64_t checked_count(Document& document, const Json& index);

// Where elements lie. They are known to be within their buffer.
struct Place {
  Buffer* buffer;
  RecordRun run;
  Scalar type;
  size_t width;

  uint64_t end() const {
    return run.offset + (run.count == 0 ? 0 : (run.count - 1) * run.stride + width * size_of(type));
  }
};

// Nothing for an accessor without a buffer.
std::optional<Place> place_of(Document& document, const Json& index);

// Of its type, which must be unsigned.
double largest_value(const Json& accessor);

Normalization normalization_of(const Json& accessor);
void normalize_if_marked(const Json& accessor, std::vector<double>& values);

// Whether the primitive has that attribute, and in an integer type.
bool holds_integers(const Document& document, const Json& primitive, const char* attribute);

// Some elements of an accessor, in rising order. None stands for all.
using Selection = std::span<const uint32_t>;

// `width` numbers for each element, with sparse values in place and integers normalised.
std::vector<double> read_accessor(Document& document, const Json& index, size_t width,
                                  Selection selection = {});

}  // namespace meshgauge::gltf
