#include "io/formats/gltf/glb_builder.h"

#include "core/error.h"
#include "core/limits.h"
#include "io/write/record_writer.h"

namespace meshgauge {

uint64_t GlbBuilder::add_bytes(std::string_view bytes) {
  // Every piece starts at a multiple of four, as accessors need.
  const std::string_view padding("\0\0\0", (4 - bytes.size() % 4) % 4);
  pieces_.insert(pieces_.end(), {bytes, padding});
  return std::exchange(size_, size_ + bytes.size() + padding.size());
}

size_t GlbBuilder::add_view(std::string_view bytes) {
  root["bufferViews"].push_back(
      {{"buffer", 0}, {"byteOffset", add_bytes(bytes)}, {"byteLength", bytes.size()}});
  return root["bufferViews"].size() - 1;
}

nlohmann::json GlbBuilder::embed(const Image& image) {
  return {{"bufferView", add_view(image.bytes)},
          {"mimeType", "image/" + std::string(image.format == "jpg" ? "jpeg" : image.format)}};
}

void GlbBuilder::use_extension(const char* name) {
  nlohmann::json& used = root["extensionsUsed"];
  if (std::ranges::count(used, name) == 0) used.push_back(name);
}

void GlbBuilder::write(PieceWriter& out) {
  constexpr uint64_t kHeaderBytes = 28;
  root["buffers"][0]["byteLength"] = size_;
  std::string text = root.dump();
  text.resize(divide_up(text.size(), 4) * 4, ' ');
  const uint64_t total = kHeaderBytes + text.size() + size_;
  check_limit(total, UINT32_MAX, "bytes as a GLB");
  std::string head = "glTF";
  append_binary(head, std::array{2U, static_cast<uint32_t>(total), static_cast<uint32_t>(text.size())});
  append_binary(head.append("JSON").append(text), static_cast<uint32_t>(size_));
  out.write(head.append("BIN\0", 4));
  for (const std::string_view piece : pieces_) out.write(piece);
}

}  // namespace meshgauge
