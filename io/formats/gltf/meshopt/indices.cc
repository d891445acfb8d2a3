#include <array>
#include <cstring>

#include "core/geometry/triangle.h"
#include "io/formats/gltf/meshopt/bytes.h"
#include "io/formats/gltf/meshopt/meshopt.h"

namespace meshgauge::meshopt {
namespace {

template <class T>
class LatestSixteen {
 public:
  void push(T value) { values_[count_++ % values_.size()] = value; }

  // 0 is the latest.
  T at(size_t age) const {
    if (age >= count_) throw damaged("a triangle refers to one before the first");
    return values_[(count_ - 1 - age) % values_.size()];
  }

 private:
  std::array<T, 16> values_{};
  size_t count_ = 0;
};

// Each triangle has a code of two nibbles. Most name a recent edge, and say where the third vertex comes
// from.
class TriangleDecoder {
 public:
  // Version 0 is older than the extension, but early tools wrote it under the extension's name.
  TriangleDecoder(Bytes& data, const uint8_t* common_pairs, bool has_steps)
      : data_(data), common_pairs_(common_pairs), has_steps_(has_steps) {}

  Triangle decode(uint8_t code) {
    return code >> 4 == kSpelledOut ? on_its_own(code & 15) : at_edge(code >> 4, code & 15);
  }

 private:
  static constexpr unsigned kNew = 0;
  static constexpr unsigned kStepDown = 13;
  static constexpr unsigned kStepUp = 14;
  static constexpr unsigned kSpelledOut = 15;

  uint32_t spelled_out() { return last_ += from_zigzag(data_.varint()); }

  Triangle at_edge(unsigned age, unsigned third) {
    const auto [a, b] = edges_.at(age);
    uint32_t c = 0;
    if (third == kNew || third == kSpelledOut) {
      vertices_.push(c = vertex(third));
    } else if (has_steps_ && third >= kStepDown) {
      vertices_.push(c = third == kStepUp ? ++last_ : --last_);
    } else {
      c = vertices_.at(third);
    }
    edges_.push({c, b});
    edges_.push({a, c});
    return {a, b, c};
  }

  uint32_t vertex(unsigned source) {
    if (source == kNew) return next_++;
    return source == kSpelledOut ? spelled_out() : vertices_.at(source - 1);
  }

  Triangle on_its_own(unsigned kind) {
    constexpr unsigned kCommonPairs = 14;
    const uint8_t pair = kind < kCommonPairs ? common_pairs_[kind] : data_.byte();
    if (kind >= kCommonPairs && pair == 0) next_ = 0;
    const std::array<unsigned, 3> sources{kind == kSpelledOut ? kSpelledOut : kNew, pair / 16U, pair % 16U};
    const Triangle triangle{vertex(sources[0]), vertex(sources[1]), vertex(sources[2])};
    for (uint32_t side = 0; side < 3; ++side) {
      if (sources[side] == kNew || sources[side] == kSpelledOut) vertices_.push(triangle[side]);
      edges_.push({triangle[(side + 1) % 3], triangle[side]});
    }
    return triangle;
  }

  Bytes& data_;
  const uint8_t* common_pairs_;
  bool has_steps_;
  uint32_t next_ = 0;
  uint32_t last_ = 0;
  LatestSixteen<std::array<uint32_t, 2>> edges_;
  LatestSixteen<uint32_t> vertices_;
};

void store(uint32_t index, size_t number, size_t stride, std::span<char> out) {
  std::memcpy(&out[number * stride], &index, stride);
}

}  // namespace

void decode_triangles(std::string_view packed, size_t stride, std::span<char> out) {
  Bytes bytes(packed);
  const uint8_t mark = bytes.byte();
  if (mark != 0xE0 && mark != 0xE1) throw damaged("its triangles are of no known version");
  const size_t count = out.size() / stride / 3;
  const uint8_t* codes = bytes.take(count);
  TriangleDecoder decoder(bytes, bytes.take_from_end(16), mark == 0xE1);
  for (size_t number = 0; number < count; ++number) {
    const Triangle triangle = decoder.decode(codes[number]);
    for (uint32_t side = 0; side < 3; ++side) store(triangle[side], 3 * number + side, stride, out);
  }
  bytes.expect_end();
}

// Each index is a step from one of two earlier ones.
void decode_indices(std::string_view packed, size_t stride, std::span<char> out) {
  Bytes bytes(packed);
  const uint8_t mark = bytes.byte();
  if (mark != 0xD0 && mark != 0xD1) throw damaged("its indices are of no known version");
  bytes.take_from_end(4);
  std::array<uint32_t, 2> last{};
  for (size_t number = 0; number < out.size() / stride; ++number) {
    const uint32_t code = bytes.varint();
    store(last[code & 1] += from_zigzag(code >> 1), number, stride, out);
  }
  bytes.expect_end();
}

}  // namespace meshgauge::meshopt
