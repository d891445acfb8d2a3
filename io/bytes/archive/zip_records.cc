#include "io/bytes/archive/zip_records.h"

#include <isa-l/crc.h>

#include <algorithm>
#include <array>
#include <vector>

#include "io/bytes/piece_writer.h"

namespace meshgauge {
namespace {

constexpr uint16_t kVersionWithDeflate = 20;
constexpr uint16_t kVersionWithZip64 = 45;
constexpr uint32_t kSeeZip64 = UINT32_MAX;

uint32_t narrow(uint64_t value) { return static_cast<uint32_t>(std::min<uint64_t>(value, kSeeZip64)); }
bool is_large(const ZipRecord& member) { return std::max(member.bytes, member.packed_bytes) >= kSeeZip64; }
uint16_t version_for(const ZipRecord& member) {
  return is_large(member) || member.offset >= kSeeZip64 ? kVersionWithZip64 : kVersionWithDeflate;
}

std::string zip64_field(const ZipRecord& member, bool with_offset) {
  std::string values;
  if (is_large(member)) append_binary(values, std::array{member.bytes, member.packed_bytes});
  if (with_offset && member.offset >= kSeeZip64) append_binary(values, member.offset);
  std::string field;
  if (!values.empty())
    append_binary(field, std::to_array<uint16_t>({1, static_cast<uint16_t>(values.size())}));
  return field + values;
}

// What a member's own header and its entry in the directory have in common.
std::string description_of(const ZipRecord& member, std::string_view extra) {
  constexpr uint16_t kFirstDay = 0x21;  // 1 January 1980.
  const auto size = [&](uint64_t count) { return is_large(member) ? kSeeZip64 : narrow(count); };
  std::string bytes;
  append_binary(bytes, std::to_array<uint16_t>(
                           {version_for(member), 0, member.is_deflated ? kDeflated : kStored, 0, kFirstDay}));
  append_binary(bytes, std::array{member.crc, size(member.packed_bytes), size(member.bytes)});
  append_binary(bytes,
                std::array{static_cast<uint16_t>(member.name.size()), static_cast<uint16_t>(extra.size())});
  return bytes;
}

std::string zip64_ending(uint64_t members, uint64_t directory_bytes, uint64_t offset) {
  constexpr uint64_t kBytesAfterLength = 44;
  std::string bytes = "PK\6\6";
  append_binary(bytes, kBytesAfterLength);
  append_binary(bytes, std::to_array<uint16_t>({kVersionWithZip64, kVersionWithZip64, 0, 0, 0, 0}));
  append_binary(bytes, std::array{members, members, directory_bytes, offset});
  append_binary(bytes += "PK\6\7", uint32_t{0});
  append_binary(bytes, offset + directory_bytes);
  append_binary(bytes, uint32_t{1});
  return bytes;
}

}  // namespace

void ZipRecord::add_to_crc(std::string_view content) {
  crc = crc32_gzip_refl(crc, reinterpret_cast<const uint8_t*>(content.data()), content.size());
}

std::string ZipRecord::header() const {
  const std::string extra = zip64_field(*this, false);
  return "PK\3\4" + description_of(*this, extra) + name + extra;
}

std::string zip_ending(std::span<const ZipRecord> members, uint64_t offset) {
  constexpr size_t kCommentDiskAndAttributeBytes = 10;
  std::string directory;
  for (const ZipRecord& member : members) {
    const std::string extra = zip64_field(member, true);
    append_binary(directory += "PK\1\2", version_for(member));
    directory.append(description_of(member, extra)).append(kCommentDiskAndAttributeBytes, '\0');
    append_binary(directory, narrow(member.offset));
    directory += member.name + extra;
  }
  std::string end = offset >= kSeeZip64 ? zip64_ending(members.size(), directory.size(), offset) : "";
  const auto count = static_cast<uint16_t>(members.size());
  append_binary(end += "PK\5\6", std::to_array<uint16_t>({0, 0, count, count}));
  append_binary(end, std::array{narrow(directory.size()), narrow(offset)});
  append_binary(end, uint16_t{0});
  return directory + end;
}

}  // namespace meshgauge
