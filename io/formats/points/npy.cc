// An array of the shape (N, 3), of any real type and in either order.
#include <fmt/ranges.h>

#include <charconv>

#include "core/limits.h"
#include "io/faults.h"
#include "io/formats/points/points.h"
#include "io/head.h"
#include "io/text.h"

namespace meshgauge {
namespace {

struct Header {
  Scalar type;
  bool is_big_endian;
  bool is_by_column;
  uint64_t rows;
  uint64_t bytes;  // Its own.
};

// What follows a key of the header, which is a Python dictionary.
std::string_view value_of(std::string_view text, std::string_view key) {
  const size_t colon = text.find(':', text.find(key));
  if (colon == std::string_view::npos)
    throw Error(ErrorCode::kCorrupt, "the array's header has no " + quote(key));
  return trim_front(text.substr(colon + 1));
}

Scalar type_of(std::string_view code) {
  using enum Scalar;
  static constexpr auto kTypes = std::to_array<std::pair<std::string_view, Scalar>>({{"f8", kFloat64},
                                                                                     {"f4", kFloat32},
                                                                                     {"f2", kFloat16},
                                                                                     {"i8", kInt64},
                                                                                     {"i4", kInt32},
                                                                                     {"i2", kInt16},
                                                                                     {"i1", kInt8},
                                                                                     {"u8", kUint64},
                                                                                     {"u4", kUint32},
                                                                                     {"u2", kUint16},
                                                                                     {"u1", kUint8}});
  for (const auto& [name, type] : kTypes) {
    if (code.size() == 3 && code.ends_with(name)) return type;
  }
  throw Error(ErrorCode::kUnsupported,
              "the array has the type " + quote(code) + ", but points must be floats or integers");
}

uint64_t rows_of(std::string_view tuple) {
  tuple = tuple.substr(0, tuple.find(')') + 1);
  std::vector<uint64_t> shape;
  for (size_t at = 0; (at = tuple.find_first_of("0123456789", at)) != std::string_view::npos;) {
    at = std::from_chars(tuple.begin() + at, tuple.end(), shape.emplace_back(UINT64_MAX)).ptr - tuple.begin();
  }
  if (shape.size() == 2 && shape[1] == 3 && tuple.find('-') == std::string_view::npos) return shape[0];
  std::string advice;
  if (shape.size() == 2 && shape[1] > 3)
    advice = shape[0] == 3 ? "; transpose it" : "; if x, y and z come first, save array[:, :3]";
  throw Error(ErrorCode::kUnsupported, fmt::format("the array has the shape {}, but points need (N, 3){}",
                                                   printable(tuple.substr(0, 80)), advice));
}

Header header_of(const Source& source) {
  constexpr size_t kLongest = 1 << 16;
  std::string head = source.peek(0, kLongest);
  const size_t size = head.size();
  head.append(kTextPadding, '\0');
  const Scalar length_type = head[6] == 1 ? Scalar::kUint16 : Scalar::kUint32;
  const size_t start = 8 + size_of(length_type);
  const auto length = static_cast<size_t>(load_scalar(&head[8], length_type));
  if (start + length > size)
    throw Error(ErrorCode::kTruncated, "the array's header is cut short, or over 64 KiB long");
  const std::string_view text = std::string_view(head).substr(start, length);
  std::string_view code = value_of(text, "descr");
  if (code.starts_with('['))
    throw Error(ErrorCode::kUnsupported, "the array has named fields, but points need the shape (N, 3)");
  code = code.substr(std::min<size_t>(1, code.size()));
  code = code.substr(0, code.find_first_of("'\""));
  return {type_of(code), code.starts_with('>'), value_of(text, "fortran_order").starts_with("True"),
          rows_of(value_of(text, "shape")), start + length};
}

}  // namespace

HostBuffer<Vec3> read_npy_points(const Source& source) {
  const auto [type, is_big_endian, is_by_column, rows, start] = header_of(source);
  check_limit(rows, limits::kVertices, "points");
  const size_t size = size_of(type);
  if (const uint64_t bytes = start + 3 * rows * size; source.size() != bytes) {
    throw Error(
        source.size() < bytes ? ErrorCode::kTruncated : ErrorCode::kCorrupt,
        fmt::format("an array of {} points takes {} bytes, but the file has {}", rows, bytes, source.size()));
  }
  constexpr size_t kRowsAtOnce = 1 << 14;
  HostBuffer<Vec3> points(rows);
  std::vector<char> piece(3 * kRowsAtOnce * size + kTextPadding);
  for (size_t first = 0; first < rows; first += kRowsAtOnce) {
    const size_t count = std::min(kRowsAtOnce, rows - first);
    for (size_t third = 0; third < 3; ++third) {
      const size_t from = is_by_column ? third * rows + first : 3 * first + third * count;
      source.read(start + from * size, std::span(piece).subspan(third * count * size, count * size));
    }
    for (size_t row = 0; row < count; ++row) {
      const auto at = [&](size_t axis) {
        return load_scalar(&piece[(is_by_column ? axis * count + row : 3 * row + axis) * size], type,
                           is_big_endian);
      };
      const Vec3 point = points[first + row] = {at(0), at(1), at(2)};
      if (!is_in_range(point)) throw position_out_of_range(fmt::format("point {}", first + row), point);
    }
  }
  return points;
}

}  // namespace meshgauge
