// Cuts a text into chunks of whole statements, which threads parse on their own.
#pragma once

#include <functional>
#include <string_view>

#include "core/workers.h"
#include "io/bytes/stream.h"

namespace meshgauge::lines {

// Whether a chunk may start after a line. It gets the line's last few bytes, without the blanks at the end.
using MayEnd = bool (*)(std::string_view line);

struct ChunkText {
  std::string_view text;  // Padded.
  bool overlong = false;  // The line after `text` is over the limit.
};

// The statements that start in bytes [number * chunk_bytes, (number + 1) * chunk_bytes), held in `buffer`.
ChunkText read_chunk(const Source& source, size_t number, size_t chunk_bytes, MayEnd may_end,
                     HostBuffer<char>& buffer);

// One of the two is set.
struct Text {
  const Source* source = nullptr;
  Stream* stream = nullptr;
  std::atomic<uint64_t>* bytes_read = nullptr;  // Of the stream.
};

// May swap `buffer`, which holds the chunk, for another.
using VisitChunk =
    std::function<void(size_t number, const ChunkText& chunk, HostBuffer<char>& buffer, unsigned worker)>;

// Chunks are numbered from 0, and begun in order. With a stream, one thread reads while the others visit.
void for_each_chunk(const Text& text, size_t chunk_bytes, MayEnd may_end, Workers& workers,
                    const VisitChunk& visit);

}  // namespace meshgauge::lines
