#pragma once

#include "io/lines/chunks.h"

namespace meshgauge::lines {

inline constexpr size_t kLookBack = 64;

// Whether a chunk may start at `at`, which must hold a byte of the text. `known` starts a statement, or lies
// at least kLookBack before `at`.
bool is_chunk_start(const char* known, const char* at, MayEnd may_end);

void for_each_stream_chunk(const Text& text, size_t chunk_bytes, MayEnd may_end, Workers& workers,
                           const VisitChunk& visit);

}  // namespace meshgauge::lines
