// The JSON and the binary chunk of a GLB that is being written.
#pragma once

#include "io/bytes/piece_writer.h"
#include "io/json_library.h"
#include "mesh/texture.h"

namespace meshgauge {

class GlbBuilder {
 public:
  nlohmann::json root;

  // The bytes must last until write(). Returns where they start in the chunk.
  uint64_t add_bytes(std::string_view bytes);

  // Returns its number.
  size_t add_view(std::string_view bytes);

  // What the list of images says of one that is embedded.
  nlohmann::json embed(const Image& image);

  void use_extension(const char* name);

  void write(PieceWriter& out);

 private:
  std::vector<std::string_view> pieces_;
  uint64_t size_ = 0;
};

}  // namespace meshgauge
