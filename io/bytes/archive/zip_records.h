// What a zip has around its members' bytes. They have no dates, so the same content gives the same file.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace meshgauge {

// Methods of compression.
inline constexpr uint16_t kStored = 0;
inline constexpr uint16_t kDeflated = 8;

struct ZipRecord {
  std::string name;
  bool is_deflated = false;
  std::uint64_t offset = 0;  // Of its header.
  std::uint64_t bytes = 0;
  std::uint64_t packed_bytes = 0;
  std::uint32_t crc = 0;

  void add_to_crc(std::string_view content);

  // Its length doesn't depend on the CRC.
  std::string header() const;
};

// All that follows the last member, at `offset`. It is Zip64 only where it must be.
std::string zip_ending(std::span<const ZipRecord> members, std::uint64_t offset);

}  // namespace meshgauge
