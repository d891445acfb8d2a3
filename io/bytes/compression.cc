#include "io/bytes/compression.h"

#include <bzlib.h>
#include <fmt/format.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <lzma.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>
#include <vector>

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
// it has come to the end of a frame. Its mark() is what another frame would start with, if one may follow.
class Inflate {
 public:
  explicit Inflate(Compression wrapper) : wrapper_(wrapper) {}

  std::optional<Compression> mark() const {
    return wrapper_ == Compression::kGzip ? std::optional(wrapper_) : std::nullopt;
  }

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
  Zstd() {
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, 31);  // For zstd --long.
  }

  static std::optional<Compression> mark() { return Compression::kZstd; }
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

class Liblzma {
 public:
  const char* name() const { return name_; }

  bool decode(std::string_view& input, std::span<char>& output) {
    attach(state_, input, output);
    const lzma_ret status = lzma_code(&state_, LZMA_RUN);
    check(status);
    advance(state_, input, output);
    return status == LZMA_STREAM_END;
  }

 protected:
  explicit Liblzma(const char* name) : name_(name) {}

  lzma_stream* state() { return &state_; }

  void check(lzma_ret status) const {
    if (status == LZMA_MEM_ERROR) throw std::bad_alloc();
    if (status != LZMA_OK && status != LZMA_STREAM_END) throw damaged(name_, "it is no valid stream");
  }

 private:
  const char* name_;
  lzma_stream state_{};
  std::unique_ptr<lzma_stream, decltype(&lzma_end)> ends_state_{&state_, lzma_end};
};

class Xz : public Liblzma {
 public:
  Xz() : Liblzma("xz") {}

  static std::optional<Compression> mark() { return Compression::kXz; }
  void start_frame(Stream& /*packed*/) { check(lzma_stream_decoder(state(), UINT64_MAX, 0)); }
};

class ZipLzma : public Liblzma {
 public:
  explicit ZipLzma(uint64_t bytes) : Liblzma("LZMA"), bytes_(bytes) {}

  static std::optional<Compression> mark() { return std::nullopt; }

  // Two bytes of version and two of length come before the properties.
  void start_frame(Stream& packed) {
    constexpr size_t kOffset = 4;
    constexpr size_t kPropertyBytes = 5;
    const std::string_view header = packed.peek(kOffset + kPropertyBytes);
    if (header.size() < kOffset + kPropertyBytes) throw truncated(name());
    std::array<lzma_filter, 2> filters{{{LZMA_FILTER_LZMA1EXT, nullptr}, {LZMA_VLI_UNKNOWN, nullptr}}};
    check(lzma_properties_decode(filters.data(), nullptr, reinterpret_cast<const uint8_t*>(&header[kOffset]),
                                 kPropertyBytes));
    const std::unique_ptr<lzma_options_lzma, decltype(&std::free)> options(
        static_cast<lzma_options_lzma*>(filters[0].options), std::free);
    // A small member needn't allocate the whole dictionary.
    options->dict_size = std::min<uint64_t>(options->dict_size, bytes_ + LZMA_DICT_SIZE_MIN);
    options->ext_flags = LZMA_LZMA1EXT_ALLOW_EOPM;
    lzma_set_ext_size(*options, bytes_);
    check(lzma_raw_decoder(state(), filters.data()));
    packed.consume(kOffset + kPropertyBytes);
  }

 private:
  uint64_t bytes_;
};

class Bzip2 {
 public:
  static std::optional<Compression> mark() { return Compression::kBzip2; }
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
  template <class... Settings>
  Decoder(std::shared_ptr<Stream> packed, ExpansionLimit limit, Settings... settings)
      : packed_(std::move(packed)), limit_(std::move(limit)), codec_(settings...) {
    codec_.start_frame(*packed_);
  }

  void foresee(uint64_t bytes) override { limit_.check(*packed_, bytes); }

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
  static constexpr size_t kMaxAtOnce = size_t{4} << 20;

  size_t produce(std::span<char> into) override {
    into = into.first(std::min(into.size(), kMaxAtOnce));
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
    limit_.follow(*packed_, produced_);
    return into.size() - room.size();
  }

  bool start_another_frame() {
    if (!codec_.mark()) return false;
    // Tape and block tools pad with zeros, and gzip itself allows that.
    for (std::string_view next; (next = packed_->peek(1)).starts_with('\0');) {
      packed_->consume(std::min(next.find_first_not_of('\0'), next.size()));
    }
    const std::string_view next = packed_->peek(kCompressionMarkBytes);
    // Only gzip's own tool passes over what is no frame.
    if (codec_.mark() == Compression::kGzip && compression_of(next) != Compression::kGzip) {
      for (size_t count = 0; (count = packed_->peek(1).size()) > 0; packed_->consume(count)) {
        junk_bytes_ += count;
      }
      return false;
    }
    if (!next.empty()) codec_.start_frame(*packed_);
    return !packed_->peek(1).empty();
  }

  std::shared_ptr<Stream> packed_;
  ExpansionLimit limit_;
  Codec codec_;
  bool is_between_frames_ = false;
  uint64_t produced_ = 0;
  uint64_t junk_bytes_ = 0;
};

std::shared_ptr<Stream> decoder_for(Compression compression, std::shared_ptr<Stream> packed,
                                    ExpansionLimit limit) {
  switch (compression) {
    case Compression::kZstd:
      return std::make_shared<Decoder<Zstd>>(std::move(packed), std::move(limit));
    case Compression::kXz:
      return std::make_shared<Decoder<Xz>>(std::move(packed), std::move(limit));
    case Compression::kBzip2:
      return std::make_shared<Decoder<Bzip2>>(std::move(packed), std::move(limit));
    default:
      return std::make_shared<Decoder<Inflate>>(std::move(packed), std::move(limit), compression);
  }
}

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
  return decoder_for(compression, std::move(packed), {});
}

std::shared_ptr<Stream> decompressing(std::shared_ptr<Stream> stream) {
  const std::optional<Compression> compression = compression_of(stream->peek(kCompressionMarkBytes));
  return compression ? decompressing(*compression, std::move(stream)) : stream;
}

std::shared_ptr<Stream> decompressing_file(Compression compression, const Source& packed,
                                           uint64_t stored_bytes) {
  const auto rehearse = [=] {
    Source uncounted = packed;
    uncounted.count_reads_into(nullptr);
    const auto content = decoder_for(compression, stream_of(uncounted), ExpansionLimit(stored_bytes));
    std::vector<char> scratch(size_t{256} << 10);
    while (content->read(scratch) > 0) {
    }
  };
  return decoder_for(compression, stream_of(packed), ExpansionLimit(stored_bytes, rehearse));
}

std::shared_ptr<Stream> decompressing_zip_lzma(std::shared_ptr<Stream> packed, uint64_t bytes) {
  return std::make_shared<Decoder<ZipLzma>>(std::move(packed), ExpansionLimit(), bytes);
}

uint32_t extend_crc(uint32_t crc, std::span<const char> bytes) {
  return crc32_gzip_refl(crc, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

}  // namespace meshgauge
