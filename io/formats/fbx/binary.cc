#include <fmt/format.h>

#include "core/limits.h"
#include "io/bytes/compression.h"
#include "io/formats/fbx/document.h"
#include "io/scalar.h"

namespace meshgauge::fbx {
namespace {

constexpr size_t kByteOrderOffset = 22;

Error damaged(const std::string& why) { return {ErrorCode::kCorrupt, "the FBX is damaged: " + why}; }
Error truncated() {
  return {ErrorCode::kTruncated, "the FBX is truncated: a record ends after the file does"};
}

// A capital stands for one number, and a small letter for an array.
std::optional<Scalar> type_of(char code) {
  using enum Scalar;
  constexpr std::string_view kCodes = "bczyilfd";
  constexpr std::array kTypes{kUint8, kUint8, kUint8, kInt16, kInt32, kInt64, kFloat32, kFloat64};
  const size_t found = is_letter(code) ? kCodes.find(static_cast<char>(code | 0x20)) : std::string_view::npos;
  return found == std::string_view::npos ? std::nullopt : std::optional(kTypes[found]);
}

// The bytes must be padded.
struct Cursor {
  std::string_view rest;
  bool big_endian;

  std::string_view take(uint64_t count) {
    if (count > rest.size()) throw damaged("a value is longer than its record");
    rest.remove_prefix(count);
    return {rest.data() - count, count};
  }

  uint64_t unsigned_number(size_t size) {
    std::string digits(take(size));
    if (big_endian) std::ranges::reverse(digits);
    uint64_t value = 0;
    std::memcpy(&value, digits.data(), size);
    return value;
  }

  double number(Scalar type) { return load_scalar(take(size_of(type)).data(), type, big_endian); }
};

class BinaryDocument final : public Document {
 public:
  explicit BinaryDocument(const Source& source) : Document(source) {
    if (bytes().size() < kByteOrderOffset + 5) throw truncated();
    big_endian_ = bytes()[kByteOrderOffset] != 0;
    Cursor cursor{bytes().substr(kByteOrderOffset + 1), big_endian_};
    const double version = cursor.number(Scalar::kUint32);
    check_version(version);
    offset_bytes_ = version >= 7500 ? 8 : 4;
    while (read_record(cursor, root_, 1)) {
    }
  }

  Values values(const Record& record) const override {
    Values found;
    Cursor cursor{record.values, big_endian_};
    for (size_t index = 0; index < found.size() && !cursor.rest.empty(); ++index) {
      const char code = cursor.take(1)[0];
      const std::optional<Scalar> type = type_of(code);
      if (code == 'S' || code == 'R') {
        found[index].text = cursor.take(cursor.unsigned_number(4));
      } else if (!type || code >= 'a') {
        break;
      } else {
        if (code == 'L') {
          found[index].text = fmt::to_string(static_cast<int64_t>(Cursor(cursor).unsigned_number(8)));
        }
        found[index].number = cursor.number(*type);
        if (code == 'I') found[index].text = fmt::to_string(static_cast<int64_t>(*found[index].number));
      }
    }
    return found;
  }

  HostBuffer<double> numbers(const Record& record) const override {
    HostBuffer<double> found;
    for (Cursor cursor{record.values, big_endian_}; !cursor.rest.empty();) {
      const char code = cursor.take(1)[0];
      const std::optional<Scalar> type = type_of(code);
      if (!type) throw damaged(fmt::format("its {} are not numbers", record.name));
      if (code >= 'a') {
        read_array(cursor, *type, found);
      } else {
        found.push_back(cursor.number(*type));
      }
    }
    return found;
  }

  Line line_of(const Record& /*record*/) const override { return {}; }
  std::string_view own_name(std::string_view full_name) const override {
    return full_name.substr(0, full_name.find('\0'));
  }

 private:
  // False for the record of zeros that ends a list.
  bool read_record(Cursor& cursor, Record& parent, int depth) {
    if (cursor.rest.size() <= 3 * offset_bytes_) {
      throw depth == 1 ? truncated() : damaged("a record ends within another's header");
    }
    const uint64_t end = cursor.unsigned_number(offset_bytes_);
    cursor.take(offset_bytes_);
    const uint64_t value_bytes = cursor.unsigned_number(offset_bytes_);
    const uint64_t name_bytes = cursor.unsigned_number(1);
    if (end == 0) return false;
    if (end > bytes().size()) throw truncated();
    count_record(depth);
    const auto offset = static_cast<uint64_t>(cursor.rest.data() - bytes().data());
    if (end < offset || end - offset > cursor.rest.size()) {
      throw damaged("a record doesn't end within its parent");
    }
    Cursor own{cursor.take(end - offset), big_endian_};
    Record& record = parent.children.emplace_back(Record{own.take(name_bytes), own.take(value_bytes)});
    // Animation is most of many files.
    if (record.name == "Takes" || record.name.starts_with("Animation")) return true;
    while (!own.rest.empty() && read_record(own, record, depth + 1)) {
    }
    return true;
  }

  void read_array(Cursor& cursor, Scalar type, HostBuffer<double>& numbers) const {
    const uint64_t count = cursor.unsigned_number(4);
    const bool is_compressed = cursor.unsigned_number(4) != 0;
    std::string_view stored = cursor.take(cursor.unsigned_number(4));
    const uint64_t size = count * size_of(type);
    HostBuffer<char> inflated;
    if (is_compressed && count > 0) {
      // No deflated data expands further than this.
      constexpr uint64_t kGreatestRatio = 1040;
      if (size > kGreatestRatio * stored.size()) throw damaged("an array counts more than its data can hold");
      check_expansion(bytes().size(), inflated_bytes_ += size, "the FBX");
      inflated.resize(size + kTextPadding);
      const auto stream =
          decompressing(Compression::kZlib, stream_of(Source(HostBuffer<char>(std::span(stored)))));
      stored = {inflated.data(), stream->read(std::span(inflated).first(size + 1))};
    }
    if (count > 0 && stored.size() != size) throw damaged("an array doesn't have the length that it counts");
    numbers.resize(numbers.size() + count);
    const char* at = stored.data();
    for (double& number : std::span(numbers).last(count)) {
      number = load_scalar(std::exchange(at, at + size_of(type)), type, big_endian_);
    }
  }

  bool big_endian_ = false;
  size_t offset_bytes_ = 4;
  mutable uint64_t inflated_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Document> read_binary(const Source& source) {
  return std::make_unique<BinaryDocument>(source);
}

}  // namespace meshgauge::fbx
