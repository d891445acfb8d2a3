#include "io/write/png.h"

#include <png.h>

#include "core/error.h"
#include "core/host_buffer.h"

namespace meshgauge {

std::string png_of(const void* pixels, uint32_t width, uint32_t height, uint32_t channels) {
  png_image image{
      .version = PNG_IMAGE_VERSION,
      .width = width,
      .height = height,
      .format = (channels > 1 ? PNG_FORMAT_FLAG_COLOR : 0) | (channels > 3 ? PNG_FORMAT_FLAG_ALPHA : 0),
      .flags = PNG_IMAGE_FLAG_FAST};
  HostBuffer<char> bytes(PNG_IMAGE_PNG_SIZE_MAX(image));
  png_alloc_size_t size = bytes.size();
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels, 0, nullptr) == 0) {
    throw Error(ErrorCode::kOutOfMemory, std::string("cannot make a PNG: ") + image.message);
  }
  return {bytes.data(), size};
}

}  // namespace meshgauge
