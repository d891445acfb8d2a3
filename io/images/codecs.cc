#include "io/images/codecs.h"

#include <png.h>
#include <turbojpeg.h>

#include <tuple>

#include "core/error.h"
#include "io/text.h"

namespace meshgauge {
namespace {

using namespace std::string_view_literals;

// Bytes beyond the end count as 0.
uint32_t little_endian_at(std::string_view bytes, size_t offset, size_t size) {
  uint32_t value = 0;
  bytes.substr(lesser(offset, bytes.size())).copy(reinterpret_cast<char*>(&value), size);
  return value;
}

uint32_t big_endian_at(std::string_view bytes, size_t offset) {
  return __builtin_bswap32(little_endian_at(bytes, offset, 4));
}

void decode_png(const Image& image, std::span<Texel> texels) {
  png_image png{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_memory(&png, image.bytes.data(), image.bytes.size()) == 0)
    throw Error(ErrorCode::kCorrupt, png.message);
  MG_ASSERT(uint64_t{png.width} * png.height == texels.size());
  png.format = PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  if (png_image_finish_read(&png, nullptr, texels.data(), 0, nullptr) == 0)
    throw Error(ErrorCode::kCorrupt, png.message);
}

class JpegDecoder {
 public:
  explicit JpegDecoder(std::string_view bytes)
      : bytes_(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()) {
    if (!handle_) throw std::bad_alloc();
    // A progressive image can ask for any number of passes over its pixels.
    tj3Set(handle_.get(), TJPARAM_SCANLIMIT, 100);
    tj3DecompressHeader(handle_.get(), bytes_.data(), bytes_.size());
  }

  uint32_t side(TJPARAM which) const { return greater(tj3Get(handle_.get(), which), 0); }

  void decode(std::span<Texel> texels) const {
    auto* into = reinterpret_cast<unsigned char*>(texels.data());
    if (tj3Decompress8(handle_.get(), bytes_.data(), bytes_.size(), into, 0, TJPF_RGBA) != 0)
      throw Error(ErrorCode::kCorrupt, tj3GetErrorStr(handle_.get()));
  }

 private:
  std::span<const unsigned char> bytes_;
  std::unique_ptr<void, void (*)(tjhandle)> handle_{tj3Init(TJINIT_DECOMPRESS), tj3Destroy};
};

void decode_jpeg(const Image& image, std::span<Texel> texels) { JpegDecoder(image.bytes).decode(texels); }

struct ImageHeader {
  std::string_view format;
  uint32_t width = 0;
  uint32_t height = 0;
};

ImageHeader header_of_webp(std::string_view bytes) {
  const auto bits = [&](size_t offset, int shift, int count) {
    return little_endian_at(bytes, offset, 4) >> shift & ((1U << count) - 1);
  };
  if (bytes.substr(12).starts_with("VP8X")) return {"webp", bits(24, 0, 24) + 1, bits(27, 0, 24) + 1};
  if (bytes.substr(12).starts_with("VP8L")) return {"webp", bits(21, 0, 14) + 1, bits(21, 14, 14) + 1};
  return {"webp", bits(26, 0, 14), bits(28, 0, 14)};
}

ImageHeader header_of(std::string_view bytes, std::string_view name) {
  const auto word = [&](size_t offset) { return little_endian_at(bytes, offset, 4); };
  const auto half = [&](size_t offset) { return little_endian_at(bytes, offset, 2); };
  if (bytes.size() < 24) return {};
  if (bytes.starts_with("\x89PNG\r\n\x1a\n\0\0\0\rIHDR"sv))
    return {"png", big_endian_at(bytes, 16), big_endian_at(bytes, 20)};
  if (bytes.starts_with("\xff\xd8\xff")) {
    const JpegDecoder jpeg(bytes);
    return {"jpg", jpeg.side(TJPARAM_JPEGWIDTH), jpeg.side(TJPARAM_JPEGHEIGHT)};
  }
  if (bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP") return header_of_webp(bytes);
  if (bytes.starts_with("\xabKTX 20\xbb")) return {"ktx2", word(20), word(24)};
  if (bytes.starts_with("DDS |")) return {"dds", word(16), word(12)};
  if (bytes.starts_with("GIF8")) return {"gif", half(6), half(8)};
  if (bytes.starts_with("II*\0"sv) || bytes.starts_with("MM\0*"sv)) return {"tif"};
  // Its height is negative if its rows run down.
  if (bytes.starts_with("BM") && word(6) == 0) return {"bmp", word(18), lesser(word(22), 0 - word(22))};
  if (const size_t box = bytes.find("ispe");
      bytes.substr(4, 8) == "ftypavif" && box != std::string_view::npos)
    return {"avif", big_endian_at(bytes, box + 8), big_endian_at(bytes, box + 12)};
  // It has no signature.
  if (lower_case(name).ends_with(".tga") && half(1) % 256 <= 1 && (half(2) & 0xF4) == 0)
    return {"tga", half(12), half(14)};
  return {};
}

}  // namespace

void recognise_image(std::string_view bytes, Image& image) {
  const auto [format, width, height] = header_of(bytes, image.name);
  std::tie(image.format, image.width, image.height) = std::tie(format, width, height);
  if (format == "png") image.decode = decode_png;
  if (format == "jpg") image.decode = decode_jpeg;
}

}  // namespace meshgauge
