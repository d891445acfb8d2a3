#pragma once

#include <span>
#include <vector>

#include "io/gltf/document.h"

namespace meshgauge::gltf {

// Checks that the accessor lies within its buffer, and returns its number of elements. Allocates nothing.
uint64_t checked_count(Document& document, const Json& index);

// From its first element to its last, in the loaded buffer. Empty if it has none.
std::string_view stored_bytes(Document& document, const Json& index);

// Of its type, which must be unsigned.
double largest_value(const Json& accessor);

// Maps integers to [0, 1] or [-1, 1], if the accessor says so.
void normalize_if_marked(const Json& accessor, std::vector<double>& values);

// Whether the primitive has that attribute, and in an integer type.
bool holds_integers(const Document& document, const Json& primitive, const char* attribute);

// Some elements of an accessor, in rising order. None stands for all.
using Selection = std::span<const uint32_t>;

// `width` numbers for each element, with sparse values in place and integers normalised.
std::vector<double> read_accessor(Document& document, const Json& index, size_t width,
                                  Selection selection = {});

}  // namespace meshgauge::gltf
