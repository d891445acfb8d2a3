#include "io/compression.h"

#include <bzlib.h>
#include <fmt/format.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <lzma.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <new>

#include "core/limits.h"

namespace meshgauge {
namespace {

Error damaged(std::string_view name, std::string_view why) {
  return {ErrorCode::kCorrupt, fmt::format("the {} data is damaged: {}", name, why)};
}

Error truncated(std::string_view name) {
  return {ErrorCode::kTruncated, fmt::format("the {} data is truncated", name)};
}

// The libraries share these four names.
template <class State>
void attach(State& state, std::string_view input, std::span<char> output) {
  state.next_in = reinterpret_cast<decltype(state.next_in)>(const_cast<char*>(input.data()));
  state.avail_in = input.size();
  state.next_out = reinterpret_cast<decltype(state.next_out)>(output.data());
  state.avail_out = output.size();
}

template <class State>
void advance(const State& state, std::string_view& input, std::span<char>& output) {
  input.remove_prefix(input.size() - state.avail_in);
  output = output.last(state.avail_out);
}

// A codec takes what it can of `input`, fills what it can of `output`, and advances both. It returns whether
// it has come to the end of a frame.
class Inflate {
 public:
  explicit Inflate(Compression wrapper) : wrapper_(wrapper) {}

  const char* name() const { return wrapper_ == Compression::kGzip ? "gzip" : "compressed"; }

  void start_frame(Stream& packed) {
    isal_inflate_init(&state_);
    if (wrapper_ == Compression::kZlib) state_.crc_flag = ISAL_ZLIB;
    if (wrapper_ == Compression::kGzip) read_gzip_header(packed);
  }

  bool decode(std::string_view& input, std::span<char>& output) {
    attach(state_, input, output);
    const int status = isal_inflate(&state_);
    if (status == ISAL_INCORRECT_CHECKSUM) throw damaged(name(), "its checksum is wrong");
    if (status != ISAL_DECOMP_OK) throw damaged(name(), "it is no valid stream");
    advance(state_, input, output);
    return state_.block_state == ISAL_BLOCK_FINISH;
  }

 private:
  // Left to itself, the library copies the file's name through a pointer that it never set.
  void read_gzip_header(Stream& packed) {
    state_.crc_flag = ISAL_GZIP;
    isal_gzip_header header{};
    // It must come in one piece. Its extra field alone may have 64 KiB.
    const std::string_view start = packed.peek(size_t{96} << 10);
    attach(state_, start, {});
    const int status = isal_read_gzip_header(&state_, &header);
    if (status == ISAL_END_INPUT) throw truncated(name());
    if (status != ISAL_DECOMP_OK) throw damaged(name(), "its header is invalid");
    packed.consume(start.size() - state_.avail_in);
  }

  Compression wrapper_;
  inflate_state state_{};
};

class Zstd {
 public:
  explicit Zstd(Compression /*kind*/) {
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, 31);  // For zstd --long.
  }

  static const char* name() { return "zstd"; }
  static void start_frame(Stream& /*packed*/) {}

  bool decode(std::string_view& input, std::span<char>& output) {
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{output.data(), output.size(), 0};
    const size_t status = ZSTD_decompressStream(context_.get(), &out, &in);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (ZSTD_isError(status) != 0) throw damaged(name(), ZSTD_getErrorName(status));
    input.remove_prefix(in.pos);
    output = output.subspan(out.pos);
    return status == 0;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

class Xz {
 public:
  explicit Xz(Compression /*kind*/) {}

  static const char* name() { return "xz"; }

  void start_frame(Stream& /*packed*/) {
    if (lzma_stream_decoder(&state_, UINT64_MAX, 0) != LZMA_OK) throw std::bad_alloc();
  }

  bool decode(std::string_view& input, std::span<char>& output) {
    attach(state_, input, output);
    const lzma_ret status = lzma_code(&state_, LZMA_RUN);
    if (status == LZMA_MEM_ERROR) throw std::bad_alloc();
    if (status != LZMA_OK && status != LZMA_STREAM_END) throw damaged(name(), "it is no valid stream");
    advance(state_, input, output);
    return status == LZMA_STREAM_END;
  }

 private:
  lzma_stream state_{};
  std::unique_ptr<lzma_stream, decltype(&lzma_end)> ends_state_{&state_, lzma_end};
};

class Bzip2 {
 public:
  explicit Bzip2(Compression /*kind*/) {}

  static const char* name() { return "bzip2"; }

  void start_frame(Stream& /*packed*/) {
    ends_state_.reset();
    if (BZ2_bzDecompressInit(&state_, 0, 0) != BZ_OK) throw std::bad_alloc();
    ends_state_.reset(&state_);
  }

  bool decode(std::string_view& input, std::span<char>& output) {
    attach(state_, input, output);
    const int status = BZ2_bzDecompress(&state_);
    if (status == BZ_MEM_ERROR) throw std::bad_alloc();
    if (status != BZ_OK && status != BZ_STREAM_END) throw damaged(name(), "it is no valid stream");
    advance(state_, input, output);
    return status == BZ_STREAM_END;
  }

 private:
  bz_stream state_{};
  std::unique_ptr<bz_stream, decltype(&BZ2_bzDecompressEnd)> ends_state_{nullptr, BZ2_bzDecompressEnd};
};

template <class Codec>
class Decoder final : public Stream {
 public:
  Decoder(Compression kind, std::shared_ptr<Stream> packed)
      : kind_(kind), packed_(std::move(packed)), codec_(kind) {
    codec_.start_frame(*packed_);
  }

  Warnings warnings() const override {
    Warnings all = packed_->warnings();
    if (junk_bytes_ > 0) {
      all.add({"trailing_bytes",
               fmt::format("{} bytes after the {} data were ignored", junk_bytes_, codec_.name())});
    }
    return all;
  }

 private:
  // Some libraries count in 32 bits.
  static constexpr size_t kMostAtOnce = size_t{4} << 20;

  size_t produce(std::span<char> into) override {
    into = into.first(std::min(into.size(), kMostAtOnce));
    std::span<char> room = into;
    while (room.size() == into.size()) {
      if (is_between_frames_ && !start_another_frame()) return 0;
      std::string_view input = packed_->peek(1);
      const size_t offered = input.size();
      is_between_frames_ = codec_.decode(input, room);
      packed_->consume(offered - input.size());
      if (!is_between_frames_ && input.size() == offered && room.size() == into.size()) {
        throw truncated(codec_.name());
      }
    }
    produced_ += into.size() - room.size();
    if (produced_ > limits::kStreamBytes) {
      check_expansion(packed_->position(), produced_, "the compressed data");
    }
    return into.size() - room.size();
  }

  bool start_another_frame() {
    if (kind_ == Compression::kDeflate || kind_ == Compression::kZlib) return false;
    // Tape and block tools pad with zeros, and gzip itself allows that.
    for (std::string_view next; (next = packed_->peek(1)).starts_with('\0');) {
      packed_->consume(std::min(next.find_first_not_of('\0'), next.size()));
    }
    const std::string_view next = packed_->peek(kCompressionMarkBytes);
    // Only gzip's own tool passes over what is no frame.
    if (kind_ == Compression::kGzip && compression_of(next) != kind_) {
      for (size_t count = 0; (count = packed_->peek(1).size()) > 0; packed_->consume(count)) {
        junk_bytes_ += count;
      }
      return false;
    }
    if (!next.empty()) codec_.start_frame(*packed_);
    return !packed_->peek(1).empty();
  }

  Compression kind_;
  std::shared_ptr<Stream> packed_;
  Codec codec_;
  bool is_between_frames_ = false;
  uint64_t produced_ = 0;
  uint64_t junk_bytes_ = 0;
};

}  // namespace

std::optional<Compression> compression_of(std::string_view head) {
  if (head.starts_with("\x1F\x8B")) return Compression::kGzip;
  // pzstd starts with a skippable frame.
  const bool skippable = head.size() >= 4 && (head[0] & 0xF0) == 0x50 && head.substr(1, 3) == "\x2A\x4D\x18";
  if (head.starts_with("\x28\xB5\x2F\xFD") || skippable) return Compression::kZstd;
  if (head.starts_with("\xFD\x37zXZ")) return Compression::kXz;
  if (head.starts_with("BZh")) return Compression::kBzip2;
  return std::nullopt;
}

std::shared_ptr<Stream> decompressing(Compression compression, std::shared_ptr<Stream> packed) {
  switch (compression) {
    case Compression::kZstd:
      return std::make_shared<Decoder<Zstd>>(compression, std::move(packed));
    case Compression::kXz:
      return std::make_shared<Decoder<Xz>>(compression, std::move(packed));
    case Compression::kBzip2:
      return std::make_shared<Decoder<Bzip2>>(compression, std::move(packed));
    default:
      return std::make_shared<Decoder<Inflate>>(compression, std::move(packed));
  }
}

std::shared_ptr<Stream> decompressing(std::shared_ptr<Stream> stream) {
  const std::optional<Compression> compression = compression_of(stream->peek(kCompressionMarkBytes));
  return compression ? decompressing(*compression, std::move(stream)) : stream;
}

void check_expansion(uint64_t packed_bytes, uint64_t bytes, std::string_view what) {
  if (bytes <= limits::kFreeExpansionBytes || bytes / limits::kExpansion <= packed_bytes) return;
  throw Error(ErrorCode::kLimit,
              fmt::format("{} expands from {} bytes to {}, which is over the limit of {} times", what,
                          packed_bytes, bytes, limits::kExpansion));
}

uint32_t extend_crc(uint32_t crc, std::span<const char> bytes) {
  return crc32_gzip_refl(crc, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

}  // namespace meshgauge
