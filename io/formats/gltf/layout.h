// A glTF whose accessors all cores or the GPU decode where they lie.
#pragma once

#include "io/input.h"

namespace meshgauge::gltf {

// Nothing unless the file shows only plain triangles from one buffer. The general reader takes the rest, and
// finds the words for any fault.
std::optional<PackedLayout> layout_of(const Input& input, const ReadOptions& options);

// A guess from the file's start.
bool seems_plain(std::string_view head, uint64_t file_bytes);

}  // namespace meshgauge::gltf
