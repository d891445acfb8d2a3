#include "io/compression.h"

#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <memory>
#include <new>

#include "core/error.h"

namespace meshgauge {
namespace {

constexpr std::size_t kStep = std::size_t{1} << 18;

// A decoder takes what it can of `input`, fills what it can of `output`, and advances both.
// It returns whether it stands at the end of a frame; another may follow.
class Gzip {
 public:
  static constexpr const char* kName = "gzip";

  Gzip() {
    if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  }
  Gzip(const Gzip&) = delete;
  Gzip& operator=(const Gzip&) = delete;
  ~Gzip() { inflateEnd(&stream_); }

  bool decode(std::string_view& input, std::span<char>& output) {
    if (junk_bytes_ > 0) {
      junk_bytes_ += std::exchange(input, {}).size();
      return true;
    }
    if (between_members_) {
      // Tape and block tools pad with zeros, and gzip itself allows that.
      input.remove_prefix(std::min(input.find_first_not_of('\0'), input.size()));
      if (input.empty()) return true;
      inflateReset(&stream_);
      is_first_member_ = false;
    }
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
    stream_.avail_in = static_cast<uInt>(input.size());
    stream_.next_out = reinterpret_cast<Bytef*>(output.data());
    stream_.avail_out = static_cast<uInt>(output.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    input.remove_prefix(input.size() - stream_.avail_in);
    // As for gzip itself, what doesn't start with a member's two magic bytes is no member.
    const bool lacks_magic = !is_first_member_ && stream_.total_in <= 2;
    if (lacks_magic && status == Z_DATA_ERROR) {
      junk_bytes_ = stream_.total_in + std::exchange(input, {}).size();
      return true;
    }
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      throw Error(ErrorCode::kCorrupt, std::string("the gzip data is damaged: ") +
                                           (stream_.msg != nullptr ? stream_.msg : "no valid stream"));
    }
    output = output.last(stream_.avail_out);
    between_members_ = status == Z_STREAM_END;
    return between_members_ || has_lone_byte();
  }

  std::uint64_t junk_bytes() const { return junk_bytes_ + (has_lone_byte() ? 1 : 0); }

 private:
  bool has_lone_byte() const { return !is_first_member_ && stream_.total_in == 1; }

  z_stream stream_{};
  bool between_members_ = false;
  bool is_first_member_ = true;
  std::uint64_t junk_bytes_ = 0;
};

class Zstd {
 public:
  static constexpr const char* kName = "zstd";

  Zstd() {
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, 31);  // For zstd --long.
  }

  bool decode(std::string_view& input, std::span<char>& output) {
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{output.data(), output.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context_.get(), &out, &in);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (ZSTD_isError(status) != 0) {
      throw Error(ErrorCode::kCorrupt, std::string("the zstd data is damaged: ") + ZSTD_getErrorName(status));
    }
    input.remove_prefix(in.pos);
    output = output.subspan(out.pos);
    return status == 0;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

template <class Decoder>
Source decode_all(const Source& source, Decoder& decoder) {
  HostBuffer<char> content;
  bool complete = false;
  for (std::uint64_t offset = 0; offset < source.size(); offset += kStep) {
    const std::string piece = source.peek(offset, kStep);
    std::string_view input = piece;
    std::span<char> room;
    while (!input.empty() || (room.empty() && !complete)) {
      content.resize(content.size() + kStep);
      room = std::span(content).last(kStep);
      complete = decoder.decode(input, room);
      content.resize(content.size() - room.size());
      check_stream_size(content.size());
    }
  }
  if (!complete) {
    throw Error(ErrorCode::kTruncated, std::string("the ") + Decoder::kName + " data is truncated");
  }
  return Source(std::move(content));
}

}  // namespace

std::optional<Source> decompressed(const Source& source, std::string_view head, Warnings& warnings) {
  if (head.starts_with("\x1F\x8B")) {
    Gzip gzip;
    Source content = decode_all(source, gzip);
    if (gzip.junk_bytes() > 0) {
      warnings.add(
          {"trailing_bytes", fmt::format("{} bytes after the gzip data were ignored", gzip.junk_bytes())});
    }
    return content;
  }
  // pzstd starts with a skippable frame.
  const bool skippable = head.size() >= 4 && (head[0] & 0xF0) == 0x50 && head.substr(1, 3) == "\x2A\x4D\x18";
  if (head.starts_with("\x28\xB5\x2F\xFD") || skippable) {
    Zstd zstd;
    return decode_all(source, zstd);
  }
  return std::nullopt;
}

}  // namespace meshgauge
