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
  std::string attachment;  // For the command's own use.
  std::optional<Error> device_error;
  bool lacked_memory = false;
  bool was_corrected = false;  // An earlier release gave this file other numbers.
};

}  // namespace meshgauge
