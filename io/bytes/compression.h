#pragma once

#include "io/bytes/expansion.h"
#include "io/bytes/stream.h"

namespace meshgauge {

enum class Compression : uint8_t {
  kGzip,
  kZstd,
  kXz,
  kBzip2,
  // These two have no mark by which to tell them.
  kDeflate,
  kZlib,
};

// How much of a file's start compression_of() needs.
inline constexpr size_t kCompressionMarkBytes = 10;

std::optional<Compression> compression_of(std::string_view head);

std::shared_ptr<Stream> decompressing(Compression compression, std::shared_ptr<Stream> packed);

// The stream itself, if it isn't compressed.
std::shared_ptr<Stream> decompressing(std::shared_ptr<Stream> stream);

// For a compressed file whose content will be held or parsed. Past the limit it is refused before much of
// that is done. `stored_bytes` is the size of the outermost file that it came in.
std::shared_ptr<Stream> decompressing_file(Compression compression, const Source& packed,
                                           uint64_t stored_bytes);

// LZMA as a zip stores it. It need not mark its end, so the content's size must be known.
std::shared_ptr<Stream> decompressing_zip_lzma(std::shared_ptr<Stream> packed, uint64_t bytes);

// As zip and gzip have it. Start with 0.
uint32_t extend_crc(uint32_t crc, std::span<const char> bytes);

}  // namespace meshgauge
