#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace meshgauge {

struct Warning {
  std::string code;
  std::string message;
  Line line;
  std::uint64_t count = 1;
};

// For a task that limits::search_steps() ended.
Warning too_crowded(const std::string& result);

// Whether a warning says that a result lacks something, or rests on a guess.
bool is_warning_of_loss(std::string_view code);

// Hears what is worth telling a person, but belongs in no record. It has no line end.
using Notify = std::function<void(const std::string& message)>;

// One entry per code, which keeps the message and line of its first occurrence.
class Warnings {
 public:
  void add(Warning warning);
  void merge(const Warnings& later);

  // Counts one more of a code that is present, so that its message need not be built again.
  bool repeat(std::string_view code);

  // By line, then by code; those without a line come last.
  std::vector<Warning> sorted() const;

 private:
  std::vector<Warning> entries_;
};

}  // namespace meshgauge
