#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/error.h"

namespace meshgauge {

// In rising order of severity. They are the command line's exit statuses.
enum class Status : std::uint8_t { kFine = 0, kDiffers = 1, kTrouble = 2 };

// What comes of one file.
struct Outcome {
  std::string text;     // For the output.
  std::string message;  // For standard error.
  Status status = Status::kFine;
  std::string attachment;      // For the command's own use.
  std::optional<Error> error;  // If the job failed.

  // For the journal of a file of records: what it was made from, and where an earlier run wrote it.
  std::string receipt;
  std::optional<std::uint64_t> earlier_offset;

  bool lacked_memory() const { return error && error->code() == ErrorCode::kOutOfMemory; }
  bool blames_the_device() const {
    return error && (error->code() == ErrorCode::kNoDevice || error->code() == ErrorCode::kDeviceFault ||
                     error->code() == ErrorCode::kDeviceMemory);
  }

  // Another run may then succeed with the same files.
  bool blames_the_machine() const {
    return lacked_memory() || blames_the_device() || (error && error->code() == ErrorCode::kUnwritable);
  }
};

}  // namespace meshgauge
