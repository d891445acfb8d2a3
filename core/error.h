#pragma once

#include <cstdint>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace meshgauge {

// Scripts match on the names of these, so they never change.
enum class ErrorCode : std::uint8_t {
  kUnreadable,
  kEmpty,
  kNotAMesh,
  kUnsupported,
  kSyntax,
  kBadNumber,
  kBadIndex,
  kShortLine,
  kTruncated,
  kCorrupt,
  kLimit,
  kStrict,
  kOutOfMemory,
  kNoDevice,
  kDeviceMemory,
  kDeviceFault,
  kUnwritable,
  kUsage,
  kInternal,
};

std::string_view name_of(ErrorCode code);

// A physical line of the input, counted from 1, if one is to blame.
using Line = std::optional<std::uint64_t>;

class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message, Line line = {})
      : std::runtime_error(message), code_(code), line_(line) {}

  ErrorCode code() const { return code_; }
  Line line() const { return line_; }

 private:
  ErrorCode code_;
  Line line_;
};

// A std::bad_alloc that can say why.
class OutOfMemory : public std::bad_alloc {
 public:
  explicit OutOfMemory(const std::string& message) : error_(ErrorCode::kOutOfMemory, message) {}

  const Error& error() const { return error_; }

 private:
  Error error_;
};

// "<action>: <what errno says>".
Error errno_error(ErrorCode code, std::string_view action);

// The exception being handled, as an Error.
Error current_error();

// Throws kLimit if a file holds more `things` than `limit`.
void check_limit(std::uint64_t count, std::uint64_t limit, std::string_view things, Line line = {});

}  // namespace meshgauge
