#pragma once

#include <string_view>

#include "core/error.h"
#include "core/geometry/triangle.h"
#include "io/faults.h"
#include "io/scalar.h"

namespace meshgauge {

// Walks binary PLY and OFF. The bytes must be padded.
class ByteCursor {
 public:
  ByteCursor(std::string_view bytes, bool big_endian) : bytes_(bytes), big_endian_(big_endian) {}

  size_t bytes_left() const { return bytes_.size(); }

  double number(Scalar type) {
    if (bytes_.size() < size_of(type)) {
      throw Error(ErrorCode::kTruncated,
                  "the file is truncated: it ends before all the vertices and faces that its header counts");
    }
    const double value = load_scalar(bytes_.data(), type, big_endian_);
    bytes_.remove_prefix(size_of(type));
    return value;
  }

  uint32_t count(Scalar type) {
    const uint32_t value = as_index(number(type), kNone);
    if (value == kNone) {
      throw Error(ErrorCode::kCorrupt, "a count in the binary data is negative or not whole");
    }
    return value;
  }

  uint32_t index_below(Scalar type, uint64_t vertices) { return checked_index(number(type), vertices); }

 private:
  std::string_view bytes_;
  bool big_endian_;
};

}  // namespace meshgauge
