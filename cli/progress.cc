#include "cli/progress.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "cli/console.h"
#include "io/wording.h"

namespace meshgauge::cli {
namespace {

// A run that is over sooner than this needs no bar.
constexpr double kQuietSeconds = 0.25;
constexpr size_t kBarWidth = 16;

size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress(ProgressMode mode, uint64_t files, uint64_t bytes)
    : on_terminal_(isatty(STDERR_FILENO) == 1),
      shown_(mode == ProgressMode::kAlways || (mode == ProgressMode::kAuto && on_terminal_)),
      files_(files),
      bytes_(bytes),
      next_draw_(mode == ProgressMode::kAlways ? 0 : kQuietSeconds) {}

double Progress::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

std::string Progress::line(uint64_t files_done, uint64_t bytes_done) const {
  // Opening a file costs about as much as reading this much of one.
  constexpr double kBytesPerFile = 20'000;
  const auto work = [](uint64_t files, uint64_t bytes) {
    return static_cast<double>(bytes) + kBytesPerFile * static_cast<double>(files);
  };
  const double share = std::min(1.0, work(files_done, bytes_done) / std::max(1.0, work(files_, bytes_)));
  const auto filled = static_cast<size_t>(share * kBarWidth);
  std::string text = fmt::format("[{}{}] {:3}%  {}/{} files", std::string(filled, '#'),
                                 std::string(kBarWidth - filled, '.'), static_cast<int>(100 * share),
                                 with_thousands(files_done), with_thousands(std::max(files_, files_done)));
  if (share == 0) return text;
  return text + fmt::format("  {}/s  {} left", bytes_text(static_cast<double>(bytes_done) / seconds()),
                            duration_text(seconds() * (1 - share) / share));
}

void Progress::update(uint64_t files_done, uint64_t bytes_done) {
  if (!shown_ || seconds() < next_draw_) return;
  next_draw_ = seconds() + (on_terminal_ ? 0.1 : 5);
  const std::string text = line(files_done, bytes_done);
  print_message(on_terminal_ ? "\r" + text.substr(0, terminal_width() - 1) + "\x1B[K" : text + '\n');
  drawn_ = on_terminal_;
}

void Progress::clear() {
  if (std::exchange(drawn_, false)) print_message("\r\x1B[K");
}

}  // namespace meshgauge::cli
