// The zip container, as archives and 3MF use it.
#pragma once

#include <string>
#include <vector>

#include "io/bytes/stream.h"

namespace meshgauge {

struct ZipEntry {
  std::string name;         // In UTF-8.
  std::string stored_name;  // Only if it differs.
  uint64_t header_offset = 0;
  uint64_t packed_bytes = 0;
  uint64_t bytes = 0;
  uint32_t crc = 0;
  uint16_t method = 0;
  bool is_encrypted = false;
  bool has_wide_size = false;  // Without Zip64, `bytes` may be short by a multiple of 4 GiB.
  bool is_link = false;        // Its content is the path that it leads to.
};

bool starts_like_zip(std::string_view head);

// From the directory at the file's end, which has the sizes even where a streaming writer put them after the
// data.
std::vector<ZipEntry> read_zip_directory(const Source& zip);

// Its length and checksum are verified when it ends.
std::shared_ptr<Stream> open_zip_entry(const Source& zip, const ZipEntry& entry);

}  // namespace meshgauge
