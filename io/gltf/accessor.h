#pragma once

#include <vector>

#include "io/gltf/document.h"

namespace meshgauge::gltf {

// Checks that the accessor lies within its buffer, and returns its number of elements. Allocates nothing.
uint64_t checked_count(Document& document, const Json& index);

// Maps integers to [0, 1] or [-1, 1], if the accessor says so.
void normalize_if_marked(const Json& accessor, std::vector<double>& values);

// The elements of an accessor, `width` numbers each, with sparse values in place and integers normalised.
std::vector<double> read_accessor(Document& document, const Json& index, size_t width);

}  // namespace meshgauge::gltf
