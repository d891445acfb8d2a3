// The zip container of a 3MF. Its members have no dates, so the same content gives the same bytes.
#pragma once

#include "io/write/piece_writer.h"

namespace meshgauge {

class ZipWriter {
 public:
  explicit ZipWriter(PieceWriter& out) : out_(out) {}

  // `fill` writes the member's content, which may be up to 4 GiB long.
  void add(std::string_view name, const std::function<void(PieceWriter& member)>& fill);

  void finish();

 private:
  PieceWriter& out_;
  std::string directory_;
  std::uint16_t members_ = 0;
  std::uint64_t offset_ = 0;
};

}  // namespace meshgauge
