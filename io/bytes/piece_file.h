#pragma once

#include "io/bytes/output_file.h"
#include "io/bytes/piece_writer.h"

namespace meshgauge {

// A file that is written by formatting pieces on all cores.
class PieceFile : public PieceWriter {
 public:
  PieceFile(const std::string& path, unsigned threads)
      : PieceWriter([this](std::string_view bytes) { file.write(bytes); }, threads), file(path) {}

  OutputFile file;
};

}  // namespace meshgauge
