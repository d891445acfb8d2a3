#include "io/write/npy.h"

#include <fmt/ranges.h>

#include <numeric>

#include "io/bytes/piece_writer.h"

namespace meshgauge {

std::string NpyArray::header() const {
  static constexpr auto kCodes = std::to_array<std::string_view>({"<f8", "<f4", "<i4", "|b1"});
  constexpr std::string_view kMagic("\x93NUMPY\1\0", 8);
  constexpr uint16_t kTextBytes = 128 - kMagic.size() - 2;
  std::string text =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}",
                  kCodes.at(static_cast<size_t>(type)), fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  text.resize(kTextBytes - 1, ' ');
  std::string bytes(kMagic);
  append_binary(bytes, kTextBytes);
  return bytes + text + '\n';
}

uint64_t NpyArray::value_bytes() const {
  return std::accumulate(shape.begin(), shape.end(), uint64_t{size_of(type)}, std::multiplies());
}

}  // namespace meshgauge
