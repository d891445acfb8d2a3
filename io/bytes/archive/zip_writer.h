// The zip container of a 3MF.
#pragma once

#include "io/bytes/archive/zip_records.h"
#include "io/bytes/piece_writer.h"

namespace meshgauge {

class ZipWriter {
 public:
  explicit ZipWriter(PieceWriter& out) : out_(out) {}

  // `fill` writes the member's content, which may be up to 4 GiB long.
  void add(std::string_view name, const std::function<void(PieceWriter& member)>& fill);

  void finish();

 private:
  PieceWriter& out_;
  std::vector<ZipRecord> members_;
  std::uint64_t offset_ = 0;
};

}  // namespace meshgauge
