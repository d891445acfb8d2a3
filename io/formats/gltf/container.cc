#include "io/formats/gltf/container.h"

#include <fmt/format.h>

#include "io/formats/gltf/document.h"

namespace meshgauge::gltf {
namespace {

constexpr size_t kContainerHeaderBytes = 12;
constexpr size_t kChunkHeaderBytes = 8;

uint64_t word_at(std::string_view bytes, size_t offset) {
  uint32_t word = 0;
  std::memcpy(&word, &bytes[offset], sizeof word);
  return word;
}

Error truncated() {
  return {ErrorCode::kTruncated, "the GLB is truncated: its header claims more bytes than the file holds"};
}

}  // namespace

Container split_container(const Source& file) {
  const std::shared_ptr<Stream> stream = stream_of(file);
  const std::string header = file.peek(0, kContainerHeaderBytes);
  if (!header.starts_with("glTF")) return {file};
  if (file.size() < kContainerHeaderBytes + kChunkHeaderBytes) throw truncated();
  if (word_at(header, 4) != 2) {
    throw Error(ErrorCode::kUnsupported,
                fmt::format("GLB version {} is not supported, only 2", word_at(header, 4)));
  }
  const uint64_t length = word_at(header, 8);
  if (length > file.size()) throw truncated();
  Container container{.json = file.part(0, 0), .is_binary = true};
  for (stream->skip(kContainerHeaderBytes); stream->position() + kChunkHeaderBytes <= length;) {
    const std::string_view chunk = stream->peek(kChunkHeaderBytes);
    const uint64_t size = word_at(chunk, 0);
    const uint64_t offset = stream->position() + kChunkHeaderBytes;
    if (size > file.size() - offset) throw truncated();
    if (chunk.substr(4, 4) == "JSON" && container.json.size() == 0) container.json = file.part(offset, size);
    if (chunk.substr(4, 3) == "BIN" && container.binary.size() == 0) {
      container.binary = file.part(offset, size);
    }
    stream->skip(kChunkHeaderBytes + size);
  }
  if (container.json.size() == 0) throw invalid("the GLB has no JSON chunk");
  return container;
}

}  // namespace meshgauge::gltf
