#pragma once

#include "io/stream.h"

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

// For data whose size is declared beforehand, in an archive or a model. `what` names it.
void check_expansion(uint64_t packed_bytes, uint64_t bytes, std::string_view what);

// As zip and gzip have it. Start with 0.
uint32_t extend_crc(uint32_t crc, std::span<const char> bytes);

}  // namespace meshgauge
