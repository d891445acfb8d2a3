// Elements come in blocks. A block has a plane for each byte of the element, which holds that byte's changes
// from one element to the next, in groups of 16.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <vector>

#include "core/geometry/vector.h"
#include "io/formats/gltf/meshopt/bytes.h"
#include "io/formats/gltf/meshopt/meshopt.h"

namespace meshgauge::meshopt {
namespace {

constexpr size_t kGroup = 16;
constexpr size_t kChannelBytes = 4;
constexpr size_t kMaxBlockElements = 256;

using Plane = std::array<uint8_t, kMaxBlockElements>;

// A value with all bits set stands for a whole byte, which follows the group.
void read_group(Bytes& bytes, unsigned bits, uint8_t* changes) {
  const uint8_t* packed = bytes.take(kGroup * bits / 8);
  if (bits == 0 || bits == 8) {
    std::copy_n(packed, kGroup * bits / 8, changes);
    return;
  }
  const unsigned all_set = (1U << bits) - 1;
  for (size_t item = 0; item < kGroup; ++item) {
    const size_t first_bit = item * bits % 8;
    const unsigned value =
        packed[item * bits / 8] >> (bits == 1 ? first_bit : 8 - bits - first_bit) & all_set;
    changes[item] = value == all_set ? bytes.byte() : value;
  }
}

unsigned two_bits(const uint8_t* packed, size_t number) {
  return packed[number / 4] >> (2 * (number % 4)) & 3;
}

// The first four are as version 1 numbers them.
enum Coding : uint8_t { kNarrow, kWide, kZeros, kLiteral, kOfVersion0 };

Plane read_plane(Bytes& bytes, unsigned coding, size_t elements) {
  Plane plane{};
  if (coding == kLiteral) std::copy_n(bytes.take(elements), elements, plane.begin());
  if (coding == kLiteral || coding == kZeros) return plane;
  std::array<unsigned, 4> widths{0, 2, 4, 8};
  if (coding == kNarrow) widths = {0, 1, 2, 4};
  if (coding == kWide) widths = {1, 2, 4, 8};
  const size_t groups = divide_up(elements, kGroup);
  const uint8_t* choices = bytes.take(divide_up(groups, 4));
  for (size_t group = 0; group < groups; ++group) {
    read_group(bytes, widths[two_bits(choices, group)], &plane[group * kGroup]);
  }
  return plane;
}

template <int kLaneBits>
uint32_t add_in_lanes(uint32_t previous, uint32_t change) {
  constexpr uint32_t kLane = (1U << kLaneBits) - 1;
  uint32_t sum = 0;
  for (int shift = 0; shift < 32; shift += kLaneBits) {
    sum |= (((previous >> shift) + from_zigzag(change >> shift & kLane)) & kLane) << shift;
  }
  return sum;
}

uint32_t changed(uint32_t previous, uint32_t change, uint8_t channel_mode) {
  if (channel_mode == 0) return add_in_lanes<8>(previous, change);
  if (channel_mode == 1) return add_in_lanes<16>(previous, change);
  if ((channel_mode & 15) != 2) throw damaged("a channel has an unknown mode");
  return previous ^ std::rotr(change, channel_mode >> 4);
}

}  // namespace

void decode_attributes(std::string_view packed, size_t stride, std::span<char> out) {
  Bytes bytes(packed);
  const uint8_t mark = bytes.byte();
  if (mark != 0xA0 && mark != 0xA1) throw damaged("its attributes are of no known version");
  const bool has_modes = mark == 0xA1;
  const size_t channels = stride / kChannelBytes;
  const size_t tail_bytes = stride + (has_modes ? channels : 0);
  const uint8_t* tail = bytes.take_from_end(tail_bytes);
  bytes.take_from_end(std::max<size_t>(tail_bytes, has_modes ? 24 : 32) - tail_bytes);
  std::vector<uint32_t> previous(channels);
  std::memcpy(previous.data(), tail, stride);

  const size_t count = out.size() / stride;
  const size_t block_elements = std::min(8192 / stride / kGroup * kGroup, kMaxBlockElements);
  for (size_t first = 0; first < count; first += block_elements) {
    const size_t elements = std::min(block_elements, count - first);
    const uint8_t* codings = bytes.take(has_modes ? channels : 0);
    for (size_t channel = 0; channel < channels; ++channel) {
      std::array<Plane, kChannelBytes> planes;
      for (size_t byte = 0; byte < kChannelBytes; ++byte) {
        planes[byte] = read_plane(
            bytes, has_modes ? two_bits(codings + channel, byte) : unsigned{kOfVersion0}, elements);
      }
      for (size_t item = 0; item < elements; ++item) {
        const auto change = std::bit_cast<uint32_t>(
            std::array{planes[0][item], planes[1][item], planes[2][item], planes[3][item]});
        previous[channel] = changed(previous[channel], change, has_modes ? tail[stride + channel] : 0);
        std::memcpy(&out[(first + item) * stride + channel * kChannelBytes], &previous[channel],
                    kChannelBytes);
      }
    }
  }
  bytes.expect_end();
}

}  // namespace meshgauge::meshopt
