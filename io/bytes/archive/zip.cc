#include "io/bytes/archive/zip.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "core/limits.h"
#include "io/bytes/archive/zip_names.h"
#include "io/bytes/archive/zip_records.h"
#include "io/bytes/compression.h"
#include "io/text.h"

namespace meshgauge {
namespace {

constexpr size_t kLocalHeaderBytes = 30;
constexpr size_t kEntryBytes = 46;
constexpr size_t kEndBytes = 22;
constexpr size_t kZip64LocatorBytes = 20;
constexpr size_t kZip64EndBytes = 56;

// macOS's Archive Utility writes no Zip64 records. It lets offsets and sizes wrap around at this instead.
constexpr uint64_t kWrap = uint64_t{1} << 32;

Error damaged(const std::string& why) { return {ErrorCode::kCorrupt, "the zip archive is damaged: " + why}; }

template <class T>
T field(std::string_view record, size_t offset) {
  if (offset + sizeof(T) > record.size()) throw damaged("a record of its directory is cut short");
  T value = 0;
  std::memcpy(&value, &record[offset], sizeof value);
  return value;
}

struct DirectoryPlace {
  uint64_t offset;
  uint64_t bytes;
  bool has_wrapped = false;
};

DirectoryPlace find_directory(const Source& zip) {
  // Only a comment follows the end record.
  const uint64_t tail_offset =
      zip.size() - std::min<uint64_t>(zip.size(), kZip64LocatorBytes + kEndBytes + UINT16_MAX);
  const std::string tail = zip.peek(tail_offset, SIZE_MAX);
  for (size_t at = tail.size(); at > 0 && (at = tail.rfind("PK\5\6", at - 1)) != std::string::npos;) {
    if (at + kEndBytes > tail.size()) continue;
    const std::string_view end = std::string_view(tail).substr(at);
    DirectoryPlace place{field<uint32_t>(end, 16), field<uint32_t>(end, 12)};
    uint64_t limit = tail_offset + at;
    uint32_t disk = field<uint16_t>(end, 4);
    if (at >= kZip64LocatorBytes && tail.substr(at - kZip64LocatorBytes, 4) == "PK\6\7") {
      limit = field<uint64_t>(tail, at - kZip64LocatorBytes + 8);
      const std::string wide = zip.peek(limit, kZip64EndBytes);
      if (!wide.starts_with("PK\6\6")) continue;
      place = {field<uint64_t>(wide, 48), field<uint64_t>(wide, 40)};
      disk = field<uint32_t>(wide, 16);
    } else if (limit >= kWrap + place.bytes && (limit - place.bytes) % kWrap == place.offset) {
      place = {limit - place.bytes, place.bytes, true};
    }
    // The mark may also stand in the comment, or end an archive that this one stores.
    if (place.offset > limit || place.bytes > limit - place.offset) continue;
    if (disk != 0) {
      throw Error(ErrorCode::kUnsupported, "the zip archive is split into several files; join them first");
    }
    if (place.bytes == 0 ? limit == place.offset : zip.peek(place.offset, 4) == "PK\1\2") return place;
  }
  throw Error(ErrorCode::kTruncated, "the zip archive is truncated: the directory at its end is missing");
}

// Its body, which is empty if there is none.
std::string_view extra_field(std::string_view extra, uint16_t id) {
  while (extra.size() >= 4) {
    const std::string_view body = extra.substr(4, field<uint16_t>(extra, 2));
    if (field<uint16_t>(extra, 0) == id) return body;
    extra.remove_prefix(4 + body.size());
  }
  return {};
}

// A number that doesn't fit its 32 bits stands in an extra field.
void read_wide_numbers(std::string_view zip64, ZipEntry& entry) {
  if (zip64.empty()) return;
  entry.has_wide_size = true;
  size_t at = 0;
  for (uint64_t* number : {&entry.bytes, &entry.packed_bytes, &entry.header_offset}) {
    if (*number == UINT32_MAX) *number = field<uint64_t>(zip64, std::exchange(at, at + sizeof(uint64_t)));
  }
}

ZipEntry read_entry(Stream& directory) {
  std::string_view record = directory.peek(kEntryBytes);
  const size_t name_bytes = field<uint16_t>(record, 28);
  const size_t extra_bytes = field<uint16_t>(record, 30);
  const size_t size = kEntryBytes + name_bytes + extra_bytes + field<uint16_t>(record, 32);
  record = directory.peek(size);
  if (!record.starts_with("PK\1\2") || record.size() < size) {
    throw damaged("its directory holds what is no entry");
  }
  constexpr uint8_t kMadeOnUnix = 3;
  constexpr uint16_t kZip64 = 1;
  constexpr uint16_t kUnicodePath = 0x7075;
  const std::string_view name = record.substr(kEntryBytes, name_bytes);
  const std::string_view extra = record.substr(kEntryBytes + name_bytes, extra_bytes);
  ZipEntry entry{.name = decoded_zip_name(name, extra_field(extra, kUnicodePath)),
                 .header_offset = field<uint32_t>(record, 42),
                 .packed_bytes = field<uint32_t>(record, 20),
                 .bytes = field<uint32_t>(record, 24),
                 .crc = field<uint32_t>(record, 16),
                 .method = field<uint16_t>(record, 10),
                 .is_encrypted = (field<uint16_t>(record, 8) & 1) != 0,
                 .is_link = field<uint8_t>(record, 5) == kMadeOnUnix && S_ISLNK(field<uint16_t>(record, 40))};
  if (entry.name != name) entry.stored_name = name;
  read_wide_numbers(extra_field(extra, kZip64), entry);
  directory.consume(size);
  return entry;
}

// The first place from `least` on that has the entry's local header, and its offset but for wrapping.
std::optional<uint64_t> find_header(const Source& zip, const ZipEntry& entry, uint64_t least) {
  const std::string& name = entry.stored_name.empty() ? entry.name : entry.stored_name;
  for (uint64_t offset = least + (entry.header_offset - least) % kWrap; offset < zip.size();
       offset += kWrap) {
    const std::string header = zip.peek(offset, kLocalHeaderBytes + name.size());
    if (header.starts_with("PK\3\4") && header.ends_with(name)) return offset;
  }
  return std::nullopt;
}

// `members` is all of the zip before its directory. They lie one after another, so a gap of 4 GiB after one
// is part of it.
void undo_wrapping(const Source& members, std::vector<ZipEntry>& entries) {
  std::vector<uint64_t> starts{members.size()};
  uint64_t least = 0;
  for (ZipEntry& entry : entries) {
    std::optional<uint64_t> offset = find_header(members, entry, least);
    if (!offset) offset = find_header(members, entry, 0);
    if (!offset) {
      throw damaged("it is over 4 GiB but lacks Zip64 records, and " + quote(entry.name) + " can't be found");
    }
    entry.header_offset = *offset;
    starts.push_back(*offset);
    least = *offset + entry.packed_bytes;
  }
  std::ranges::sort(starts);
  for (ZipEntry& entry : entries) {
    const uint64_t room = *std::ranges::upper_bound(starts, entry.header_offset) - entry.header_offset;
    if (room < kWrap + entry.packed_bytes) continue;
    entry.packed_bytes += (room - entry.packed_bytes) / kWrap * kWrap;
    if (entry.method == kStored) entry.bytes = entry.packed_bytes;
  }
}

// Whether so much Deflate data could hold 4 GiB more than the directory says, if it expands `ratio` times.
bool may_have_wrapped(const ZipEntry& entry, uint64_t ratio) {
  return entry.method == kDeflated && !entry.has_wide_size &&
         entry.packed_bytes >= (entry.bytes + kWrap) / ratio;
}

std::shared_ptr<Stream> content_of(const ZipEntry& entry, std::shared_ptr<Stream> packed) {
  if (entry.method == kStored || entry.packed_bytes == 0) return packed;
  switch (entry.method) {
    case kDeflated:
      return decompressing(Compression::kDeflate, std::move(packed));
    case 12:
      return decompressing(Compression::kBzip2, std::move(packed));
    case 14:
      return decompressing_zip_lzma(std::move(packed), entry.bytes);
    case 20:  // Its first number in the specification.
    case 93:
      return decompressing(Compression::kZstd, std::move(packed));
    case 95:
      return decompressing(Compression::kXz, std::move(packed));
    default:
      const char* name = entry.method == 9 ? " (Deflate64)" : "";
      throw Error(
          ErrorCode::kUnsupported,
          fmt::format("{} is compressed by zip's method {}{}, which is not read; unpack the archive first",
                      quote(entry.name), entry.method, entry.method == 98 ? " (PPMd)" : name));
  }
}

class VerifiedStream final : public Stream {
 public:
  VerifiedStream(std::shared_ptr<Stream> content, ZipEntry entry)
      : content_(std::move(content)), entry_(std::move(entry)) {}

 private:
  size_t produce(std::span<char> into) override {
    const size_t count = content_->read(into);
    crc_ = extend_crc(crc_, into.first(count));
    const bool has_ended = count < into.size();
    check_length(content_->position(), has_ended);
    if (has_ended && crc_ != entry_.crc) throw damaged("the checksum of " + quote(entry_.name) + " is wrong");
    return count;
  }

  void check_length(uint64_t bytes, bool has_ended) const {
    if (has_ended ? bytes == entry_.bytes : bytes <= entry_.bytes) return;
    if (may_have_wrapped(entry_, limits::kExpansion)) {
      check_expansion(entry_.packed_bytes, bytes, quote(entry_.name));
      if (!has_ended || bytes % kWrap == entry_.bytes) return;
    }
    constexpr uint64_t kMaxDeflateRatio = 1032;
    const bool may_lack_zip64 = !has_ended && may_have_wrapped(entry_, kMaxDeflateRatio);
    throw damaged(quote(entry_.name) + " doesn't have the length that the directory gives" +
                  (may_lack_zip64 ? "; it may be over 4 GiB, and lack a Zip64 record" : ""));
  }

  std::shared_ptr<Stream> content_;
  ZipEntry entry_;
  uint32_t crc_ = 0;
};

}  // namespace

bool starts_like_zip(std::string_view head) {
  return head.starts_with("PK\3\4") || head.starts_with("PK\5\6") || head.starts_with("PK\7\10");
}

std::vector<ZipEntry> read_zip_directory(const Source& zip) {
  const DirectoryPlace place = find_directory(zip);
  const std::shared_ptr<Stream> directory = stream_of(zip.part(place.offset, place.bytes));
  std::vector<ZipEntry> entries;
  while (!directory->peek(1).empty()) {
    entries.push_back(read_entry(*directory));
    check_limit(entries.size(), limits::kArchiveMembers, "members of an archive");
  }
  if (place.has_wrapped) undo_wrapping(zip.part(0, place.offset), entries);
  uint64_t room = place.offset;
  for (const ZipEntry& entry : entries) {
    // Members that share their data would make a small file expand without bound.
    if (entry.packed_bytes > room) throw damaged("its members claim more bytes than it holds");
    room -= entry.packed_bytes;
  }
  return entries;
}

std::shared_ptr<Stream> open_zip_entry(const Source& zip, const ZipEntry& entry) {
  if (entry.is_encrypted) throw Error(ErrorCode::kUnsupported, quote(entry.name) + " is encrypted");
  check_expansion(entry.packed_bytes, entry.bytes, quote(entry.name));
  const std::string header = zip.peek(entry.header_offset, kLocalHeaderBytes);
  if (header.size() < kLocalHeaderBytes || !header.starts_with("PK\3\4")) {
    throw damaged(quote(entry.name) + " is not where the directory says");
  }
  const uint64_t offset =
      entry.header_offset + kLocalHeaderBytes + field<uint16_t>(header, 26) + field<uint16_t>(header, 28);
  if (offset > zip.size() || entry.packed_bytes > zip.size() - offset) {
    throw damaged(quote(entry.name) + " is cut short");
  }
  return std::make_shared<VerifiedStream>(content_of(entry, stream_of(zip.part(offset, entry.packed_bytes))),
                                          entry);
}

}  // namespace meshgauge
