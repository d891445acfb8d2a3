// Each returns false at the first chunk that isn't plain.
#pragma once

#include "io/lines/chunk_reader.h"

namespace meshgauge::lines {

bool read_records(const RecordLayout& layout, const Text& text, ChunkReader& reader);
bool read_facets(const Text& text, ChunkReader& reader);

}  // namespace meshgauge::lines
