#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace meshgauge::cli {

enum class ProgressMode : std::uint8_t { kAuto, kAlways, kNever };

// A bar on standard error. Where that is no terminal, it is a line every few seconds.
class Progress {
 public:
  Progress(ProgressMode mode, std::uint64_t files, std::uint64_t bytes);

  bool is_shown() const { return shown_; }
  double seconds() const;

  // Draws only when it is time to.
  void update(std::uint64_t files_done, std::uint64_t bytes_done);

  // Call before anything else is written to the terminal.
  void clear();

 private:
  std::string line(std::uint64_t files_done, std::uint64_t bytes_done) const;

  bool on_terminal_;
  bool shown_;
  std::uint64_t files_;
  std::uint64_t bytes_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double next_draw_;
  bool drawn_ = false;
};

}  // namespace meshgauge::cli
